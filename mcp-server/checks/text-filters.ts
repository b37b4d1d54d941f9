import { findClosingParenthesis } from "@/core/sql/parentheses";
import { getKeyword, isIdentifier, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import { joinTokens, listOwnIndexes } from "./statement/tokens";

/** A comparison of a column with text, such as `lower(c.city) IN ('oslo', 'bergen')`. */
export interface TextFilter {
  reference: SqlToken[];
  /** Without LIKE's wildcards. */
  texts: string[];
  /** Returns SQL that applies this comparison, without negation, to `operand`. */
  test(operand: string): string;
}

const wrapperFunctions = /^(?:LOWER|UPPER|TRIM)$/;

/** The filters outside subqueries. Each subquery is analysed separately, with its own tables. */
export function findTextFilters(tokens: SqlToken[]): TextFilter[] {
  return listOwnIndexes(tokens).flatMap((index) => parseFilter(tokens, index) ?? []);
}

function parseFilter(tokens: SqlToken[], operatorIndex: number): TextFilter | undefined {
  const operator = tokens[operatorIndex]?.text.toUpperCase() ?? "";
  if (!/^(?:==?|!=|<>|IN|I?LIKE)$/.test(operator)) return undefined;
  const right = parseRightOperand(tokens, operatorIndex + 1);
  const texts = right.filter((token) => token.kind === "string").map(unquoteToken);
  const isConstant = right.every((token) => token.kind !== "name" && !/^(?:SELECT|\.)$/i.test(token.text));
  if (texts.length === 0 || !isConstant) return undefined;

  let end = operatorIndex - (getKeyword(tokens[operatorIndex - 1]) === "NOT" ? 1 : 0);
  const collation = getKeyword(tokens[end - 2]) === "COLLATE" ? joinTokens(tokens.slice(end - 2, end)) : "";
  if (collation) end -= 2;
  let depth = 0;
  while (tokens[end - depth - 1]?.text === ")") depth++;
  end -= depth;
  const start = end - (tokens[end - 2]?.text === "." ? 3 : 1);
  const calls = Array.from({ length: depth }, (_, level) => getKeyword(tokens[start - 2 * (depth - level)]));
  const isConcatenated = tokens[start - 2 * depth - 1]?.text === "||";
  if (!isIdentifier(tokens[end - 1]) || isConcatenated || !calls.every((call) => wrapperFunctions.test(call)))
    return undefined;

  const comparison = `${collation} ${/^\w/.test(operator) ? operator : "="} ${joinTokens(right)}`;
  return {
    reference: tokens.slice(start, end),
    texts: operator.endsWith("LIKE") ? texts.slice(0, 1).map((text) => text.replace(/^%+|%+$/g, "")) : texts,
    test: (operand) => `${calls.map((call) => `${call}(`).join("")}${operand}${")".repeat(depth)} ${comparison}`,
  };
}

/** A string, a list or `lower('…')`, with any COLLATE or ESCAPE after it. */
function parseRightOperand(tokens: SqlToken[], start: number): SqlToken[] {
  const open = wrapperFunctions.test(getKeyword(tokens[start])) ? start + 1 : start;
  const end = (tokens[open]?.text === "(" ? findClosingParenthesis(tokens, open) : start) + 1;
  if (tokens[end]?.text === "||") return [];
  return tokens.slice(start, /^(?:COLLATE|ESCAPE)$/.test(getKeyword(tokens[end])) ? end + 2 : end);
}
