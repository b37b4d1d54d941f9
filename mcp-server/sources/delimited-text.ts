import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

const maxSampleRows = 200;
/** Minimum fraction of rows that have the same cell count. The others may be titles, totals and notes. */
const minUniformRowFraction = 0.6;
const maxHeaderCellChars = 60;
const valuePattern = /^[^\p{L}\d]{0,3}\d[\d.,:/' -]*[^\p{L}\d]{0,3}$/u;

/** Whether the first bytes of a text file are a delimited table rather than prose, source code or a log. */
export function isDelimitedText(head: Uint8Array): boolean {
  // Loaded on demand: most server starts classify no text file.
  const { legacyHookDecode }: typeof import("@exodus/bytes/encoding.js") = require("@exodus/bytes/encoding.js");
  const Papa: typeof import("papaparse") = require("papaparse");
  const text = legacyHookDecode(head, "utf-8");
  if (text.includes("\0")) return false;
  return ["\t", ";", ",", "|"].some((delimiter) => {
    const options = { delimiter, preview: maxSampleRows, skipEmptyLines: "greedy", comments: "# " } as const;
    return isTable(Papa.parse<string[]>(text, options).data, delimiter);
  });
}

function isTable(rows: string[][], delimiter: string): boolean {
  const [uniformRows = []] = [...Map.groupBy(rows, (row) => row.length).values()].sort((a, b) => b.length - a.length);
  const [header = [], ...body] = uniformRows;
  if (body.length === 0 || uniformRows.length < rows.length * minUniformRowFraction) return false;

  // Indented text and lines that end in a semicolon have only one non-blank column.
  const columns = header.map((_, index) => body.map((row) => row[index]?.trim() ?? "").filter(Boolean));
  const nonBlankColumns = columns.filter((cells) => cells.length > 0);
  if (nonBlankColumns.length < 2) return false;
  const hasValueColumn = nonBlankColumns.some(
    (cells) => cells.filter((cell) => valuePattern.test(cell)).length >= cells.length * 0.8,
  );
  const hasHeader = header.every((cell) => cell.length <= maxHeaderCellChars && !/\d:\d|[.!?]$/.test(cell));
  if (!hasHeader) return delimiter === "\t" && hasValueColumn && nonBlankColumns.length > 2;
  if (hasValueColumn) return true;
  // In prose, a space follows the punctuation mark.
  const isPunctuation = uniformRows.some((row) => row.slice(1).some((cell) => cell.startsWith(" ")));
  return uniformRows.length === rows.length && !isPunctuation && (delimiter === "\t" || body.length > 1);
}
