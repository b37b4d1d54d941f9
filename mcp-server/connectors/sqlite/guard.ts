import { AskliteError } from "@/core/contract/errors";
import type { Limits } from "@/core/contract/limits";
import {
  getKeyword,
  getStatementVerb,
  type SqlToken,
  tokenizeSql,
  unquoteToken,
  writeVerbs,
} from "@/core/sql/sql-tokens";
import { createEmptySqlError, createMultipleStatementsError, validateSqlText } from "../statement-errors";

// The guard looks at tokens before SQLite sees the text, because some PRAGMAs act as soon as they are prepared.

/** PRAGMAs whose argument says what to report on. */
const reportingPragmas = new Set(
  `table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check
  integrity_check quick_check`.split(/\s+/),
);

/** PRAGMAs that report when they have no argument, and may set something when they have one. */
const valuePragmas = new Set(
  `application_id auto_vacuum collation_list compile_options data_version encoding foreign_keys freelist_count
  function_list journal_mode module_list page_count page_size pragma_list query_only schema_version
  user_version`.split(/\s+/),
);

/** These load code or write to the database, or would give a remote caller the file's path. */
const bannedNames = new Set(["load_extension", "fts3_tokenizer", "pragma_optimize", "pragma_database_list"]);

const otherVerbs = new Set(
  "ATTACH DETACH VACUUM BEGIN COMMIT END ROLLBACK SAVEPOINT RELEASE ANALYZE REINDEX PRAGMA".split(" "),
);

/** The tokens of a statement that can only read. Throws for any other. */
export function guardRead(sql: string, limits: Limits): SqlToken[] {
  const tokens = tokenizeSingleStatement(sql, limits);
  const explained = stripExplain(tokens);
  const verb = getStatementVerb(explained);
  if (verb === "PRAGMA") {
    if (!isReadOnlyPragma(explained))
      throw createNotReadOnlyError("This PRAGMA does more than report on the database.");
  } else if (writeVerbs.has(verb) || otherVerbs.has(verb)) {
    throw createNotReadOnlyError(`${verb} is not a reading statement.`);
  } else if (!["SELECT", "VALUES", "WITH"].includes(verb)) {
    throw createSyntaxError(explained);
  }
  return tokens;
}

/** The tokens of a statement that changes this database's data or tables, and nothing else. */
export function guardWrite(sql: string, limits: Limits): SqlToken[] {
  const tokens = tokenizeSingleStatement(sql, limits);
  const verb = getStatementVerb(tokens);
  if (writeVerbs.has(verb) || verb === "ANALYZE" || verb === "REINDEX") return tokens;
  if (["SELECT", "VALUES", "EXPLAIN"].includes(verb)) {
    throw new AskliteError("invalid_request", "This statement changes nothing.", "Use run_select to read.");
  }
  if (!otherVerbs.has(verb)) throw createSyntaxError(tokens);
  throw new AskliteError("forbidden", `${verb} is refused: a write may change only this database's data and tables.`);
}

export function createNotReadOnlyError(message: string): AskliteError {
  return new AskliteError(
    "not_read_only",
    message,
    "Reading tools take one SELECT. Changes go to run_exec, which needs --allow-writes.",
  );
}

export function stripExplain(tokens: SqlToken[]): SqlToken[] {
  if (getKeyword(tokens[0]) !== "EXPLAIN") return tokens;
  return tokens.slice(getKeyword(tokens[1]) === "QUERY" ? 3 : 1);
}

function tokenizeSingleStatement(sql: string, limits: Limits): SqlToken[] {
  validateSqlText(sql, limits);
  const allTokens = tokenizeSql(sql);
  const isCode = ({ text }: SqlToken): boolean => text !== ";";
  const tokens = allTokens.slice(Math.max(0, allTokens.findIndex(isCode)), allTokens.findLastIndex(isCode) + 1);
  if (tokens.length === 0) throw createEmptySqlError();
  // A trigger's body has semicolons of its own. The driver refuses anything that follows its END.
  if (!tokens.every(isCode) && !isCreateTrigger(tokens)) {
    throw createMultipleStatementsError();
  }
  const banned = findBannedToken(tokens);
  if (banned) throw new AskliteError("not_read_only", `${unquoteToken(banned)} is not allowed.`);
  return tokens;
}

export function findBannedToken(tokens: SqlToken[]): SqlToken | undefined {
  return tokens.find((token, index) => isBanned(token, tokens[index - 1], tokens[index + 1]));
}

function isBanned(token: SqlToken, previous?: SqlToken, next?: SqlToken): boolean {
  const name = unquoteToken(token).toLowerCase();
  if (!bannedNames.has(name)) return false;
  if (!name.startsWith("pragma_")) return next?.text === "(";
  // SQLite takes a string for a table's name, but one that is compared with something is only text.
  return token.kind !== "string" || !["=", "LIKE"].includes(previous?.text.toUpperCase() ?? "");
}

function isCreateTrigger(tokens: SqlToken[]): boolean {
  return getKeyword(tokens[0]) === "CREATE" && tokens.slice(1, 3).map(getKeyword).includes("TRIGGER");
}

function isReadOnlyPragma(tokens: SqlToken[]): boolean {
  const [nameToken, ...argument] = tokens.slice(tokens[2]?.text === "." ? 3 : 1);
  const name = nameToken ? unquoteToken(nameToken).toLowerCase() : "";
  return reportingPragmas.has(name) || (valuePragmas.has(name) && argument.length === 0);
}

function createSyntaxError([first]: SqlToken[]): AskliteError {
  const message = first ? `near "${first.text.slice(0, 40)}": syntax error` : "incomplete input";
  const isSchemaCommand = ["SHOW", "DESCRIBE", "DESC"].includes(getKeyword(first)) || first?.text === ".";
  return new AskliteError(
    "sql_error",
    message,
    isSchemaCommand ? "sqlite_schema lists the tables and their SQL." : undefined,
  );
}
