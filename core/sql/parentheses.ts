import type { SqlToken } from "./sql-tokens";

/** Index of the parenthesis that closes the one at `openIndex`. */
export function findClosingParenthesis(tokens: SqlToken[], openIndex: number): number {
  let depth = 0;
  for (let index = openIndex; index < tokens.length; index++) {
    if (tokens[index]?.text === "(") depth++;
    if (tokens[index]?.text === ")" && --depth === 0) return index;
  }
  return tokens.length;
}

/** Indexes of the tokens outside parentheses that satisfy `predicate`. */
export function findTopLevelIndexes(
  tokens: SqlToken[],
  predicate: (token: SqlToken, index: number) => boolean,
): number[] {
  const indexes: number[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as SqlToken;
    if (token.text === "(") index = findClosingParenthesis(tokens, index);
    else if (predicate(token, index)) indexes.push(index);
  }
  return indexes;
}

/** Splits `tokens` at separators outside parentheses. */
export function splitTopLevel(tokens: SqlToken[], isSeparator: (token: SqlToken) => boolean): SqlToken[][] {
  const separatorIndexes = [-1, ...findTopLevelIndexes(tokens, isSeparator)];
  return separatorIndexes.map((separatorIndex, index) => tokens.slice(separatorIndex + 1, separatorIndexes[index + 1]));
}

/** Splits a list at the commas outside parentheses. An empty list has no items. */
export function splitCommas(tokens: SqlToken[] = []): SqlToken[][] {
  return tokens.length === 0 ? [] : splitTopLevel(tokens, ({ text }) => text === ",");
}
