import { Temporal } from "temporal-polyfill";
import type { TimeUnit } from "../sql/functions";

/** From the shortest to the longest. */
export const calendarUnits = ["day", "week", "month", "quarter", "year"] as const;
export type CalendarUnit = (typeof calendarUnits)[number];

/** From the start of `from` up to, but not including, `until`. Both are ISO dates or date-times in local time. */
export interface TimeRange {
  from?: string;
  until?: string;
}

export type TimePeriod =
  | ({ type: "range" } & TimeRange)
  /** `count` whole units, of which the last is `offset` units from the current one: last month has offset -1. */
  | { type: "calendar"; unit: CalendarUnit; offset: number; count?: number; endsToday?: boolean }
  /** The `count` units that end with today. */
  | { type: "trailing"; unit: CalendarUnit; count: number };

export function addUnits(date: Temporal.PlainDate, count: number, unit: CalendarUnit): Temporal.PlainDate {
  return date.add(unit === "quarter" ? { months: 3 * count } : { [`${unit}s`]: count });
}

/** Weeks start on Monday. */
function getUnitStart(date: Temporal.PlainDate, unit: CalendarUnit): Temporal.PlainDate {
  if (unit === "day") return date;
  if (unit === "week") return date.subtract({ days: date.dayOfWeek - 1 });
  const monthCount = { month: 1, quarter: 3, year: 12 }[unit];
  return date.with({ month: date.month - ((date.month - 1) % monthCount), day: 1 });
}

/** `today` is the user's date, as YYYY-MM-DD. */
export function resolvePeriod(period: TimePeriod, today: string): TimeRange {
  if (period.type === "range") return { from: period.from, until: period.until };
  const date = Temporal.PlainDate.from(today);
  const tomorrow = date.add({ days: 1 });
  const { unit, count = 1 } = period;
  if (period.type === "trailing") return { from: String(addUnits(tomorrow, -count, unit)), until: String(tomorrow) };
  const end = addUnits(getUnitStart(date, unit), period.offset + 1, unit);
  const until = period.endsToday ? addUnits(date, period.offset, unit).add({ days: 1 }) : end;
  return { from: String(addUnits(end, -count, unit)), until: String(until) };
}

/** The label that `truncateTime` gives the period that contains `time`. */
export function getBucketLabel(time: Temporal.PlainDateTime, unit: TimeUnit): string | number {
  const text = time.toString();
  return {
    hour: `${text.slice(0, 10)} ${text.slice(11, 13)}:00`,
    day: text.slice(0, 10),
    week: String(getUnitStart(time.toPlainDate(), "week")),
    month: text.slice(0, 7),
    quarter: `${text.slice(0, 4)}-Q${Math.ceil(time.month / 3)}`,
    year: time.year,
    decade: time.year - (time.year % 10),
  }[unit];
}
