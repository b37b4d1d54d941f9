import type { Database } from "better-sqlite3";
import { quoteIdentifier } from "@/core/sql/quote";
import type { RowKey } from "@/core/sql/select-query";
import { findRowidAlias } from "./tables";

// A runner opens a new connection whenever a database changes.
const keyCache = new WeakMap<Database, Map<string, RowKey | undefined>>();

/** The table's rowid, or else its primary key. Undefined for a view. */
export function findUniqueKey(database: Database, table: string): RowKey | undefined {
  return keyCache
    .getOrInsertComputed(database, () => new Map())
    .getOrInsertComputed(table, () => {
      const columns = database
        .prepare<[string], { name: string; pk: number }>("SELECT name, pk FROM pragma_table_xinfo(?) ORDER BY pk")
        .all(table);
      const rowid = findRowidAlias(columns);
      if (rowid && hasColumn(database, table, rowid)) return { columns: [rowid], isRowId: true, isUnique: true };
      const primaryKey = columns.filter(({ pk }) => pk > 0).map(({ name }) => name);
      return primaryKey.length > 0 ? { columns: primaryKey, isUnique: true } : undefined;
    });
}

// Asking pragma_table_list instead would compile every view in the database.
function hasColumn(database: Database, table: string, column: string): boolean {
  try {
    database.prepare(`SELECT ${column} FROM ${quoteIdentifier(table)}`);
    return true;
  } catch (error) {
    if (error instanceof Error && error.message.startsWith("no such column")) return false;
    throw error;
  }
}
