import type { Database } from "better-sqlite3";
import { quoteIdentifier } from "@/core/sql/quote";
import { getSqliteErrorCode } from "../connectors/sqlite/sqlite-errors";
import { findUniqueKey } from "../connectors/sqlite/unique-key";
import type { ColumnStatistics } from "./store";
import { rejectQuery } from "./syntax/syntax-tree";

/** Consecutive rows of a table. */
export interface Page {
  rowCount: number;
  /** The clauses that select them, from FROM onwards. */
  clauses: string;
}

interface ColumnPage {
  type: ColumnStatistics["type"];
  /** A JSON array of the values, which SQLite builds much faster than the driver reads rows. */
  json: string;
}

/** Longer text is seldom grouped or filtered on, and a page of it would take too much memory. */
const maxAverageLength = 256;
const minLongPageLength = 100_000;

export function* listPages(database: Database, table: string, pageSize: number): Generator<Page> {
  const key = findUniqueKey(database, table) ?? rejectQuery(`The rows of ${table} have no key.`);
  const keyList = key.isRowId ? key.columns.join() : key.columns.map(quoteIdentifier).join();
  let [filter, offset] = ["", 0];
  for (;;) {
    const clauses = `FROM main.${quoteIdentifier(table)} ${filter} ORDER BY ${keyList} LIMIT ${pageSize} OFFSET ${offset}`;
    const select = `SELECT count(*), max(row_key) FROM (SELECT ${key.isRowId ? keyList : "0"} AS row_key ${clauses})`;
    const [count = 0n, lastRowid] = database.prepare<[], bigint[]>(select).raw().safeIntegers().get() ?? [];
    if (count === 0n) return;
    yield { rowCount: Number(count), clauses };
    if (key.isRowId) filter = `WHERE ${keyList} > ${lastRowid}`;
    else offset += pageSize;
  }
}

export function readColumnPage(database: Database, expression: string, { clauses, rowCount }: Page): ColumnPage {
  const select = `SELECT json_group_array(cell), typeof(min(cell)), typeof(max(cell)) FROM (SELECT ${expression} AS cell ${clauses})`;
  try {
    const [json = "", minType = "", maxType = ""] = database.prepare<[], string[]>(select).raw().get() ?? [];
    const isTooLong = json.length > Math.max(minLongPageLength, rowCount * maxAverageLength);
    return { json, type: isTooLong ? "unusable" : classifyValues(json, minType, maxType) };
  } catch (error) {
    // The expression failed for some row, or gave a BLOB.
    if (/^SQLITE_(?:ERROR|TOOBIG)/.test(getSqliteErrorCode(error))) return { json: "", type: "unusable" };
    throw error;
  }
}

/** SQLite sorts numbers before text and text before BLOBs, so the extremes show a mix of those. */
function classifyValues(json: string, minType: string, maxType: string): ColumnPage["type"] {
  if (maxType === "null") return "null";
  // Text functions stop at a NUL, and invalid UTF-8 has been replaced. LIKE takes U+FFFE and U+FFFF for U+FFFD.
  if (maxType === "text") return minType === "text" && !/\\u0000|[\ufffd-\uffff]/.test(json) ? "text" : "unusable";
  if (maxType === "blob" || /e\+(?:[6-9]\d|\d{3})/.test(json)) return "unusable";
  if (!/[.e]/.test(json)) return "integer";
  return /[[,]-?\d+[,\]]/.test(json) ? "unusable" : "real";
}
