import type { Database } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import {
  createUnknownNameError,
  findName,
  findSimilarNames,
  formatNameList,
  suggestSimilarNames,
} from "@/core/contract/similar-names";
import { quoteText } from "@/core/sql/quote";
import { type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import { findDialectHint } from "./dialect-hints";
import { listColumnNames, listTables } from "./tables";

const missingTable = /^no such table: (?:main\.)?(.+)$/s;
const missingColumn = /^(?:no such column: |table .+ has no column named )(.+)$/s;
const missingFunction = /^no such function: (.+)$/s;

/** Extracts the double-quoted name from SQLite's "no such column" error `message`. */
export function parseDoubleQuotedName(message: string): string | undefined {
  return /^no such column: "(.*)" - should this be a string literal in single-quotes\?$/s.exec(message)?.[1];
}

/** Adds a hint to SQLite's error for another dialect's syntax or an unknown name. Other errors are returned unchanged. */
export function addNameHint(error: unknown, database: Database, tokens: SqlToken[]): unknown {
  const message = error instanceof Error ? error.message : "";
  const dialectErrorPattern =
    /syntax error|^unrecognized token|^no such function|^no such column: (?:day|month|year|hour|minute)$/i;
  const dialectHint = dialectErrorPattern.test(message) ? findDialectHint(tokens) : undefined;
  if (dialectHint) return new AskliteError("sql_error", message, dialectHint);
  const [, table] = missingTable.exec(message) ?? [];
  if (table) return createUnknownTableError(table, database, tokens);
  const [, column] = missingColumn.exec(message) ?? [];
  if (column) return createUnknownColumnError(column, parseDoubleQuotedName(message), database, tokens);
  const [, name] = missingFunction.exec(message) ?? [];
  return name ? new AskliteError("sql_error", message, getFunctionHint(name, database)) : error;
}

function listTableNames(database: Database): string[] {
  return listTables(database).map(({ name }) => name);
}

function createUnknownTableError(table: string, database: Database, tokens: SqlToken[]): AskliteError {
  const isInStatement = tokens.map(unquoteToken).some((name) => table === name || table.endsWith(`.${name}`));
  if (isInStatement) return createUnknownNameError("table", table, listTableNames(database));
  const message = `A view or trigger that this statement uses refers to the table ${table}, which does not exist.`;
  return new AskliteError("unknown_table", message, "sqlite_schema has its SQL.");
}

function createUnknownColumnError(
  reported: string,
  quoted: string | undefined,
  database: Database,
  tokens: SqlToken[],
): AskliteError {
  const column = quoted ?? reported.slice(reported.lastIndexOf(".") + 1);
  // A name that only qualifies a column is not a table that the statement reads.
  const unqualifying = tokens.filter((_, index) => tokens[index + 1]?.text !== ".");
  const statementNames = new Set(unqualifying.map((token) => unquoteToken(token).toLowerCase()));
  const tables = listTableNames(database).map((name) => ({ name, columns: tryListColumnNames(database, name) }));
  const used = tables.filter(({ name }) => statementNames.has(name.toLowerCase()));
  const candidates = used.flatMap(({ columns }) => columns);

  const findTablesWithColumn = (candidateTables: typeof tables): string[] =>
    candidateTables.filter(({ columns }) => findName(column, columns)).map(({ name }) => name);
  const isInUsedTable = Boolean(findName(column, candidates));
  const matchingTables = findTablesWithColumn(isInUsedTable ? used : tables);
  const advice = isInUsedTable
    ? "Qualify it with that table's alias, or select it in the subquery that reads the table."
    : "Join that table to use it.";
  const hints = [
    matchingTables.length > 0 ? `${column} is a column of ${formatNameList(matchingTables, 5)}. ${advice}` : undefined,
    isInUsedTable ? undefined : createUnknownNameError("column", column, candidates).hint,
    quoted && findSimilarNames(column, candidates).length === 0
      ? `Text takes single quotes: ${quoteText(quoted)}.`
      : undefined,
  ];
  const hint = hints.filter(Boolean).join(" ") || undefined;
  return new AskliteError("unknown_column", `No column named ${quoted ?? reported}.`, hint);
}

function tryListColumnNames(database: Database, table: string): string[] {
  try {
    return listColumnNames(database, table);
  } catch {
    return [];
  }
}

/** Suggests SQLite equivalents for date functions of other dialects, or else similar function names. */
function getFunctionHint(name: string, database: Database): string | undefined {
  if (/^(year|month|day|now|getdate|extract|to_char|curdate|date_?(trunc|part|format|add|sub|diff))$/i.test(name)) {
    return "SQLite works on dates with strftime('%Y-%m', x), date('now', '-7 days') and julianday(x).";
  }
  const functionNames = database.prepare<[], string>("SELECT name FROM pragma_function_list").pluck().all();
  return suggestSimilarNames(name, functionNames);
}
