import { maxResultTextBytes } from "@/core/contract/limits";
import type { Cell, Rows } from "@/core/contract/rows";
import { truncateCellText } from "./cells";

type TextRows = Omit<Rows, "elapsed_ms"> & { notices?: string[] };

/** Reserves 200 bytes for the footer. */
const defaultBudgetBytes = maxResultTextBytes - 200;
const minCellChars = 200;

/** Text that must be quoted: it is empty or padded, or could be read as NULL or as a cell or row separator. */
const ambiguousTextPattern = /^$|^NULL$|^["\s]|\s$|[|\n\r]/;

function formatCell(cell: Cell, maxChars: number): string {
  if (cell === null) return "NULL";
  if (typeof cell === "number") return String(cell);
  if (typeof cell === "object") return `<BLOB of ${cell.bytes} bytes: ${cell.hex.slice(0, 16)}>`;
  const shortened = cell.length > maxChars ? truncateCellText(cell, maxChars) : cell;
  // The truncation marker can be longer than the text that it replaces.
  const text = shortened.length < cell.length ? shortened : cell;
  return ambiguousTextPattern.test(text) ? JSON.stringify(text) : text;
}

/** A result as a compact table for a model, ending with its row count and what was left out. */
export function formatRowsForModel(result: TextRows, budgetBytes = defaultBudgetBytes): string {
  const { columns, rows, truncated } = result;
  // A few long cells may share the whole budget. A character can take three bytes.
  const maxChars = Math.max(minCellChars, Math.floor(budgetBytes / 3 / (rows.length * columns.length + 1)));
  const lines = formatLines(result, maxChars, budgetBytes);
  // A single join: a concatenated string makes JSON.stringify take its slow path for the whole response.
  return [...lines, ...formatNotices(result), formatFooter(lines.length - 1, rows.length, truncated)].join("\n");
}

/** Keeps the leading rows that fit the text with no cell shortened, and at least one. */
export function truncateRowsToText<Result extends TextRows>(result: Result): Result {
  const rowCount = Math.max(1, formatLines(result, Number.POSITIVE_INFINITY, defaultBudgetBytes).length - 1);
  return rowCount < result.rows.length ? { ...result, rows: result.rows.slice(0, rowCount), truncated: true } : result;
}

/** Returns the header line and the row lines that fit in `budgetBytes` together with the notices. */
function formatLines(result: TextRows, maxChars: number, budgetBytes: number): string[] {
  const formatLine = (cells: Cell[]): string => cells.map((cell) => formatCell(cell, maxChars)).join("|");
  const lines = [formatLine(result.columns.map(({ name }) => name))];
  let bytes = Buffer.byteLength([...lines, ...formatNotices(result)].join("\n"));
  for (const row of result.rows) {
    const line = formatLine(row);
    bytes += Buffer.byteLength(line) + 1;
    if (bytes > budgetBytes) break;
    lines.push(line);
  }
  return lines;
}

function formatNotices({ notices = [] }: TextRows): string[] {
  return notices.map((notice) => `Notice: ${notice}`);
}

function formatFooter(visibleCount: number, count: number, truncated: boolean): string {
  const rows = count === 1 ? "1 row" : `${count} rows`;
  const total = truncated ? `first ${rows}; the result was cut and more exist` : rows;
  return visibleCount < count
    ? `(${total}; only ${visibleCount} shown here, ${count - visibleCount} left out)`
    : `(${total})`;
}
