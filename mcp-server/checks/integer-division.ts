import type { Finding } from "@/core/contract/findings";
import { splitCommas } from "@/core/sql/parentheses";
import { getKeyword, type SqlToken } from "@/core/sql/sql-tokens";
import type { CheckContext } from "./check-context";
import { changesResult } from "./compare-variant";
import type { Select } from "./statement/parse-statement";
import { traceExpression } from "./statement/references";
import { resolveTerm } from "./statement/select-parts";
import { formatExpression, getTermAt, getTermBefore, joinTokens, listOwnIndexes } from "./statement/tokens";

const fractionalWords = /^(?:AVG|TOTAL|JULIANDAY|REAL|FLOAT|DOUBLE|SQRT|STDDEV\w*|VARIANCE)$/;
const maxQuotedDivisions = 3;

/** Reports divisions whose discarded remainders change the result. */
export async function* checkIntegerDivision(context: CheckContext): AsyncGenerator<Finding> {
  if (!context.traits.truncatesDivision) return;
  const divisions = context.selects.flatMap(findSuspectDivisions);
  // `1e0` is a floating-point number where `1.0` would be a decimal with one digit.
  const edits = divisions.map(({ operator }) => ({ first: operator, last: operator, text: "* 1e0 / " }));
  if (!(await changesResult(context, edits))) return;
  const expressions = [...new Set(divisions.map(({ tokens }) => formatExpression(tokens)))].slice(
    0,
    maxQuotedDivisions,
  );
  yield {
    kind: "integer_division",
    message: `${expressions.join(" or ")} divides integers and discards the remainder, which changes the result.`,
    advice: "Unless a whole number is meant, cast the dividend to DOUBLE PRECISION before dividing, and query again.",
  };
}

function findSuspectDivisions(select: Select): { operator: SqlToken; tokens: SqlToken[] }[] {
  const groupTokens = new Set(splitCommas(select.clauses.GROUP).flatMap((term) => resolveTerm(term, select)));
  return Object.values(select.clauses).flatMap((tokens = []) =>
    listOwnIndexes(tokens).flatMap((index) => {
      const operator = tokens[index] as SqlToken;
      if (operator.text !== "/") return [];
      const factors = [getTermBefore(tokens, index)];
      let start = index - (factors[0]?.length ?? 0);
      while (/^[*/]$/.test(tokens[start - 1]?.text ?? "") && start > 1) {
        factors.push(getTermBefore(tokens, start - 1));
        start -= 1 + (factors.at(-1)?.length ?? 0);
      }
      const divisor = getTermAt(tokens, index + 1);
      if ([...factors, divisor].some((term) => isFractional(term, select))) return [];
      const end = index + 1 + divisor.length;
      const division = tokens.slice(start, end);
      const constant = divisor.length === 1 && divisor[0]?.kind === "number" ? divisor[0].text : undefined;
      const isGroupKey = select.clauses.GROUP?.some(({ text }) => text === constant) || groupTokens.has(operator);
      if (constant && (isGroupKey || isBucketing(division, constant, tokens.slice(end), select))) return [];
      return { operator, tokens: division };
    }),
  );
}

/** Whether a term is evidently not an integer. This only avoids probes: the rest are decided by running them. */
function isFractional(term: SqlToken[], select: Select): boolean {
  const { tokens, stored } = traceExpression({ tokens: term, select });
  if (stored) return stored.column.nativeType === "decimal" || /real|floa|doub/i.test(stored.column.type);
  const [first, second] = tokens;
  if (tokens.length === 1) return first?.kind === "number" && /[.e]/i.test(first.text);
  if (getKeyword(first) === "SUM" && tokens.at(-1)?.text === ")") return isFractional(tokens.slice(2, -1), select);
  const functionOrType = getKeyword(first) === "CAST" ? tokens.at(-2) : second?.text === "(" ? first : undefined;
  return fractionalWords.test(getKeyword(functionOrType));
}

/** Idioms that truncate on purpose: `year / 10 * 10`, `(month + 2) / 3`, the middle row `(n + 1) / 2`, and `seconds / 60` beside `seconds % 60`. */
function isBucketing(
  division: SqlToken[],
  constant: string,
  following: SqlToken[],
  { tokens, prefix }: Select,
): boolean {
  const [next, nextOperand] = following.filter(({ text }) => text !== ")");
  if (next?.text === "*" && nextOperand?.text === constant) return true;
  if (constant === "2" && /\brow_number\b/i.test(prefix + joinTokens(tokens))) return true;
  const isQuarter = constant === "3" && /\b(?:strftime|substr|month)/i.test(formatExpression(division));
  return isQuarter || tokens.some(({ text }, index) => text === "%" && tokens[index + 1]?.text === constant);
}
