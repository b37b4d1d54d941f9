import { findClosingParenthesis } from "@/core/sql/parentheses";
import { getKeyword, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import { truncateText } from "@/core/text/format-text";

/** Replaces the tokens from `first` to `last`. */
export interface TokenEdit {
  first: SqlToken;
  last: SqlToken;
  text: string;
}

/** Adjacent tokens stay adjacent, since other dialects have operators, such as `::`, that are several tokens here. */
export function joinTokens(tokens: SqlToken[] = [], edits: TokenEdit[] = []): string {
  const parts: string[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as SqlToken;
    const edit = edits.find(({ first }) => first === token);
    const separator = index === 0 || (!edit && tokens[index - 1]?.end === token.start) ? "" : " ";
    parts.push(separator, edit?.text ?? token.text);
    if (edit) index = tokens.indexOf(edit.last, index);
  }
  return parts.join("");
}

/** An expression as a message quotes it. */
export const formatExpression = (tokens: SqlToken[]): string => truncateText(joinTokens(tokens), 100);
export const getLowercaseName = (token: SqlToken): string => unquoteToken(token).toLowerCase();

export function isSubqueryStart(tokens: SqlToken[], index: number): boolean {
  return tokens[index]?.text === "(" && /^(?:SELECT|WITH)$/.test(getKeyword(tokens[index + 1]));
}

/** The indexes of the tokens that are outside subqueries. */
export function listOwnIndexes(tokens: SqlToken[]): number[] {
  const indexes: number[] = [];
  for (let index = 0; index < tokens.length; index++) {
    if (isSubqueryStart(tokens, index)) index = findClosingParenthesis(tokens, index);
    else indexes.push(index);
  }
  return indexes;
}

export interface FunctionCall {
  /** In upper case. */
  name: string;
  /** The tokens between the parentheses. */
  argument: SqlToken[];
  tokens: SqlToken[];
  /** The condition of its FILTER clause. Empty if it has none. */
  filter: SqlToken[];
  isWindow: boolean;
}

/** The calls outside subqueries whose names match `pattern`. */
export function findCalls(tokens: SqlToken[], pattern: RegExp): FunctionCall[] {
  return listOwnIndexes(tokens).flatMap((index) => {
    const name = getKeyword(tokens[index]);
    if (tokens[index + 1]?.text !== "(" || !pattern.test(name)) return [];
    const close = findClosingParenthesis(tokens, index + 1);
    const end = getKeyword(tokens[close + 1]) === "FILTER" ? findClosingParenthesis(tokens, close + 2) : close;
    const isWindow = getKeyword(tokens[end + 1]) === "OVER";
    const [argument, filter] = [tokens.slice(index + 2, close), tokens.slice(close + 4, end)];
    return { name, argument, tokens: tokens.slice(index, close + 1), filter, isWindow };
  });
}

const operatorKeywords = /^(?:SELECT|DISTINCT|ON|AND|OR|NOT|CASE|WHEN|THEN|ELSE|BETWEEN|IN|IS|BY|LIKE)$/;
const isFunctionName = (token?: SqlToken): boolean =>
  token?.kind === "word" && !operatorKeywords.test(getKeyword(token));

/** The term that ends just before `end`: a column, a literal, a call or a parenthesized expression. */
export function getTermBefore(tokens: SqlToken[], end: number): SqlToken[] {
  let start = end - 1;
  if (tokens[start]?.text === ")") {
    for (let depth = 1; depth > 0 && start > 0;) {
      const text = tokens[--start]?.text;
      depth += Number(text === ")") - Number(text === "(");
    }
    if (isFunctionName(tokens[start - 1])) start--;
    if (/^(?:FILTER|OVER)$/.test(getKeyword(tokens[start]))) start -= getTermBefore(tokens, start).length;
  }
  while (tokens[start - 1]?.text === ".") start -= 2;
  return tokens.slice(Math.max(0, start), end);
}

/** The term that starts at `start`. */
export function getTermAt(tokens: SqlToken[], start: number): SqlToken[] {
  let end = start;
  while (tokens[end + 1]?.text === ".") end += 2;
  if (isFunctionName(tokens[end]) && tokens[end + 1]?.text === "(") end++;
  if (tokens[end]?.text === "(") end = findClosingParenthesis(tokens, end);
  return tokens.slice(start, end + 1);
}
