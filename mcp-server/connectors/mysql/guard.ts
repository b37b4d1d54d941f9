import { AskliteError } from "@/core/contract/errors";
import { tokenizeMysql } from "@/core/sql/dialects/tokenizers";
import { getKeyword, isIdentifier, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import { createRefusalError } from "../network/server-errors";
import { requireSingleQuery } from "../network/token-guard";

export const systemSchemas = ["mysql", "information_schema", "performance_schema", "sys"];

/** Built-in and plugin functions that read files, take locks or administer the server. */
const refusedFunctions =
  /^(?:load_file|get_lock|release_(?:all_)?locks?|nextval|setval|sys_(?:exec|eval|get|set)|des_(?:en|de)crypt|(?:keyring|audit_log|audit_api|group_replication|asynchronous_connection|service|version_tokens|spider|mysql_firewall|set_firewall|masking|gen_dictionary|load_rewrite|innodb|wsrep)_\w+)$/i;

function checkComment({ text }: SqlToken): void {
  // A quote inside an optimizer hint can hide the comment's end.
  if (/^\/\*(?:M?!|\+.*(?:['"`]|set_var))/is.test(text)) {
    throw createRefusalError("Executable comments and SET_VAR hints are refused.", "Remove the comment.");
  }
}

function checkToken(token: SqlToken, index: number, tokens: SqlToken[]): void {
  const [previous, next] = [tokens[index - 1], tokens[index + 1]];
  const keyword = previous?.text === "." ? "" : getKeyword(token);
  if (keyword === "INTO") throw createRefusalError("SELECT INTO is refused: it writes a file or a variable.");
  if (/^(?:FOR (?:UPDATE|SHARE)|LOCK IN|PROCEDURE \w+)$/.test(`${keyword} ${getKeyword(next)}`)) {
    throw createRefusalError(`${keyword} ${getKeyword(next)} is refused: a query may only read.`);
  }
  if (isIdentifier(token) && next?.text === "(" && refusedFunctions.test(unquoteToken(token))) {
    throw createRefusalError(`The function ${unquoteToken(token)} is refused: it acts outside the source's tables.`);
  }
  const isVariable = previous?.text === "@" || (previous?.text === "." && tokens[index - 3]?.text === "@");
  if (isVariable && /password|auth|key|secret/i.test(token.text)) {
    throw createRefusalError(`The variable ${token.text} is refused: it may hold credentials.`);
  }
  // The servers' lexers drop a malformed number such as `1.e` from the statement.
  if (token.kind === "number" && token.text.includes(".") && next?.start === token.end && /^e/i.test(next.text)) {
    throw new AskliteError("sql_error", `${token.text}${next.text} is not a number.`);
  }
}

/** The tokens of one query with no clause or built-in function that does more than read. Throws for other SQL. */
export function guardTokens(sql: string): SqlToken[] {
  const allTokens = tokenizeMysql(sql, { comments: true });
  for (const token of allTokens) if (token.kind === "comment") checkComment(token);
  const tokens = requireSingleQuery(allTokens.filter(({ kind }) => kind !== "comment"));
  for (const [index, token] of tokens.entries()) checkToken(token, index, tokens);
  return tokens;
}
