import Database from "better-sqlite3";
import { quoteIdentifier } from "@/core/sql/quote";
import { getKeyword, tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";
import { listTables } from "@/mcp-server/connectors/sqlite/tables";

/** Spider writes some strings in double quotes. */
export function extractStringLiterals(sql: string): string[] {
  const strings = tokenizeSql(sql).filter(({ kind, text }) => kind === "string" || text.startsWith('"'));
  return [...new Set(strings.map((token) => unquoteToken(token).replace(/^%|%$/g, "")))].filter(Boolean);
}

/** Returns the lowercase names of the tables after FROM or JOIN. */
export function extractTableNames(sql: string): string[] {
  const tokens = tokenizeSql(sql);
  const names = tokens.filter(
    ({ text }, index) => text !== "(" && /^(?:FROM|JOIN)$/.test(getKeyword(tokens[index - 1])),
  );
  return [...new Set(names.map((token) => unquoteToken(token).toLowerCase()))];
}

/** Every text cell of a small database. */
export function readTextCells(path: string): Set<string> {
  const database = new Database(path, { readonly: true });
  const cells = listTables(database).flatMap(({ name }) =>
    database
      .prepare<[], unknown[]>(`SELECT * FROM ${quoteIdentifier(name)}`)
      .raw()
      .all()
      .flat(),
  );
  database.close();
  return new Set(cells.filter((cell) => typeof cell === "string"));
}
