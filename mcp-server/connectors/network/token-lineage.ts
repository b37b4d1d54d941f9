import { getKeyword, isIdentifier, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import type { NameUses } from "./column-reads";

/** Keywords that can stand between a name and a parenthesis without being an alias. */
const clauseKeywords = /^(?:WHERE|ON|USING|JOIN|AND|OR|NOT|IN|BY|OVER|FILTER|THEN|ELSE|WHEN|BETWEEN|LIKE|FROM|HAVING)$/;

/** Whether a relation gets new column names, as in `users AS u (a, b)`. */
function hasColumnAliases(tokens: SqlToken[]): boolean {
  return tokens.some((alias, index) => {
    const isList =
      tokens[index + 1]?.text === "(" &&
      isIdentifier(tokens[index + 2]) &&
      /^[,)]$/.test(tokens[index + 3]?.text ?? "");
    if (!isList || !isIdentifier(alias) || clauseKeywords.test(getKeyword(alias))) return false;
    const previous = tokens[index - 1];
    const startsExpression =
      clauseKeywords.test(getKeyword(previous)) || /^(?:SELECT|DISTINCT|CASE|WITH)$/.test(getKeyword(previous));
    return previous?.text === ")" || (isIdentifier(previous) && !startsExpression);
  });
}

/** For engines in which a row is not a value, so that only `*`, `TABLE t` and column aliases read unnamed columns. */
export function findTokenNameUses(tokens: SqlToken[]): NameUses {
  const names = new Set(tokens.filter(isIdentifier).map((token) => unquoteToken(token).toLowerCase()));
  const hasWildcard = tokens.some((token, index) => {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    if (token.text !== "*") return getKeyword(token) === "TABLE";
    return previous?.text === "." || next?.text === "," || getKeyword(next) === "FROM";
  });
  return { relations: names, names, wholeRows: hasWildcard || hasColumnAliases(tokens) ? names : new Set() };
}

/** Whether the statement is one SELECT over stored relations, for which the origins that a server reports are right. */
export function isFlatSelect(tokens: SqlToken[]): boolean {
  const derivingKeywords = /^(?:SELECT|UNION|INTERSECT|EXCEPT|VALUES|TABLE|UNNEST|JSON_TABLE|MATCH_RECOGNIZE)$/;
  return !hasColumnAliases(tokens) && !tokens.slice(1).some((token) => derivingKeywords.test(getKeyword(token)));
}

/** For each item of a SELECT's list, the column's name if the item is nothing but a column with an optional alias. */
export function listPlainColumns(tokens: SqlToken[]): (string | undefined)[] {
  const items: SqlToken[][] = [[]];
  let depth = 0;
  for (const token of tokens.slice(1)) {
    if (token.text === "(" || token.text === "[") depth++;
    if (token.text === ")" || token.text === "]") depth--;
    if (depth === 0 && getKeyword(token) === "FROM") break;
    if (depth === 0 && token.text === ",") items.push([]);
    else if (getKeyword(token) !== "AS") items.at(-1)?.push(token);
  }
  return items.map((item) => {
    let index = 0;
    while (item[index + 1]?.text === ".") index += 2;
    const column = item[index];
    const isPlain = isIdentifier(column) && item.length <= index + 2 && isIdentifier(item.at(-1));
    return isPlain ? unquoteToken(column).toLowerCase() : undefined;
  });
}
