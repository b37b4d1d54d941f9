import type { Finding } from "@/core/contract/findings";
import type { ColumnProfile } from "@/core/contract/schema";
import { quoteText } from "@/core/sql/quote";
import { getKeyword, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import type { CheckContext } from "./check-context";
import { changesResult } from "./compare-variant";
import type { Select } from "./statement/parse-statement";
import { listReferences, type ScopedExpression, traceExpression } from "./statement/references";
import {
  formatExpression,
  getTermAt,
  getTermBefore,
  joinTokens,
  listOwnIndexes,
  type TokenEdit,
} from "./statement/tokens";

/** A comparison of a timestamp with a date, which represents the first instant of that day. */
interface DateBound {
  operand: SqlToken[];
  date: string;
  /** Makes the comparison treat the date as the whole day. */
  edit: TokenEdit;
}

/** Reports `<= '1997-12-31'`, and the like, on timestamps, where treating the date as a whole day changes the result. */
export async function* checkDateBounds(context: CheckContext): AsyncGenerator<Finding> {
  for (const select of context.selects) {
    for (const { operand, date, edit } of findDateBounds(select, context.traits.hasDynamicTypes)) {
      if (!(await changesResult(context, [edit]))) continue;
      const name = formatExpression(operand);
      const nextDay = new Date(Date.parse(date) + 86_400_000).toISOString().slice(0, 10);
      yield {
        kind: "date_bound",
        message: `${name} has times of day, and '${date}' means only the start of that day, so the comparison misplaces rows from that day.`,
        advice: `The day ends before '${nextDay}'. Write ${name} < '${nextDay}' to include it, or >= '${nextDay}' for later days, and query again.`,
      };
    }
    for (const operand of context.traits.hasDynamicTypes ? findOtherDayComparisons(select) : []) {
      const edit = {
        first: operand[0] as SqlToken,
        last: operand.at(-1) as SqlToken,
        text: `substr(${joinTokens(operand)}, 1, 10)`,
      };
      if (!(await changesResult(context, [edit]))) continue;
      const name = formatExpression(operand);
      yield {
        kind: "date_bound",
        message: `${name} has times of day, and is compared with a date, which means only the start of that day.`,
        advice: `Compare date(${name}) in its place, and query again.`,
      };
    }
  }
}

/** The timestamps in `t <= date(…)`, `t BETWEEN … AND date(…)`, `t = date(…)`, `t IN (dates)` and `'1997-12-31' >= t`. */
function findOtherDayComparisons(select: Select): SqlToken[][] {
  const operands = Object.values(select.clauses).flatMap((tokens = []) =>
    listOwnIndexes(tokens).map((index) => {
      const [token, next] = [tokens[index], tokens[index + 1]];
      if (getKeyword(token) === "IN") return isDateLiteral(tokens[index + 2]) ? getTermBefore(tokens, index) : [];
      if (isDateLiteral(token)) return /^>?=$/.test(next?.text ?? "") ? getTermAt(tokens, index + 2) : [];
      const isDate = getKeyword(token) === "CURRENT_DATE" || (getKeyword(token) === "DATE" && next?.text === "(");
      const end = index + getTermAt(tokens, index).length;
      if (!isDate || /^[-+|]/.test(tokens[end]?.text ?? "")) return [];
      // `t > date('now', '-7 days')` is a window with no exact start.
      const operatorIndex = tokens[index - 1]?.text !== ">" ? findOperator(tokens, index) : undefined;
      return operatorIndex === undefined ? [] : getTermBefore(tokens, operatorIndex);
    }),
  );
  return operands.filter((operand) => hasTimeOfDay(operand, select));
}

function isDateLiteral(token: SqlToken | undefined): boolean {
  if (token?.kind !== "string") return false;
  const text = unquoteToken(token);
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
}

/** The number of tokens at the start of `tokens` whose text, in upper case and without spaces, matches `pattern`. */
function countMatchingTokens(tokens: SqlToken[], pattern: RegExp): number {
  const texts = tokens.map(({ text }) => text.toUpperCase());
  return texts.findLastIndex((_, index) => pattern.test(texts.slice(0, index + 1).join(""))) + 1;
}

const timeType = String.raw`(?:DATE|(?:DATETIME|TIMESTAMP(?:TZ)?)(?:\(\d\))?(?:WITH(?:OUT)?TIMEZONE)?)`;
const typedDatePattern = new RegExp(
  String.raw`^(?:${timeType}'[^']*'|'[^']*'::${timeType}|CAST\('[^']*'AS${timeType}\)|DATE\('[^']*'\))$`,
);
const maxTypedDateTokens = 12;

/** The first and last token index of the literal at `index` with its type: `DATE '…'`, `'…'::date` or a CAST. */
function findTypedDate(tokens: SqlToken[], index: number): [number, number] | undefined {
  for (let start = Math.max(0, index - 4); start <= index; start++) {
    const end = start + countMatchingTokens(tokens.slice(start, start + maxTypedDateTokens), typedDatePattern) - 1;
    if (end >= index) return [start, end];
  }
  return undefined;
}

/** The term before `end`, with any `AT TIME ZONE` clauses and `::` casts that follow it. */
function getOperandBefore(tokens: SqlToken[], end: number): SqlToken[] {
  const start = end - getTermBefore(tokens, end).length;
  const hasZone =
    tokens
      .slice(Math.max(0, start - 3), start)
      .map(getKeyword)
      .join(" ") === "AT TIME ZONE";
  let operatorIndex = hasZone ? start - 3 : start;
  while (tokens[operatorIndex - 1]?.text === ":") operatorIndex--;
  const inner = operatorIndex < start ? getOperandBefore(tokens, operatorIndex) : [];
  return [...inner, ...tokens.slice(operatorIndex, end)];
}

function findDateBounds(select: Select, isText: boolean): DateBound[] {
  return Object.values(select.clauses).flatMap((tokens = []) =>
    listOwnIndexes(tokens).flatMap((index) => {
      if (!isDateLiteral(tokens[index])) return [];
      const date = unquoteToken(tokens[index] as SqlToken);
      const typedRange = isText ? undefined : findTypedDate(tokens, index);
      const [start, end] = typedRange ?? [index, index];
      const operatorIndex = findOperator(tokens, start);
      const operand = operatorIndex === undefined ? [] : getOperandBefore(tokens, operatorIndex);
      const hasTimes = hasTimeOfDay(operand, select) || (!isText && convertsTimestamp({ tokens: operand, select }));
      if (!hasTimes || /^[-+|:]/.test(tokens[end + 1]?.text ?? "")) return [];

      const formatTime = (time: string): string => (typedRange ? "TIMESTAMP " : "") + quoteText(date + time);
      // As text, "T" sorts after a space, so it is a bound for both separators.
      const dayEnd = formatTime(`${isText ? "T" : " "}23:59:59.999999`);
      const isEquality = tokens[start - 1]?.text === "=";
      const first = tokens[isEquality ? start - 1 : start] as SqlToken;
      const text = isEquality ? `BETWEEN ${formatTime(isText ? "" : " 00:00:00")} AND ${dayEnd}` : dayEnd;
      return { operand, date, edit: { first, last: tokens[end] as SqlToken, text } };
    }),
  );
}

/** Whether the expression is computed from a timestamp column, as by `AT TIME ZONE`, and is not truncated to a date. */
function convertsTimestamp(expression: ScopedExpression): boolean {
  const { tokens, select } = traceExpression(expression);
  if (/::date$|\bAS date\)$|^(?:date|date_trunc|to_char|date_format)\(/i.test(joinTokens(tokens))) return false;
  return listReferences(tokens, select).some(({ stored, definition }) =>
    stored ? mayHoldTimes(stored.column) : definition && !definition.select.isCompound && convertsTimestamp(definition),
  );
}

/** The index of the operator for which the literal at `start` is an inclusive upper or exclusive lower bound. */
function findOperator(tokens: SqlToken[], start: number): number | undefined {
  if (/^(?:<=|>|=)$/.test(tokens[start - 1]?.text ?? "")) return start - 1;
  if (getKeyword(tokens[start - 1]) !== "AND") return undefined;
  const index = tokens.findLastIndex((token, at) => at < start - 1 && /^(?:AND|BETWEEN)$/.test(getKeyword(token)));
  if (getKeyword(tokens[index]) !== "BETWEEN") return undefined;
  return getKeyword(tokens[index - 1]) === "NOT" ? index - 1 : index;
}

function hasTimeOfDay(operand: SqlToken[], select: Select): boolean {
  const { tokens, stored } = traceExpression({ tokens: operand, select });
  return stored ? mayHoldTimes(stored.column) : getKeyword(tokens[0]) === "DATETIME";
}

function mayHoldTimes({ kind, nativeType, meanLength, samples, min, max }: ColumnProfile): boolean {
  if (kind !== "date" || nativeType === "date") return false;
  const dateLength = "1997-12-31".length;
  return meanLength !== dateLength || [...samples, min, max].some((value) => String(value).length > dateLength);
}
