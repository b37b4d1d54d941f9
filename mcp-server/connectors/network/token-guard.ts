// The checks of the engines that have no parser library, and so are guarded by their tokens.
import { AskliteError } from "@/core/contract/errors";
import { getKeyword, getStatementVerb, isIdentifier, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import { createEmptySqlError, createMultipleStatementsError } from "../statement-errors";
import { createRefusalError } from "./server-errors";

const queryVerbs = ["SELECT", "VALUES", "TABLE", "WITH"];
const commandVerbs =
  /^(?:INSERT|REPLACE|UPDATE|DELETE|MERGE|CREATE|ALTER|DROP|TRUNCATE|RENAME|GRANT|REVOKE|DENY|SET|RESET|USE|CALL|DO|LOAD|LOCK|UNLOCK|HANDLER|BEGIN|START|COMMIT|ROLLBACK|PREPARE|EXECUTE|DEALLOCATE|ANALYZE|OPTIMIZE|REPAIR|FLUSH|KILL|SHUTDOWN|INSTALL|COMMENT|REFRESH|EXPLAIN|SHOW|DESCRIBE|DESC|PRAGMA|ATTACH|VACUUM)$/;

/** The tokens without final semicolons. Throws unless they are one statement that starts as a query does. */
export function requireSingleQuery(allTokens: SqlToken[]): SqlToken[] {
  const tokens = allTokens.slice(0, allTokens.findLastIndex(({ text }) => text !== ";") + 1);
  if (tokens.length === 0) throw createEmptySqlError();
  if (tokens.some(({ text }) => text === ";")) throw createMultipleStatementsError();
  const start = tokens.findIndex(({ text }) => text !== "(");
  const verb = getStatementVerb(tokens.slice(start));
  if (commandVerbs.test(verb)) throw createRefusalError(`${verb} is refused: it is not a query.`);
  if (queryVerbs.includes(getKeyword(tokens[start]))) return tokens;
  throw new AskliteError("sql_error", `Syntax error near "${tokens[start]?.text.slice(0, 40) ?? "("}".`);
}

/** Each run of identifiers joined by dots, with the token that follows it. */
export function listQualifiedNames(tokens: SqlToken[]): { parts: string[]; next?: SqlToken }[] {
  return tokens.flatMap((token, start) => {
    if (!isIdentifier(token) || tokens[start + 1]?.text !== ".") return [];
    const parts = [unquoteToken(token)];
    let end = start + 1;
    for (; tokens[end]?.text === "." && tokens[end + 1]; end += 2)
      parts.push(unquoteToken(tokens[end + 1] as SqlToken));
    return [{ parts, next: tokens[end] }];
  });
}

/** The servers compare some schema names without regard to case or accents. */
function foldName(name: string): string {
  return name.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase();
}

/** Each `schema.name` whose schema exists and is not chosen. It may instead be a column of a table named like it. */
export async function findOutsideNames(
  tokens: SqlToken[],
  chosenSchemas: string[],
  listAllSchemas: () => Promise<string[]>,
): Promise<{ schema: string; name: string; isCall: boolean }[]> {
  const candidates = listQualifiedNames(tokens).filter(({ parts }) => !chosenSchemas.includes(parts[0] ?? ""));
  if (candidates.length === 0) return [];
  const otherSchemas = (await listAllSchemas()).filter((schema) => !chosenSchemas.includes(schema));
  const schemasByName = Map.groupBy(otherSchemas, foldName);
  return candidates.flatMap(({ parts: [qualifier = "", name = ""], next }) =>
    (schemasByName.get(foldName(qualifier)) ?? []).map((schema) => ({ schema, name, isCall: next?.text === "(" })),
  );
}
