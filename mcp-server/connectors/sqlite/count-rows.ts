import type { Database } from "better-sqlite3";
import { quoteIdentifier } from "@/core/sql/quote";
import { getSqliteErrorCode } from "./sqlite-errors";

export function countRows(database: Database, table: string): number {
  const query = `SELECT count(*) FROM ${quoteIdentifier(table)}`;
  try {
    return database.prepare(query).pluck().get() as number;
  } catch (error) {
    // SQLite counts using the smallest index, which may need a custom collation that is not registered here.
    if (getSqliteErrorCode(error) !== "SQLITE_ERROR_MISSING_COLLSEQ") throw error;
    return database.prepare(`${query} NOT INDEXED`).pluck().get() as number;
  }
}
