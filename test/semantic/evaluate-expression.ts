import { Temporal } from "temporal-polyfill";
import type { AggregateExpression, Expression, Predicate } from "@/core/semantic/semantic-query";
import { resolvePeriod } from "@/core/semantic/time-period";
import type { TimeUnit } from "@/core/sql/functions";
import type { SqlValue } from "@/core/sql/select-query";

/** Gives the value of a field, an output, an aggregate or a metric. */
export type LeafReader = (leaf: Expression) => SqlValue;

function getLabel(time: Temporal.PlainDateTime, unit: TimeUnit): SqlValue {
  const date = time.toPlainDate();
  if (unit === "hour") return `${date} ${String(time.hour).padStart(2, "0")}:00`;
  if (unit === "day") return String(date);
  if (unit === "week") return String(date.subtract({ days: date.dayOfWeek - 1 }));
  if (unit === "month") return String(date.toPlainYearMonth());
  if (unit === "quarter") return `${date.year}-Q${Math.ceil(date.month / 3)}`;
  return unit === "year" ? date.year : Math.floor(date.year / 10) * 10;
}

/** The label of the period `count` periods before the one that `label` names. */
export function shiftLabel(label: SqlValue, unit: TimeUnit, count: number): SqlValue {
  if (unit === "year" || unit === "decade") return Number(label) - count * (unit === "year" ? 1 : 10);
  const text = String(label).replace(/Q(\d)/, (_, quarter) => String(quarter * 3).padStart(2, "0"));
  const start = Temporal.PlainDateTime.from(text.length === 7 ? `${text}-01` : text);
  return getLabel(start.subtract(unit === "quarter" ? { months: 3 * count } : { [`${unit}s`]: count }), unit);
}

const timeCache = new Map<SqlValue, Temporal.PlainDateTime>();
const parseTime = (value: SqlValue): Temporal.PlainDateTime =>
  timeCache.getOrInsertComputed(value, () => Temporal.PlainDateTime.from(String(value)));
const labelCache = new Map<string, SqlValue>();

export function evaluateExpression(expression: Expression, readLeaf: LeafReader): SqlValue {
  if (expression.type === "literal") return expression.value;
  if (!("args" in expression) || expression.type === "aggregate") return readLeaf(expression);
  const [value = null, other] = expression.args.map((argument) => evaluateExpression(argument, readLeaf));
  if (value === null || other === null) return null;
  const [left, right] = [Number(value), Number(other)];
  switch (expression.type) {
    case "arithmetic":
      return { "+": left + right, "-": left - right, "*": left * right, "/": right ? left / right : null }[
        expression.operator
      ];
    case "bin":
      return Math.floor(left / expression.width) * expression.width;
    case "timeBucket":
      return labelCache.getOrInsertComputed(`${value} ${expression.unit}`, () =>
        getLabel(parseTime(value), expression.unit),
      );
    case "timePart": {
      const { hour, dayOfWeek, day, month } = parseTime(value);
      return { hour, weekday: dayOfWeek, day, month, quarter: Math.ceil(month / 3) }[expression.part];
    }
    default:
      throw new Error(`The evaluator does not support the expression type ${expression.type}.`);
  }
}

export function evaluatePredicate(predicate: Predicate, readLeaf: LeafReader, today: string): boolean {
  if ("operands" in predicate) {
    const results = predicate.operands.map((operand) => evaluatePredicate(operand, readLeaf, today));
    return predicate.type === "or" ? results.includes(true) : !results.includes(predicate.type === "not");
  }
  if (predicate.type === "hasRelated" || predicate.type === "inQuery") {
    throw new Error(`The evaluator does not support the predicate type ${predicate.type}.`);
  }
  const [value = null, other] = predicate.args.map((argument) => evaluateExpression(argument, readLeaf));
  if (predicate.type === "isMissing") return value === null || value === "";
  if (value === null || other === null) return false;
  switch (predicate.type) {
    case "in":
      return predicate.values.some((item) => (typeof item === "boolean" ? Number(item) : item) === value);
    case "compare": {
      const sign = Math.sign(Number(value) - Number(other));
      return predicate.operator.includes({ "-1": "<", 0: "=", 1: ">" }[sign] as string);
    }
    case "matchText": {
      const method = ({ start: "startsWith", end: "endsWith", anywhere: "includes" } as const)[
        predicate.pattern.position
      ];
      return String(value).toLowerCase()[method](predicate.pattern.text.toLowerCase());
    }
    case "inPeriod": {
      const { from, until } = resolvePeriod(predicate.period, today);
      const isBefore = (bound: string): boolean =>
        Temporal.PlainDateTime.compare(parseTime(value), parseTime(bound)) < 0;
      return !(from && isBefore(from)) && (!until || isBefore(until));
    }
  }
}

export function aggregateValues(name: AggregateExpression["name"], allValues: SqlValue[]): SqlValue {
  const values = allValues.filter((value) => value !== null);
  if (name === "count") return values.length;
  if (name === "countDistinct") return new Set(values).size;
  if (values.length === 0) return null;
  const numbers = values.map(Number);
  if (name === "min" || name === "max") return Math[name](...numbers);
  const sum = numbers.reduce((total, number) => total + number);
  return name === "avg" ? sum / numbers.length : sum;
}
