import type { EngineValue, RowBatch } from "../connection";
import { toExactInteger } from "../exact-values";

/** The part of a prepared statement that gives raw rows, with integers as BigInts. */
interface RowSource {
  iterate(...bindings: unknown[]): Iterable<unknown[]>;
  columns(): { name: string; type: string | null }[];
}

/** A batch ends at whichever comes first, so that wide rows use little memory and slow rows are not delayed. */
const batchLimits = { rows: 2_000, bytes: 256 * 1024, ms: 50 };

/** Converts a value that was read with `safeIntegers`. */
export function toEngineValue(value: EngineValue): EngineValue {
  return typeof value === "bigint" ? toExactInteger(value) : value;
}

/** Yields at least one batch. An expression column's type is the storage class of its values so far. */
export function* readBatches(
  { statement, bindings }: { statement: RowSource; bindings: unknown[] },
  maxRows = Infinity,
): Generator<RowBatch> {
  const storageClasses: string[] = [];
  let rows: EngineValue[][] = [];
  let bytes = 0;
  let rowCount = 0;
  let deadline = Date.now() + batchLimits.ms;
  let declaredColumns: ReturnType<RowSource["columns"]> | undefined;
  const createBatch = (): RowBatch => {
    // Read after the first step, which prepares the statement again if the schema has changed.
    declaredColumns ??= statement.columns();
    const columns = declaredColumns.map(({ name, type }, index) => ({
      name,
      type: type ?? storageClasses[index] ?? "",
    }));
    return { columns, rows };
  };

  for (const row of maxRows > 0 ? (statement.iterate(...bindings) as Iterable<EngineValue[]>) : []) {
    bytes += convertRow(row, storageClasses);
    rows.push(row);
    if (++rowCount === maxRows) break;
    if (rows.length < batchLimits.rows && bytes < batchLimits.bytes && Date.now() < deadline) continue;
    yield createBatch();
    rows = [];
    bytes = 0;
    deadline = Date.now() + batchLimits.ms;
  }
  yield createBatch();
}

/** Converts `row` in place, records each column's storage class, and returns the row's approximate size. */
function convertRow(row: EngineValue[], storageClasses: string[]): number {
  let bytes = row.length * 8;
  for (let index = 0; index < row.length; index += 1) {
    const value = row[index];
    if (typeof value === "bigint") {
      storageClasses[index] ??= "INTEGER";
      row[index] = toEngineValue(value);
    } else if (typeof value === "number") {
      storageClasses[index] = "REAL";
    } else if (value !== null && value !== undefined) {
      storageClasses[index] ??= typeof value === "string" ? "TEXT" : "BLOB";
      bytes += value.length;
    }
  }
  return bytes;
}
