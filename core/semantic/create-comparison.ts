import { createBinary, createCall } from "../sql/expressions";
import type { SqlExpression } from "../sql/select-query";

const secondsPerDay = 86_400;

function readNumber(sql: SqlExpression): number | undefined {
  return sql.type === "literal" && typeof sql.value === "number" ? sql.value : undefined;
}

/** Compares two values. A fraction of a day is inexact, so a time difference is compared with one in seconds. */
export function createComparison(
  left: SqlExpression,
  operator: Parameters<typeof createBinary>[1],
  right: SqlExpression,
): SqlExpression {
  const [days, unitsPerDay = 0] =
    left.type === "binary" && left.operator === "*" ? [left.left, readNumber(left.right)] : [left, 1];
  const bound = readNumber(right);
  const isDifference = days.type === "call" && days.name === "subtractTimes";
  if (!isDifference || bound === undefined || unitsPerDay <= 0 || (unitsPerDay === 1 && Number.isInteger(bound)))
    return createBinary(left, operator, right);
  const seconds = createCall("round", [createBinary(days, "*", secondsPerDay), 3]);
  return createBinary(seconds, operator, Number(((bound * secondsPerDay) / unitsPerDay).toFixed(3)));
}
