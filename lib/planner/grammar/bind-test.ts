import { decline } from "../decline";
import type { Comparison, Period, Reference, Test } from "../request";
import { createPresenceCondition, isSameReference } from "../request";
import type { Catalog } from "../schema/catalog";
import type { CatalogColumn } from "../schema/catalog-table";
import { getConversion } from "../schema/convert-units";
import { convertDuration, getDurationUnit } from "../schema/durations";
import { canStorePeriod, canStoreYears } from "../schema/time-columns";
import { createFilter, isBelowDay, secondsPerUnit, type Term, type TermOf } from "../terms";

export const maxYearRange = 30;

export function createPresenceFilter(ref: Reference): Term {
  return createFilter(createPresenceCondition(ref));
}

export function createComparison(
  comparison: Comparison,
  { value, unit, measureUnit }: TermOf<"number">,
  mayBeYear?: boolean,
): TermOf<"test"> {
  return { kind: "test", test: { type: "compare", comparison, value }, unit, measureUnit, mayBeYear };
}

export function createPeriodTest({ ref }: TermOf<"period">, period: Period): Term[] {
  return [{ kind: "test", test: { type: "period", ...period }, ref }];
}

export function openPeriod(comparison: Comparison, { from, until, label, relative, isYearImplied }: Period): Period {
  const periods = {
    "=": { from, until, label, relative },
    "<": { until: from, label: `before ${label}` },
    "<=": { until, label: `up to ${label}` },
    ">": { from: until, label: `after ${label}` },
    ">=": { from, label: `since ${label}` },
  };
  return { ...periods[comparison], isYearImplied };
}

export function isNumeric({ type }: Test): boolean {
  return type === "compare" || type === "between" || type === "against";
}

/** Whether a test makes sense of a column. Numbers never compare with text, nor periods with anything but dates. */
function isTestApplicable(ref: Reference, { test, ref: own, mayBeYear }: TermOf<"test">, catalog: Catalog): boolean {
  if (own) return test.type === "is" && isSameReference(own, ref);
  if (ref.aggregate) return mayBeYear ? false : test.type === "compare" || test.type === "between";
  const column = catalog.getColumn(ref);
  if (test.type === "period") return canStorePeriod(column, test);
  // "Older than 30" and "above 3000" do not compare a year with the number.
  if (
    column.isTime &&
    !ref.part &&
    test.type === "compare" &&
    (test.value > 2200 || (ref.guessed && test.value < 1000))
  )
    return false;
  if (isNumeric(test))
    return (column.isNumber || ref.part !== undefined) && !ref.unit && (!mayBeYear || canStoreYears(column));
  if (test.type === "is") return column.field?.valueType === "boolean";
  return test.type === "missing" || (column.kind === "text" && !column.secret);
}

/** The factor that converts a typed number to the column's unit: "over 20%" is 0.2 in a column of fractions. */
function getUnitFactor(ref: Reference, { test, unit: typedUnit }: TermOf<"test">, catalog: Catalog): number {
  const { unit, max } = ref.column === undefined ? ({} as Partial<CatalogColumn>) : catalog.getColumn(ref);
  const magnitude = Math.abs(test.type === "compare" ? test.value : test.type === "between" ? test.high : 0);
  const isFraction = unit?.type === "percent" ? unit.scale === 1 : typedUnit === "percent" && Number(max) <= 1;
  if (isFraction && (typedUnit === "percent" || magnitude > 1)) return 0.01;
  if (typedUnit === undefined || typedUnit === "percent") return 1;
  const storedUnit = ref.column === undefined ? undefined : getDurationUnit(catalog.getColumn(ref));
  if (storedUnit) return secondsPerUnit[typedUnit] / secondsPerUnit[storedUnit];
  // A duration with no stated unit is most often in minutes or days.
  const isDuration = /duration|length|time|delay|wait|period|term/i.test(ref.column ?? "");
  return isDuration && (typedUnit === "minute" || typedUnit === "day") ? 1 : decline();
}

function scaleTest(test: Test, factor: number): Test {
  const scale = (value: number): number => (factor === 1 ? value : Number((value * factor).toPrecision(12)));
  if (test.type === "compare") return { ...test, value: scale(test.value) };
  return test.type === "between" ? { ...test, low: scale(test.low), high: scale(test.high) } : test;
}

/** A period tests a date and not its bucket. An interval takes a unit below a day, so that no answer states 0.0208 days. */
function getTestedReference(ref: Reference, { test, unit }: TermOf<"test">, catalog: Catalog): Reference {
  if (test.type === "period") return { ...ref, unit: undefined };
  const isConverted = ref.formula?.operator === "days" && !ref.aggregate && isBelowDay(unit);
  return (isConverted && convertDuration(ref, unit, catalog)) || ref;
}

export function bindTest(target: Reference, test: TermOf<"test">, catalog: Catalog, not?: Term): Term[] | false {
  const ref = getTestedReference(target, test, catalog);
  if (!isTestApplicable(ref, test, catalog)) return false;
  const conversion = test.measureUnit && getConversion(ref, test.measureUnit, catalog);
  const factor = conversion?.factor ?? getUnitFactor(ref, test, catalog);
  const condition = { ref, test: scaleTest(test.test, factor), negated: not && true, conversion };
  return [{ kind: "filter", filter: [condition], isCompared: test.isCompared }];
}
