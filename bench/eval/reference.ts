import type Database from "better-sqlite3";
import type { Cell } from "@/core/contract/rows";
import { quoteText } from "@/core/sql/quote";
import { getKeyword, tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";
import { encodeCell } from "@/mcp-server/query/cells";

/** All of a query's rows, encoded as the agent's are. */
export function queryAllRows(database: Database.Database, sql: string): Cell[][] {
  const rows = database.prepare<[], unknown[]>(sql).raw().safeIntegers().all();
  return rows.map((row) => row.map(encodeCell));
}

/** Runs a reference query. As in builds of SQLite that allow it, a "name" that names no column is a string. */
export function queryReferenceRows(database: Database.Database, sql: string): Cell[][] {
  try {
    return queryAllRows(database, sql);
  } catch (error) {
    const text = /^no such column: "(.*)" - should this be/s.exec((error as Error).message)?.[1];
    const token = tokenizeSql(sql).find(
      (candidate) => candidate.text.startsWith('"') && unquoteToken(candidate) === text,
    );
    if (!token) throw error;
    return queryReferenceRows(
      database,
      sql.slice(0, token.start) + quoteText(unquoteToken(token)) + sql.slice(token.end),
    );
  }
}

/** Whether the outermost query, not just a subquery, has an ORDER BY. */
export function isOrdered(sql: string): boolean {
  let depth = 0;
  return tokenizeSql(sql).some((token) => {
    if (token.text === "(") depth++;
    if (token.text === ")") depth--;
    return depth === 0 && getKeyword(token) === "ORDER";
  });
}
