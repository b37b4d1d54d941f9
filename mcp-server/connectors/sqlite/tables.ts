import type { Database } from "better-sqlite3";
import { findByName } from "@/core/contract/similar-names";
import { findClosingParenthesis, splitCommas } from "@/core/sql/parentheses";
import { type SqlToken, tokenizeSql } from "@/core/sql/sql-tokens";

export interface TableEntry {
  name: string;
  kind: "table" | "view" | "virtual";
  withoutRowid: boolean;
  /** The CREATE statement. */
  sql: string;
}

/** Lists tables and views in creation order, excluding SQLite's internal and shadow tables. */
export function listTables(database: Database): TableEntry[] {
  type Listed = { name: string; type: TableEntry["kind"] | "shadow"; wr: number };
  const listed = new Map((database.pragma("main.table_list") as Listed[]).map((table) => [table.name, table]));
  const created = database
    .prepare<[], { name: string; sql: string }>(
      "SELECT name, sql FROM main.sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'",
    )
    .all();
  return created.flatMap(({ name, sql }) => {
    const table = listed.get(name);
    return !table || table.type === "shadow" ? [] : [{ name, kind: table.type, withoutRowid: table.wr === 1, sql }];
  });
}

/** The tokens of each column definition of a CREATE TABLE statement, in order, and then of each table constraint. */
export function splitTableDefinition(createSql: string): SqlToken[][] {
  const tokens = tokenizeSql(createSql);
  const start = tokens.findIndex(({ text }) => text === "(");
  return splitCommas(tokens.slice(start + 1, findClosingParenthesis(tokens, start)));
}

/** A name for the rowid that no column has. */
export function findRowidAlias(columns: { name: string }[]): string | undefined {
  return ["rowid", "_rowid_", "oid"].find((alias) => !findByName(columns, alias));
}

/** The columns that `SELECT *` gives. Throws for a broken view or a virtual table whose module is missing. */
export function listColumnNames(database: Database, table: string): string[] {
  return database
    .prepare<[string], string>("SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 1")
    .pluck()
    .all(table);
}
