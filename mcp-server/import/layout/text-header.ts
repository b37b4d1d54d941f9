import { isBlank, type RawCell } from "../raw-table";
import type { GridSample, SampledRow } from "./grid-sample";

// With no number or date column, a header cannot be told from data by its cell types. These rules use the text.

const commonColumnWords = [
  "id|key|code|(?:first|last|sur|user|full)?name|title|type|kind|category|status|description|notes?|comments?|label|value",
  "text|question|answer|term|e?mail|phone|url|address|city|town|state|country|region|role|team|department|company",
  "customer|product|item|owner|field|column|vorname|nachname|ort|stadt|land|nom|prénom|ville|pays|nombre|ciudad|país",
].join("|");
const commonColumnName = new RegExp(
  `^(?:\\p{L}+[ _-])?(?:${commonColumnWords})$|^(?:姓名|名称|城市|部门|类型|地址)$`,
  "iu",
);
/** An email address, a URL, or a code with at least three consecutive digits. */
const identifierPatterns = [/^[^\s@]+@[^\s@]+$/, /^\w+:\/\//, /^[\p{L}\-_/]{0,10}\d{3}[\w\-/]*$/u];
const maxCellChars = 2_000;

export function countCommonColumnNames({ row }: SampledRow): number {
  return row.filter((cell) => commonColumnName.test(String(cell))).length;
}

/** Whether a row of a text-only table is a record: one of its cells recurs below it, or has its column's format. */
export function isTextRecord(line: SampledRow, { candidates }: GridSample): boolean {
  if (countCommonColumnNames(line) > 0) return false;
  const isRepeatedHeader = ({ row }: SampledRow): boolean => row.every((cell, column) => cell === line.row[column]);
  const below = candidates.filter((other) => other.index > line.index && !isRepeatedHeader(other));
  return line.row.some((cell, column) => {
    const cells = below.map(({ row }) => row[column]).filter((other) => !isBlank(other));
    if (isBlank(cell) || cells.length === 0) return false;
    return (
      cells.includes(cell) ||
      identifierPatterns.some((pattern) => [cell, ...cells].every((other) => hasFormat(other, pattern)))
    );
  });
}

/** Whether `title`, which has two cells, is a title above the header `line` of a text-only table. */
export function isTitleAboveHeader(title: SampledRow, line: SampledRow, sample: GridSample): boolean {
  if (title.filled !== 2 || line.filled < sample.width || line === sample.candidates.at(-1)) return false;
  const [titleNameCount, nameCount] = [countCommonColumnNames(title), countCommonColumnNames(line)];
  if (line.filled === 2) {
    const isSeparated = line.followsGap || title.kinds.includes("value");
    return titleNameCount === 0 && nameCount >= (isSeparated ? 1 : 2);
  }
  const isPhrase = title.row.some((cell) => /[\s\d]/.test(String(cell ?? "")));
  return nameCount > titleNameCount || (titleNameCount === 0 && isPhrase && !isTextRecord(line, sample));
}

function hasFormat(cell: RawCell, pattern: RegExp): boolean {
  return String(cell).length <= maxCellChars && pattern.test(String(cell));
}
