import type { Database } from "better-sqlite3";
import { getKeyword, getStatementVerb, type SqlToken, tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";
import { countRows } from "../connectors/sqlite/count-rows";

function hasReplaceClause(tokens: SqlToken[]): boolean {
  return tokens.some((token, index) => getKeyword(token) === "REPLACE" && tokens[index + 1]?.text !== "(");
}

/** The name after `INTO` or `UPDATE [OR …]`, without its schema. */
function getTargetTable(tokens: SqlToken[], isUpdate: boolean): string | undefined {
  let nameIndex = tokens.findIndex((token) => getKeyword(token) === (isUpdate ? "UPDATE" : "INTO")) + 1;
  if (getKeyword(tokens[nameIndex]) === "OR") nameIndex += 2;
  if (tokens[nameIndex + 1]?.text === ".") nameIndex += 2;
  const name = tokens[nameIndex];
  return name && unquoteToken(name);
}

/**
 * SQLite does not count rows that REPLACE deletes, so derive them from the table's row count. Call this before the
 * statement, and the returned function after it.
 */
export function createReplacedRowCounter(database: Database, tokens: SqlToken[]): (rowsAffected: number) => number {
  const verb = getStatementVerb(tokens);
  const isUpdate = verb === "UPDATE";
  // An upsert's updates add no row either, and are counted already.
  const isUpsert = tokens.some(
    (token, index) => getKeyword(token) === "DO" && getKeyword(tokens[index + 1]) === "UPDATE",
  );
  if (isUpsert || !(isUpdate || verb === "INSERT" || verb === "REPLACE")) return () => 0;

  const table = database
    .prepare<[string], { name: string; sql: string }>(
      "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE",
    )
    .get(getTargetTable(tokens, isUpdate) ?? "");
  if (!table || !(hasReplaceClause(tokens) || hasReplaceClause(tokenizeSql(table.sql)))) return () => 0;

  const initialRowCount = countRows(database, table.name);
  return (rowsAffected) =>
    Math.max(0, initialRowCount + (isUpdate ? 0 : rowsAffected) - countRows(database, table.name));
}
