import { Temporal } from "temporal-polyfill";
import { formatFormula } from "@/core/semantic/formula/format-formula";
import { resolvePeriod, type TimeRange } from "@/core/semantic/time-period";
import { nullLabel } from "@/lib/results/format-cell";
import { getActiveFilters, getColumnName, parseFilters, shiftDate } from "./board-filters";

export function describeRange({ from, until }: TimeRange): string {
  const lastDay = until?.length === 10 ? shiftDate(until, -1) : until;
  if (from && lastDay) return from === lastDay ? from : `${from} to ${lastDay}`;
  return from ? `${from} onwards` : `up to ${lastDay}`;
}

export function describeValue(value: string | null): string {
  return value ?? nullLabel;
}

/** Gives a relative period by its dates, since a snapshot or a printed page is read on later days. */
export function describeFilters({ search = "", timeZone }: { search?: string; timeZone?: string }): string {
  const { period, dimensions, conditions } = getActiveFilters(parseFilters(search));
  const today = Temporal.Now.plainDateISO(timeZone).toString();
  return [
    ...(period ? [`Period: ${describeRange(resolvePeriod(period, today))}`] : []),
    ...dimensions.map(({ key, values }) => `${getColumnName(key)}: ${values.map(describeValue).join(", ")}`),
    ...conditions.map((condition) => formatFormula(condition)),
  ].join(" · ");
}
