import { Temporal } from "temporal-polyfill";
import { addUnits, type CalendarUnit, calendarUnits } from "@/core/semantic/time-period";
import { decline } from "../decline";
import type { Filter, Period } from "../request";

/** The unit that `period` lasts exactly one of. */
export function getPeriodUnit({ from, until }: Period): CalendarUnit | undefined {
  return calendarUnits.find((unit) => from && until === String(addUnits(Temporal.PlainDate.from(from), 1, unit)));
}

function addYears(period: Period, yearCount: number): Period {
  const shiftDay = (day?: string): string | undefined =>
    day && String(Temporal.PlainDate.from(day).add({ years: yearCount }));
  const from = shiftDay(period.from);
  // The day after 28 February depends on the year.
  const isDay = from !== undefined && getPeriodUnit(period) === "day";
  if (isDay && from.slice(4) !== period.from?.slice(4)) decline();
  return {
    from,
    until: isDay ? String(Temporal.PlainDate.from(from).add({ days: 1 })) : shiftDay(period.until),
    label: period.label.replace(/\d{4}/g, (year) => String(Number(year) + yearCount)),
    isYearImplied: period.isYearImplied,
  };
}

/** The range from `first` to `last`, or undefined if it is empty. "November to February" crosses the end of a year. */
export function joinPeriods(first: Period, last: Period): Period | undefined {
  const candidates: [Period, Period][] = [[first, last]];
  if (first.isYearImplied) candidates.push([addYears(first, -1), last]);
  else if (last.isYearImplied) candidates.push([first, addYears(last, 1)]);
  const [start, end] = candidates.find(([{ from }, { until }]) => String(from) < String(until)) ?? [];
  const isYearImplied = first.isYearImplied && last.isYearImplied;
  return start && end && { from: start.from, until: end.until, label: `${start.label} to ${end.label}`, isYearImplied };
}

function listPeriods(filters: Filter[]): Period[] {
  return filters.flat().flatMap(({ test, negated }) => (test.type === "period" && !negated ? test : []));
}

function getFirstYear({ label }: Period): number {
  return Number(/\d{4}/.exec(label)?.[0]);
}

/** The years that a question named by `period`. "Last year" names one, and "last month" none. */
function listNamedYears(period: Period): number[] {
  const { from, until, relative, isYearImplied } = period;
  if (!from || !until || isYearImplied || (relative && getPeriodUnit(period) !== "year")) return [];
  const firstYear = Temporal.PlainDate.from(from).year;
  const lastYear = Temporal.PlainDate.from(until).subtract({ days: 1 }).year;
  return Array.from({ length: lastYear - firstYear + 1 }, (_, index) => firstYear + index);
}

/** The year of `period` in a follow-up to `previousPeriods`. After December 2025, "January" may be of 2025 or 2026. */
function chooseYear(period: Period, previousPeriods: Period[]): number | undefined {
  const namingPeriods = previousPeriods.filter((previous) => listNamedYears(previous).length > 0);
  const adjacentYears = namingPeriods.flatMap((previous) => {
    if (getPeriodUnit(previous) === "year") return [];
    const isNewYear = (...days: (string | undefined)[]): boolean => days.every((day) => day?.endsWith("-01-01"));
    if (isNewYear(previous.until, period.from)) return Number(previous.until?.slice(0, 4));
    return isNewYear(previous.from, period.until) ? Number(previous.from?.slice(0, 4)) - 1 : [];
  });
  const years = [...new Set([...namingPeriods.flatMap(listNamedYears), ...adjacentYears])].sort();
  return years.length > 1 ? decline("ambiguous_year", { names: years.map(String) }) : years[0];
}

/**
 * Completes the periods of a follow-up's `filters` from `previousFilters`. After August 2025, "September" keeps the year,
 * and "2024" keeps the month.
 */
export function inheritPeriod(filters: Filter[], previousFilters: Filter[]): Filter[] {
  const previousPeriods = listPeriods(previousFilters);
  const periods = filters.flat().flatMap(({ test }) => (test.type === "period" ? test : []));
  const [first] = periods;
  const [previous, otherPrevious] = previousPeriods;
  if (!first || !previous) return filters;
  const mapPeriods = (transform: (period: Period) => Period): Filter[] =>
    filters.map(
      (filter) =>
        filter.map(({ test, ...condition }) => ({
          ...condition,
          test: test.type === "period" ? { type: "period", ...transform(test), isYearImplied: undefined } : test,
        })) as Filter,
    );
  if (periods.every(({ isYearImplied }) => isYearImplied)) {
    const year = chooseYear(first, previousPeriods);
    return year === undefined ? filters : mapPeriods((period) => addYears(period, year - getFirstYear(first)));
  }
  const namesOnlyYears = periods.every(({ label, relative }) => /^\d{4}$/.test(label) && !relative);
  const isPartOfYear = !otherPrevious && !previous.relative && /month|quarter|day/.test(getPeriodUnit(previous) ?? "");
  // "Only 2025" after August 2025 would otherwise repeat the question.
  const changesYear = periods.some((period) => getFirstYear(period) !== getFirstYear(previous));
  return namesOnlyYears && isPartOfYear && changesYear && listPeriods(filters).length === periods.length
    ? mapPeriods((period) => addYears(previous, getFirstYear(period) - getFirstYear(previous)))
    : filters;
}
