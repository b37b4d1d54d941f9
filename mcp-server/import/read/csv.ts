import Papa from "papaparse";
import { AskliteError } from "@/core/contract/errors";
import { createLimitError } from "@/core/contract/limits";
import { type InputFile, type OpenedFile, type RawRow, type ReadContext, trimCell } from "../raw-table";
import { type CsvDialect, detectCsvDialect, hasExcelHint } from "./csv-dialect";
import { detectBackslashEscapes, maskEscapes, unmaskEscapes } from "./csv-escapes";
import { escapePairedQuotes, escapeUnmatchedQuotes, isMergedRow } from "./csv-quotes";
import { decodeFile, decodeFirstChunk } from "./decode";

export async function openCsv(file: InputFile, context: ReadContext): Promise<OpenedFile> {
  const sample = await decodeFirstChunk(file, context);
  const dialect = detectCsvDialect(sample);
  // Where commas separate the cells, they are not also the decimal mark unless the cells show it.
  const decimalPoint = dialect.delimiter.startsWith(",") || !/[;\t|]|\d,\d/.test(sample);
  const notes = new Set<string>();
  return { tables: [{ decimalPoint, notes, batches: () => readRows(file, dialect, notes, context) }], notes: [] };
}

async function* readRows(
  file: InputFile,
  dialect: CsvDialect,
  notes: Set<string>,
  context: ReadContext,
): AsyncGenerator<RawRow[]> {
  const { limits } = context;
  let rowsRead = 0;
  let buffer = "";
  /** Doubles while a row is incomplete, so that a long row is parsed a logarithmic number of times. */
  let minBufferChars = 0;
  /** Undefined until the first backslash. */
  let hasEscapes: boolean | undefined;

  function takeRows(isLast: boolean): RawRow[] {
    if (hasEscapes) buffer = maskEscapes(buffer, dialect);
    // Whole lines only: a closing quote at the edge of a chunk would look malformed.
    const end = isLast ? buffer.length : buffer.lastIndexOf(dialect.newline) + 1;
    const lines = buffer.slice(0, end).normalize();
    const { rows, unread, badRow } = parseLines(lines, dialect, isLast);
    if (badRow !== undefined) throw createUnclosedQuoteError(file, rowsRead + badRow + 1);
    if (lines.length > limits.importRowChars) rows.forEach(checkRowLength);
    if (rowsRead === 0 && rows[0] && hasExcelHint(lines)) rows[0] = [];
    buffer = unread + buffer.slice(end);
    minBufferChars = Math.min(buffer.length * 2, limits.importRowChars);
    rowsRead += rows.length;
    const hasMarkers = hasEscapes !== undefined || lines.includes('="');
    return rows.map(hasMarkers ? (cells): RawRow => cells.map(decodeCell) : trimRow);
  }

  function checkRowLength(cells: string[], index: number): void {
    const { length } = cells.join(dialect.delimiter);
    if (length > limits.importRowChars)
      throw createLimitError(`Row ${rowsRead + index + 1} of ${file.name}`, length, "importRowChars", limits);
  }

  function decodeCell(cell: string): string | null {
    if (cell.trim() === "\\N") {
      notes.add("\\N is stored as NULL.");
      return null;
    }
    // Exports write `="00123"` to keep a spreadsheet from dropping the zeros.
    const text = cell[0] === "=" ? cell.trimEnd().replace(/^="(\d*)"$/, "$1") : cell;
    return trimCell(hasEscapes ? unmaskEscapes(text, dialect) : text);
  }

  for await (const text of decodeFile(file, context)) {
    if (hasEscapes === undefined && text.includes("\\")) {
      hasEscapes = await detectBackslashEscapes(decodeFile(file, { ...context, onProgress() {} }), dialect);
      if (hasEscapes) notes.add("A backslash escapes the next character.");
    }
    buffer += text;
    if (buffer.length <= minBufferChars) continue;
    yield takeRows(false);
    if (buffer.length > limits.importRowChars) {
      const subject = `Row ${rowsRead + 1} of ${file.name}, which may have an unclosed quote,`;
      throw createLimitError(subject, { atLeast: buffer.length }, "importRowChars", limits);
    }
  }
  yield takeRows(true);
}

function parseLines(
  lines: string,
  dialect: CsvDialect,
  isLast: boolean,
): { rows: string[][]; unread: string; badRow?: number } {
  let text = dialect.delimiter === "\t" && lines.includes('"') ? escapeUnmatchedQuotes(lines, dialect, isLast) : lines;
  for (;;) {
    // Papa Parse's `fastMode` is slower here than its default parser.
    const parser = new Papa.Parser({ ...dialect, fastMode: false });
    const { data: rows, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, !isLast);
    const [error] = errors;
    if (!error) {
      const mergedRow = rows.findIndex((cells) => isMergedRow(cells, dialect));
      return { rows, unread: text.slice(meta.cursor), badRow: mergedRow < 0 ? undefined : mergedRow };
    }
    const repaired = escapePairedQuotes(text, (error.index ?? 1) - 1, dialect);
    if (repaired) text = repaired;
    // The next chunk can show that the last line's quote is text.
    else if (!isLast && text.indexOf(dialect.newline, error.index) === text.length - 1)
      return { rows: [], unread: lines };
    else return { rows: [], unread: "", badRow: error.row ?? 0 };
  }
}

function trimRow(cells: string[]): RawRow {
  const row: RawRow = cells;
  for (let index = 0; index < cells.length; index++) row[index] = trimCell(cells[index] as string);
  return row;
}

function createUnclosedQuoteError(file: InputFile, row: number): AskliteError {
  return new AskliteError(
    "bad_file",
    `Row ${row} of ${file.name} has a quote that is not closed where its cell ends.`,
    'Close it, and write a quote inside a quoted cell twice ("").',
  );
}
