// The worker thread of `RowLoader`. It imports only built-in modules, so Node can run it with or without a build.
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { parentPort, workerData } from "node:worker_threads";

/** One transaction. With `rows`, `sql` is an INSERT statement up to its VALUES clause. */
export interface LoaderRequest {
  sql: string;
  rows?: PackedRows;
}

/** Values in row order. A message with these three copies several times as fast as one with an array of values. */
interface PackedRows {
  columnCount: number;
  /** Every string, concatenated. */
  text: string;
  /** For each value, the length of the string, or -1 if the value is in `numbers`. */
  lengths: Int32Array<ArrayBuffer>;
  /** NaN is NULL. */
  numbers: Float64Array<ArrayBuffer>;
}

/** Multi-row inserts are much faster than one statement per row. */
const valuesPerInsert = 500;

const db = new DatabaseSync(workerData as string);
db.exec("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
const statements = new Map<string, StatementSync>();

function insertRows(insertSql: string, { columnCount, text, lengths, numbers }: PackedRows): void {
  const row = `(${new Array(columnCount).fill("?").join()})`;
  let [valueIndex, textOffset] = [0, 0];
  for (const rowCount of [Math.ceil(valuesPerInsert / columnCount), 1]) {
    const sql = `${insertSql} VALUES ${new Array(rowCount).fill(row).join()}`;
    const statement = statements.getOrInsertComputed(sql, () => db.prepare(sql));
    const values = new Array<SQLInputValue>(rowCount * columnCount).fill(null);
    while (valueIndex + values.length <= lengths.length) {
      for (let index = 0; index < values.length; index++, valueIndex++) {
        const length = lengths[valueIndex] as number;
        const number = numbers[valueIndex] as number;
        if (length < 0) {
          values[index] = Number.isNaN(number) ? null : number;
        } else {
          values[index] = text.slice(textOffset, textOffset + length);
          textOffset += length;
        }
      }
      statement.run(...values);
    }
  }
}

parentPort?.on("message", ({ sql, rows }: LoaderRequest) => {
  db.exec("BEGIN");
  if (rows) insertRows(sql, rows);
  else db.exec(sql);
  db.exec("COMMIT");
  parentPort?.postMessage(undefined);
});
