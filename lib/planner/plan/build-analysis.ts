import type { Expression, Output, Stage } from "@/core/semantic/semantic-query";
import { restrictAggregates } from "@/core/semantic/traverse-query";
import type { TimeUnit } from "@/core/sql/functions";
import { decline } from "../decline";
import { type Change, type Filter, getConditionLabel, type Reference, type Running } from "../request";
import type { Catalog } from "../schema/catalog";
import { buildExpression, buildPredicate, createArithmetic, createPercentage } from "./build-expression";

const unitsPerYear: Partial<Record<TimeUnit, number>> = { year: 1, quarter: 4, month: 12, week: 52 };

export function toOutput(name: string): Expression {
  return { type: "output", name };
}

/** The measure in each of two periods, and its change. */
export function buildPeriodComparison(
  measure: Reference,
  name: string,
  periods: NonNullable<Change["periods"]>,
  catalog: Catalog,
): { measures: Output[]; stages: Stage[] } {
  const measures = periods.map((condition, index) => ({
    name: `${name}_${"relative" in condition.test && condition.test.relative ? ["before", "after"][index] : getConditionLabel(condition).replace(/[^\p{L}\d]+/gu, "_")}`,
    expression: restrictAggregates(buildExpression(measure, catalog), buildPredicate([condition], catalog)),
  }));
  const [earlier, later] = measures.map((output) => toOutput(output.name)) as [Expression, Expression];
  if (measures[0]?.name === measures[1]?.name) decline();
  const difference = createArithmetic(later, "-", earlier);
  const percent = createPercentage(difference, { type: "function", name: "abs", args: [earlier] });
  return {
    measures,
    stages: [
      { type: "derive", name: "change", expression: difference },
      { type: "derive", name: "percent_change", expression: percent },
    ],
  };
}

export function buildChangeStages(
  { unit, showsDifference }: Change,
  measure: string,
  time: string,
  bucket: TimeUnit,
): Stage[] {
  const periodCount =
    !unit || unit === bucket ? 1 : (unitsPerYear[bucket] ?? Number.NaN) / (unitsPerYear[unit] ?? Number.NaN);
  if (!Number.isInteger(periodCount)) decline("unsupported_analysis");
  const percent: Stage = { type: "change", name: "percent_change", measure, time, periodCount, form: "percent" };
  return showsDifference ? [{ ...percent, name: "change", form: "difference" }, percent] : [percent];
}

export function buildRunningStage(
  { aggregate, periodCount, unit }: Running,
  measure: string,
  time: string,
  bucket: TimeUnit,
): Stage {
  if (unit && unit !== bucket) decline("unsupported_analysis");
  const name = `${periodCount ? "moving" : "running"}_${aggregate === "sum" ? "total" : "average"}`;
  return { type: "running", name, measure, time, aggregate, periodCount };
}

/** Whether `filter` selects whole buckets of `time`, so that it can be applied after a stage that reads earlier ones. */
export function selectsWholeBuckets(filter: Filter, time: Reference): boolean {
  const boundPatterns: Partial<Record<TimeUnit, RegExp>> = {
    day: /./,
    month: /-01$/,
    quarter: /-(01|04|07|10)-01$/,
    year: /-01-01$/,
  };
  return filter.every(({ ref, test }) => {
    if (test.type !== "period" || ref.table !== time.table || ref.column !== time.column) return false;
    const endsToday = test.relative && (test.relative.type === "trailing" || "endsToday" in test.relative);
    return (
      (!endsToday || time.unit === "day") &&
      [test.from, test.until].every((day) => !day || boundPatterns[time.unit ?? "year"]?.test(day))
    );
  });
}
