import { createLimitError, type Limits } from "@/core/contract/limits";
import type { Cell, Column, Rows } from "@/core/contract/rows";
import type { CompiledQuery, Connection, RowBatch } from "../connectors/connection";
import { encodeCell, truncateCellText } from "./cells";

export interface LimitedQuery extends CompiledQuery {
  limit?: number;
}

/** Characters retained from a text value that exceeds `cellChars`. */
const previewCharacters = 2_000;

/** Upper bounds of JSON size: of one character of text, and of a cell apart from its text, with its separator. */
const maxJsonBytes = { character: 6, scalar: 26, blob: 100 };

/** Runs one reading statement, within the limits on rows and bytes. */
export async function readRows(connection: Connection, query: LimitedQuery, limits: Limits): Promise<Rows> {
  const startTime = performance.now();
  const limit = query.limit ?? Math.min(limits.defaultRows, limits.maxRows);
  if (limit > limits.maxRows) throw createLimitError("The requested row count", limit, "maxRows", limits);
  const collector = new RowCollector(limit, limits);
  // One extra row shows that the result is truncated.
  for await (const batch of connection.executeRead(query, { maxRows: limit + 1 })) if (!collector.add(batch)) break;
  return { ...collector.getRows(), elapsed_ms: Math.round((performance.now() - startTime) * 100) / 100 };
}

/** Encodes batches into a result of at most `limit` rows and `resultBytes` bytes. */
export class RowCollector {
  private readonly rows: Cell[][] = [];
  private columns: Column[] = [];
  /** The JSON size of the array of the first `measuredRowCount` rows. Each row adds the comma or bracket after it. */
  private measuredBytes = "[".length;
  private measuredRowCount = 0;
  /** An upper bound of the JSON size of the other rows. */
  private maxUnmeasuredBytes = 0;
  private isTruncated = false;
  private isFromColumnarCache?: boolean;

  constructor(
    private readonly limit: number,
    private readonly limits: Limits,
  ) {}

  /** Returns false once the result is truncated. */
  add({ columns, rows, isFromColumnarCache }: RowBatch): boolean {
    this.isFromColumnarCache = isFromColumnarCache;
    this.columns = columns;
    for (const row of rows) {
      this.isTruncated = this.rows.length === this.limit || !this.addRow(row);
      if (this.isTruncated) return false;
    }
    return true;
  }

  getRows(): Omit<Rows, "elapsed_ms"> {
    const { rows, columns, isTruncated } = this;
    return { columns, rows, truncated: isTruncated, ...(this.isFromColumnarCache && { columnar_cache: true }) };
  }

  /** Returns false if `row` does not fit. Measuring costs as much as serializing, so it waits until a row may not. */
  private addRow(row: unknown[]): boolean {
    const { rows, limits } = this;
    this.maxUnmeasuredBytes += encodeRow(row, limits.cellChars);
    rows.push(row as Cell[]);
    if (this.measuredBytes + this.maxUnmeasuredBytes <= limits.resultBytes) return true;

    this.measuredBytes += Buffer.byteLength(JSON.stringify(rows.slice(this.measuredRowCount))) - 1;
    this.measuredRowCount = rows.length;
    this.maxUnmeasuredBytes = 0;
    if (this.measuredBytes <= limits.resultBytes) return true;
    if (rows.length === 1) throw createLimitError("The first row", this.measuredBytes, "resultBytes", limits);
    rows.pop();
    return false;
  }
}

/** Turns a row's values into cells in place, and returns an upper bound of its JSON size. */
function encodeRow(row: unknown[], cellChars: number): number {
  let bytes = (row.length + 1) * maxJsonBytes.scalar;
  for (let index = 0; index < row.length; index += 1) {
    const value = row[index];
    if (value === null) continue;
    const cell =
      typeof value === "string" && value.length > cellChars
        ? truncateCellText(value, Math.min(previewCharacters, cellChars))
        : encodeCell(value);
    row[index] = cell;
    if (typeof cell === "string") bytes += cell.length * maxJsonBytes.character;
    else if (typeof cell === "object") bytes += maxJsonBytes.blob;
  }
  return bytes;
}
