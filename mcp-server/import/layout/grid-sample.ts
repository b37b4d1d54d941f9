import { getCellType, type RawCellType } from "../cells/cell-type";
import { countNonBlankCells, countRowChars, maxBufferedChars, type RawRow } from "../raw-table";

/** Number of non-blank rows searched for the header. */
const headerSampleRows = 120;
const minHeaderSampleRows = 5;

/** Limits a header sample by its row count and, for wide rows, by its size. */
export class HeaderSampleBudget {
  private rowCount = 0;
  private charCount = 0;

  /** Returns whether the sample has room for another row after this one. */
  add(row: RawRow): boolean {
    this.charCount += countRowChars(row);
    return ++this.rowCount < (this.charCount > maxBufferedChars ? minHeaderSampleRows : headerSampleRows);
  }
}

/** A row that is not blank. */
export interface SampledRow {
  index: number;
  row: RawRow;
  kinds: RawCellType[];
  filled: number;
  followsGap: boolean;
  precedesGap: boolean;
}

/** The table structure inferred from the first rows of a grid. */
export interface GridSample {
  lines: SampledRow[];
  /** The lines that could belong to the table: neither comments nor lone titles. */
  candidates: SampledRow[];
  /** The median number of non-blank cells in a row. */
  width: number;
  /** The columns that hold numbers, dates or booleans. */
  typed: number[];
}

export function analyzeGridSample(rows: RawRow[]): GridSample {
  const isEmpty = (index: number): boolean => countNonBlankCells(rows[index] ?? []) === 0;
  const lines = rows.flatMap((row, index): SampledRow[] => {
    if (isEmpty(index)) return [];
    const gaps = { followsGap: isEmpty(index - 1), precedesGap: isEmpty(index + 1) };
    return [{ index, row, kinds: Array.from(row, getCellType), filled: countNonBlankCells(row), ...gaps }];
  });
  const width = estimateTableWidth(lines);
  const candidates = lines.filter((line) => line.filled >= Math.min(width, 2) && !isComment(line, width));
  return { lines, candidates, width, typed: findTypedColumns(candidates) };
}

/**
 * Single-cell rows are treated as titles and notes, unless at least 75% of rows are single-cell and no wider row could
 * be a header.
 */
function estimateTableWidth(lines: SampledRow[]): number {
  const wide = lines.filter(({ filled }) => filled > 1);
  const mayHaveWideHeader = wide[0] === lines[0] || wide.some(({ kinds }) => !kinds.includes("value"));
  if (wide.length <= lines.length / 4 && !mayHaveWideHeader) return 1;
  const widths = wide.map(({ filled }) => filled).sort((a, b) => a - b);
  return widths[Math.floor(widths.length / 2)] ?? 1;
}

/** A name or a colour may start with # too, so a full row must also read like `# Source: …`. */
export function isComment({ row, filled }: SampledRow, width: number): boolean {
  const first = String(row[0]);
  if (width === 1) return first.startsWith("# ");
  return filled < width ? /^#+ ?\S/.test(first) : /^# .+: /.test(first);
}

/** Ignores the first quarter of `candidates`, which contains the titles and the header. */
function findTypedColumns(candidates: SampledRow[]): number[] {
  const lower = candidates.slice(Math.ceil(candidates.length / 4));
  const columnCount = Math.max(0, ...lower.map(({ kinds }) => kinds.length));
  const countCells = (column: number, kind: RawCellType): number =>
    lower.filter(({ kinds }) => kinds[column] === kind).length;
  const columns = Array.from({ length: columnCount }, (_, column) => column);
  return columns.filter((column) => countCells(column, "value") > countCells(column, "word"));
}
