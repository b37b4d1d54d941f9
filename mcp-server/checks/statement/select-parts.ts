import { findClosingParenthesis, findTopLevelIndexes, splitCommas } from "@/core/sql/parentheses";
import { getKeyword, isIdentifier, type SqlToken, tokenizeSql } from "@/core/sql/sql-tokens";
import { type FunctionCall, findCalls, getLowercaseName } from "./tokens";

const clauseKeywords = ["SELECT", "FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT"] as const;
type Clause = (typeof clauseKeywords)[number];

export interface ResultColumn {
  expression: SqlToken[];
  alias?: string;
}

/** A SELECT split into clauses, from which probe queries are built. The engine validates the probes. */
export interface SelectParts {
  /** From the SELECT keyword on. */
  tokens: SqlToken[];
  /**
   * Clause tokens without keywords, except that LIMIT has its keywords and includes OFFSET and FETCH. For a compound
   * SELECT: the first operand's clauses, plus the outer ORDER BY and LIMIT.
   */
  clauses: Partial<Record<Clause, SqlToken[]>>;
  columns: ResultColumn[];
  isDistinct: boolean;
  isCompound: boolean;
}

const aggregateNames =
  /^(?:SUM|TOTAL|AVG|COUNT|COUNT_IF|MIN|MAX|MEDIAN|GROUP_CONCAT|\w+_AGG|STDDEV\w*|VAR\w+|PERCENTILE\w*)$/;

export const isSetOperator = (token: SqlToken): boolean => /^(?:UNION|EXCEPT|INTERSECT)$/.test(getKeyword(token));

export function parseSelect(tokens: SqlToken[]): SelectParts {
  const startsClause = (token: SqlToken, index: number): boolean => {
    const word = getKeyword(token);
    if (word === "FROM") return getKeyword(tokens[index - 1]) !== "DISTINCT";
    if (word === "GROUP" || word === "ORDER") return getKeyword(tokens[index + 1]) === "BY";
    if (word === "OFFSET") return tokens[index + 1]?.kind === "number";
    if (word === "FETCH") return /^(?:FIRST|NEXT)$/.test(getKeyword(tokens[index + 1]));
    return isSetOperator(token) || clauseKeywords.includes(word as Clause);
  };
  const starts = findTopLevelIndexes(tokens, startsClause);
  const clauses: SelectParts["clauses"] = {};
  let isCompound = false;
  for (const [clauseIndex, start] of starts.entries()) {
    const word = getKeyword(tokens[start]);
    if (/^(?:LIMIT|OFFSET|FETCH)$/.test(word)) {
      clauses.LIMIT = tokens.slice(start);
      break;
    }
    isCompound ||= !clauseKeywords.includes(word as Clause);
    if (isCompound && word !== "ORDER") continue;
    const keywordCount = word === "GROUP" || word === "ORDER" ? 2 : 1;
    clauses[word as Clause] = tokens.slice(start + keywordCount, starts[clauseIndex + 1]);
  }
  const list = clauses.SELECT ?? [];
  const isDistinct = getKeyword(list[0]) === "DISTINCT";
  let listStart = isDistinct || getKeyword(list[0]) === "ALL" ? 1 : 0;
  if (isDistinct && getKeyword(list[1]) === "ON") listStart = findClosingParenthesis(list, 2) + 1;
  const columns = splitCommas(list.slice(listStart)).map(parseResultColumn);
  if (clauses.GROUP?.length === 1 && getKeyword(clauses.GROUP[0]) === "ALL") clauses.GROUP = expandGroupByAll(columns);
  return { tokens, clauses, columns, isDistinct, isCompound };
}

/** Returns the ordinals that `GROUP BY ALL` represents: those of the columns with no aggregate or window function. */
function expandGroupByAll(columns: ResultColumn[]): SqlToken[] {
  const ordinals = columns.flatMap(({ expression }, index) => {
    const hasWindow = expression.some((token) => getKeyword(token) === "OVER");
    return hasWindow || hasAggregate(expression) ? [] : index + 1;
  });
  return tokenizeSql(ordinals.join(","));
}

function parseResultColumn(tokens: SqlToken[]): ResultColumn {
  const [previous, last] = [tokens.at(-2), tokens.at(-1)];
  if (!previous || !last) return { expression: tokens };
  if (getKeyword(previous) === "AS") return { expression: tokens.slice(0, -2), alias: getLowercaseName(last) };
  const endsExpression =
    previous.text === ")" ||
    previous.kind === "number" ||
    getKeyword(previous) === "END" ||
    (isIdentifier(previous) && (tokens.length === 2 || tokens.at(-3)?.kind === "symbol"));
  const isBareAlias = isIdentifier(last) && endsExpression && !/^(?:END|NULL)$/.test(getKeyword(last));
  return isBareAlias ? { expression: tokens.slice(0, -1), alias: getLowercaseName(last) } : { expression: tokens };
}

/** Whether the SELECT has one row for each group, or one row in all. */
export function isAggregated({ clauses }: SelectParts): boolean {
  return clauses.GROUP !== undefined || hasAggregate(clauses.SELECT ?? []);
}

function hasAggregate(tokens: SqlToken[]): boolean {
  return listAggregateCalls(tokens).length > 0;
}

export function listAggregateCalls(tokens: SqlToken[]): FunctionCall[] {
  // `min` and `max` with several arguments are scalar functions.
  return findCalls(tokens, aggregateNames).filter(
    (call) => !call.isWindow && !(/^M(?:IN|AX)$/.test(call.name) && splitCommas(call.argument).length > 1),
  );
}

/** The expression that a GROUP BY or ORDER BY `term` represents, if it is an ordinal or an alias. */
export function resolveTerm(term: SqlToken[], { columns }: SelectParts): SqlToken[] {
  const [token] = term.length === 1 ? term : [];
  if (token?.kind === "number") return columns[Number(token.text) - 1]?.expression ?? term;
  return (isIdentifier(token) && columns.find(({ alias }) => alias === getLowercaseName(token))?.expression) || term;
}
