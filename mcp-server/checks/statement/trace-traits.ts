import {
  getAggregateTraits,
  getArithmeticTraits,
  getLiteralTraits,
  type ValueTraits,
} from "@/core/semantic/value-traits";
import { findClosingParenthesis, findTopLevelIndexes, splitCommas } from "@/core/sql/parentheses";
import { getKeyword, type SqlToken } from "@/core/sql/sql-tokens";
import type { Select } from "./parse-statement";
import { resolveReference, type StoredColumn } from "./references";
import { findCalls, isSubqueryStart } from "./tokens";

const aggregates: Record<string, string> = {
  SUM: "sum",
  TOTAL: "sum",
  COUNT: "count",
  AVG: "avg",
  MIN: "min",
  MAX: "max",
  MEDIAN: "median",
};
/** Bounds the recursion through subqueries, CTEs and views. */
const maxDepth = 40;

/** Derives the traits of a SQL expression from those of the stored columns that it reads. Anything unrecognised has none. */
export function traceTraits(
  tokens: SqlToken[],
  select: Select,
  getStoredTraits: (stored: StoredColumn) => ValueTraits,
  depth = 0,
): ValueTraits {
  const trace = (part: SqlToken[] = [], scope = select): ValueTraits =>
    traceTraits(part, scope, getStoredTraits, depth + 1);
  const [first] = tokens;
  if (!first || depth > maxDepth || isSubqueryStart(tokens, 0)) return {};
  if (tokens.length === 1 && first.kind === "number") return getLiteralTraits(Number(first.text));

  const reference = resolveReference(tokens, select);
  if (reference?.definition) {
    const { tokens: definition, select: scope } = reference.definition;
    return scope.isCompound ? {} : trace(definition, scope);
  }
  if (reference) return reference.stored ? getStoredTraits(reference.stored) : {};

  if (
    findTopLevelIndexes(
      tokens,
      (token) => /^(?:CASE|AND|OR|IS|IN|LIKE|BETWEEN)$/.test(getKeyword(token)) || /^[<>=!|]/.test(token.text),
    ).length > 0
  ) {
    return traceCase(tokens, trace);
  }
  for (const operators of [/^[+-]$/, /^[*/%]$/]) {
    const index = findTopLevelIndexes(tokens, ({ kind, text }) => kind === "symbol" && operators.test(text)).at(-1);
    if (index === 0) return trace(tokens.slice(1));
    if (index)
      return getArithmeticTraits(
        tokens[index]?.text ?? "",
        trace(tokens.slice(0, index)),
        trace(tokens.slice(index + 1)),
      );
  }
  const [castIndex] = findTopLevelIndexes(tokens, ({ text }) => text.startsWith(":"));
  if (castIndex) return trace(tokens.slice(0, castIndex));
  if (first.text === "(")
    return findClosingParenthesis(tokens, 0) === tokens.length - 1 ? trace(tokens.slice(1, -1)) : {};

  const [call] = findCalls(tokens, /./);
  if (call?.tokens[0] !== first) return {};
  const [argument = [], ...otherArguments] = splitCommas(call.argument);
  if (call.name === "CAST")
    return trace(
      argument.slice(
        0,
        argument.findLastIndex((token) => getKeyword(token) === "AS"),
      ),
    );
  if (/^(?:ROUND|COALESCE|IFNULL|NULLIF)$/.test(call.name)) return trace(argument);
  if (/^(?:ABS|LAG|LEAD)$/.test(call.name)) return { unit: trace(argument).unit };
  const name = aggregates[call.name];
  if (!name || otherArguments.length > 0) return {};
  const isDistinct = getKeyword(argument[0]) === "DISTINCT";
  const traits = getAggregateTraits(name, name === "count" ? undefined : trace(argument.slice(Number(isDistinct))));
  return { ...traits, isAdditive: traits.isAdditive && !isDistinct && !call.isWindow };
}

/** A CASE has the unit that its branches share, as in `CASE WHEN paid THEN amount ELSE 0 END`. */
function traceCase(tokens: SqlToken[], trace: (tokens: SqlToken[]) => ValueTraits): ValueTraits {
  const indexes = findTopLevelIndexes(tokens, (token) => /^(?:CASE|WHEN|THEN|ELSE|END)$/.test(getKeyword(token)));
  const keywords = indexes.map((index) => getKeyword(tokens[index]));
  if (indexes[0] !== 0 || indexes.at(-1) !== tokens.length - 1 || keywords.lastIndexOf("CASE") !== 0) return {};
  const branches = indexes
    .flatMap((index, position) =>
      /^(?:THEN|ELSE)$/.test(keywords[position] ?? "") ? [tokens.slice(index + 1, indexes[position + 1])] : [],
    )
    .filter((branch) => branch.length > 1 || !/^(?:0|0\.0|NULL)$/i.test(branch[0]?.text ?? ""))
    .map((branch) => trace(branch));
  return new Set(branches.map(({ unit }) => JSON.stringify(unit))).size === 1 ? { unit: branches[0]?.unit } : {};
}
