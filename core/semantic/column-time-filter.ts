import type { ColumnProfile } from "../contract/schema";
import { combineConditions, createBinary, createCall, createLiteral } from "../sql/expressions";
import { type Period, toIsoDay } from "../sql/period";
import type { ComparisonOperator, SqlExpression } from "../sql/select-query";
import { dayMs } from "../text/time-units";
import { decodeTime } from "./decode-value";

/** The condition for the rows from a time on (`>=`), or before it (`<`). `time` is in epoch milliseconds. */
type BoundTest = (operator: ">=" | "<", time: number) => SqlExpression;

const maxTime = Date.UTC(9999, 11, 31, 23, 59, 59, 999);

/** Milliseconds per unit if `max` is in the range of Unix timestamps: 1000 for seconds, 1 for milliseconds. */
export function inferEpochUnitMs({ max }: Pick<ColumnProfile, "max">): number | undefined {
  if (typeof max !== "number" || max < 1e8 || max >= 1e14) return undefined;
  return max < 1e11 ? 1000 : 1;
}

/** The bounds that `operator` sets with a whole period: `<=` includes its end. */
export function getPeriodBounds(
  operator: ComparisonOperator,
  { start, end }: Period,
): { from?: number; until?: number } {
  if (operator === "<" || operator === "<=") return { until: operator === "<" ? start : end };
  return operator === "=" ? { from: start, until: end } : { from: operator === ">" ? end : start };
}

function testBounds(operator: ComparisonOperator, period: Period, testBound: BoundTest): SqlExpression {
  const { from, until } = getPeriodBounds(operator, period);
  return combineConditions("and", [
    from === undefined ? undefined : testBound(">=", from),
    until === undefined ? undefined : testBound("<", until),
  ]);
}

export function compareEpochTime(
  sql: SqlExpression,
  operator: ComparisonOperator,
  period: Period,
  unitMs: number,
): SqlExpression {
  return testBounds(operator, period, (boundOperator, time) => createBinary(sql, boundOperator, time / unitMs));
}

/** A date is compared with the day as stored, and a time as an instant. */
export function compareIsoTime(
  sql: SqlExpression,
  operator: ComparisonOperator,
  period: Period,
  { nativeType }: ColumnProfile,
): SqlExpression {
  const toTimestamp = (time: number): SqlExpression =>
    createCall(
      nativeType === "instant" ? "instant" : "timestamp",
      [],
      new Date(time)
        .toISOString()
        .replace("T", " ")
        .replace(/(?:\.000)?Z$/, ""),
    );
  return testBounds(operator, period, (boundOperator, time) => {
    if (nativeType) {
      const isText = nativeType === "text" || nativeType === "other";
      // A native column is compared without conversion, so that an index applies.
      const value = isText
        ? decodeTime(sql, { type: "time", formats: ["iso"], hasOtherValues: true, isInstant: period.hasTime })
        : sql;
      if (time > maxTime) return createBinary(value, boundOperator === "<" ? "<=" : ">", toTimestamp(maxTime));
      return createBinary(value, boundOperator, toTimestamp(time));
    }
    // Untyped text is compared as text, so that an index applies. '/' and ':' enclose the digits in ASCII.
    const isFrom = boundOperator === ">=";
    const margin = period.hasTime ? (isFrom ? -2 : 2) * dayMs : 0;
    // Stored times vary in separator and offset, so the text only narrows the range to a few days.
    const distance = period.hasTime && createCall("subtractTimes", [sql, toTimestamp(Math.min(time, maxTime))]);
    return combineConditions("and", [
      createBinary(sql, boundOperator, createLiteral(toIsoDay(time + margin))),
      createBinary(sql, isFrom ? "<" : ">", createLiteral(isFrom ? ":" : "/")),
      distance ? createBinary(distance, boundOperator, 0) : undefined,
    ]);
  });
}
