import { isBlank, type RawRow } from "../raw-table";
import { analyzeGridSample, type GridSample, isComment, type SampledRow } from "./grid-sample";
import { countCommonColumnNames, isTextRecord, isTitleAboveHeader } from "./text-header";

interface HeaderLocation {
  /** The index of the row of column names. Absent when the first row is already data. */
  index?: number;
  /** The index of the first row of data. */
  dataStart: number;
  /** The columns that hold numbers, dates or booleans. */
  typed: number[];
  /** The table is all text, and nothing shows whether its first row is a header. */
  isUncertain?: boolean;
}

/** Maximum number of title and note rows above a header. */
const maxPreambleRows = 40;
export const yearCellPattern = /^(?:1[89]|2[01])\d\d$/;
const dateCellPattern = /^\d{4}-\d\d-\d\d|^\d\d?[/.]\d\d?[/.]\d+$/;

/** Finds the column names in the first rows of a grid. `requestedRow` counts from 1, and 0 means none. */
export function findHeader(rows: RawRow[], requestedRow?: number): HeaderLocation {
  const sample = analyzeGridSample(rows);
  const { typed } = sample;
  if (requestedRow === 0) return { dataStart: 0, typed };
  if (requestedRow !== undefined) return { index: requestedRow - 1, dataStart: requestedRow, typed };
  const header = findHeaderRow(sample);
  if (!header) return { dataStart: sample.candidates[0]?.index ?? 0, typed };
  const isTextOnly = typed.length === 0 && sample.candidates.length > 1;
  if (isTextOnly && isTextRecord(header, sample)) return { dataStart: header.index, typed };
  const isUncertain = isTextOnly && countCommonColumnNames(header) === 0;
  return { index: header.index, dataStart: header.index + 1, typed, isUncertain };
}

function findHeaderRow(sample: GridSample): SampledRow | undefined {
  if (sample.width === 1) return findSingleColumnHeader(sample);
  const first = skipOpeningNotes(sample);
  if (!first) return sample.lines[0];

  // A header with only one name, as when the other column is an index, looks like a title.
  const findRowAbove = (rows: number): SampledRow | undefined =>
    sample.lines.find((line) => line.index === first.index - rows && !isComment(line, sample.width));
  const isSecondColumnHeader = (line?: SampledRow): boolean =>
    line !== undefined && isBlank(line.row[0]) && hasTypedColumnNames(line, sample);
  if (first.row.length === 2 && isSecondColumnHeader(findRowAbove(1))) return findRowAbove(1);
  if (!isData(first, sample)) return first;
  // In a financial statement, the first section heading can lie between the header and the data.
  return first.row.length === 2 && isSecondColumnHeader(findRowAbove(2)) ? findRowAbove(2) : findRowAbove(1);
}

/** In a single column, only a following blank row and the row after it distinguish a title from a header. */
function findSingleColumnHeader(sample: GridSample): SampledRow | undefined {
  const [first, second] = sample.candidates;
  if (!first || isData(first, sample)) return undefined;
  if (!second || !first.precedesGap || second.precedesGap) return first;
  const isTitle = sample.typed.length > 0 ? hasTypedColumnNames(second, sample) : first.row.join("").includes(" ");
  return isTitle ? second : first;
}

/** The first candidate, unless it belongs to notes above a fuller row that names the typed columns. */
function skipOpeningNotes(sample: GridSample): SampledRow | undefined {
  const { candidates, typed, width } = sample;
  const [first, ...rest] = candidates.slice(0, maxPreambleRows);
  if (!first) return undefined;
  if (typed.length === 0 && rest[0] && isTitleAboveHeader(first, rest[0], sample)) return rest[0];
  const isCaption = first.precedesGap && first.filled < width;
  if (hasTypedColumnNames(first, sample) && !hasInteriorBlanks(first) && !isCaption) return first;

  let previous = first;
  let maxFilledCount = first.filled;
  for (const line of rest) {
    // Pairs such as "Exported, 2025-01-31" are notes. A wider row with values means that the data has begun.
    const hasValue = typed.some((column) => previous.kinds[column] === "value");
    if (hasValue && previous.filled > 2 && previous.filled >= width) break;

    const isWider =
      line.filled > maxFilledCount || (line.followsGap && line.filled === maxFilledCount && typed.length > 0);
    const isSeparated = line.followsGap || maxFilledCount <= width / 3 || String(first.row[0]).endsWith(":");
    const isNumbered = hasNumberedNames(line, sample) && (line.followsGap || !hasTypedColumnNames(previous, sample));
    const isNames = typed.length > 0 ? hasTypedColumnNames(line, sample) || isNumbered : isSeparated;
    // Names that are merged down from the row above leave blanks in this one.
    const above = line.followsGap ? [] : previous.row;
    const filled = line.filled + above.filter((cell, column) => !isBlank(cell) && isBlank(line.row[column])).length;
    if (isWider && isNames && filled >= width) return line;
    previous = line;
    maxFilledCount = Math.max(maxFilledCount, line.filled);
  }
  return first;
}

function hasTypedColumnNames({ row, kinds }: SampledRow, { typed }: GridSample): boolean {
  // An index column at the left edge often has no name.
  const needingNames = typed.filter((column) => column > 0 || !isBlank(row[0]));
  return needingNames.length > 0 && needingNames.every((column) => kinds[column] === "word");
}

function hasInteriorBlanks({ row, filled }: SampledRow): boolean {
  const start = row.findIndex((cell) => !isBlank(cell));
  return row.findLastIndex((cell) => !isBlank(cell)) - start + 1 > filled;
}

function isData(line: SampledRow, sample: GridSample): boolean {
  const hasName = sample.typed.some((column) => line.kinds[column] === "word");
  const hasCell = sample.typed.some((column) => !isBlank(line.row[column]));
  return hasCell && !hasName && !hasNumberedNames(line, sample);
}

/**
 * Whether the header consists of years, dates or consecutive integers above cells of another format:
 * `country,2023,2024`.
 */
function hasNumberedNames(line: SampledRow, { candidates, typed }: GridSample): boolean {
  const names = typed.map((column) => String(line.row[column] ?? ""));
  if (new Set(names).size < names.length) return false;
  const isCount = names.every((name, position) => Number(name) === Number(names[0]) + position);
  if (isCount && names.length >= 3 && Number(names[0]) <= 1 && !typed.includes(0)) return true;

  const below = candidates.filter(({ index }) => index > line.index);
  return [yearCellPattern, dateCellPattern].some((shape) => {
    const hasShape = ({ row }: SampledRow): boolean => typed.every((column) => shape.test(String(row[column])));
    return hasShape(line) && below.filter(hasShape).length < below.length / 2;
  });
}
