import { pairs } from "d3-array";
import type { Cell } from "@/core/contract/rows";
import type { ColumnInfo } from "@/core/contract/value-format";
import { dayMs } from "@/core/text/time-units";
import { toNumber } from "@/lib/results/add-rows";
import { parseIsoTime, type ResultTable } from "@/lib/results/column-roles";

type PeriodUnit = NonNullable<ColumnInfo["period"]>["unit"];

const unitLengths = {
  hour: { ms: dayMs / 24 },
  day: { ms: dayMs },
  week: { ms: 7 * dayMs },
  month: { months: 1 },
  quarter: { months: 3 },
  year: { months: 12 },
  decade: { months: 120 },
};

export interface TrendPoint {
  /** The period's start, in epoch milliseconds. */
  time: number;
  label: string;
  value: number | null;
  row: Cell[];
}

interface Trend {
  points: TrendPoint[];
  latest: TrendPoint;
  /** The period just before `latest`. Absent if it has no row. */
  previous?: TrendPoint;
  /** States that one of the two periods is, or may be, partial. */
  caveat?: string;
}

function addPeriods(time: number, unit: PeriodUnit, count: number): number {
  const { ms = 0, months = 0 }: { ms?: number; months?: number } = unitLengths[unit];
  const date = new Date(time + count * ms);
  return date.setUTCMonth(date.getUTCMonth() + count * months);
}

/** The longest unit that all of the labels start and are spaced by. */
function inferUnit(points: TrendPoint[]): PeriodUnit {
  const dates = points.map(({ time }) => new Date(time));
  if (points.some(({ time }) => time % dayMs !== 0)) return "hour";
  if (points.every(({ label }) => /^\d{4}$/.test(label)))
    return points.every(({ label }) => label.endsWith("0")) ? "decade" : "year";
  if (points.every(({ label }) => label.includes("Q"))) return "quarter";
  if (dates.every((date) => date.getUTCDate() === 1)) {
    const isSpacedBy = (months: number): boolean =>
      points.every(({ label }) => label.length > 7) && dates.every((date) => date.getUTCMonth() % months === 0);
    return isSpacedBy(12) ? "year" : isSpacedBy(3) ? "quarter" : "month";
  }
  return pairs(points).every(([a, b]) => (b.time - a.time) % (7 * dayMs) === 0) ? "week" : "day";
}

function describeUnfinishedPeriod({ time, label }: TrendPoint, unit: PeriodUnit, today = ""): string | undefined {
  const todayMs = parseIsoTime(today);
  const includesToday = todayMs < addPeriods(time, unit, 1) && todayMs + dayMs > time;
  return includesToday ? `${label} is not over, so it is a partial ${unit}.` : undefined;
}

function describePartialPeriod(
  latest: TrendPoint,
  previous: TrendPoint | undefined,
  unit: PeriodUnit,
  period: ColumnInfo["period"],
): string | undefined {
  const end = addPeriods(latest.time, unit, 1);
  const { today, from, until, latestDate } = period ?? {};
  const parse = (date = ""): number => parseIsoTime(date);
  const unfinishedCaveat = describeUnfinishedPeriod(latest, unit, today);
  if (unfinishedCaveat) return unfinishedCaveat;
  if (parse(until) < end) return `The filter covers only part of ${latest.label}.`;
  const caveats = [
    previous && parse(from) > previous.time && `The filter covers only part of ${previous.label}.`,
    !(parse(latestDate) + dayMs >= end) &&
      `${latest.label} may be a partial ${unit}${latestDate ? `: the latest date found is ${latestDate}` : ""}.`,
  ];
  return caveats.filter(Boolean).join(" ") || undefined;
}

/** States that the last period in column `x` includes today, since its lower value would otherwise look like a decline. */
export function describeCurrentPeriod(table: ResultTable, x: number): string | undefined {
  const period = table.columnInfo?.[x]?.period;
  const latest = period && buildTrend(table, x, x)?.latest;
  return latest && describeUnfinishedPeriod(latest, period.unit, period.today);
}

/** The series of `column` over the periods in column `x`, which has one row for each. Undefined if no row has a period. */
export function buildTrend(table: ResultTable, x: number, column: number): Trend | undefined {
  const points = table.rows
    .map((row) => {
      const label = String(row[x]);
      return {
        time: parseIsoTime(/^\d{4}$/.test(label) ? `${label}-01` : label),
        label,
        value: toNumber(row[column]),
        row,
      };
    })
    .filter(({ time }) => !Number.isNaN(time))
    .sort((a, b) => a.time - b.time);
  const latest = points.at(-1);
  if (!latest) return undefined;
  const period = table.columnInfo?.[x]?.period;
  const unit = period?.unit ?? inferUnit(points);
  const previous = points.find(({ time }) => time === addPeriods(latest.time, unit, -1));
  return { points, latest, previous, caveat: describePartialPeriod(latest, previous, unit, period) };
}
