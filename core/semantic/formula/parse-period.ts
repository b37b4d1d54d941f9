import { z } from "zod";
import { parsePeriod, toIsoDay } from "../../sql/period";
import type { ComparisonOperator, SqlValue } from "../../sql/select-query";
import { getPeriodBounds } from "../column-time-filter";
import { createQueryError } from "../model-index";
import type { TimePeriod, TimeRange } from "../time-period";
import { calendarUnits } from "../time-period";

const unit = z.enum(calendarUnits);
const count = z.int().min(1).max(10_000);
const bound = z.union([z.iso.date(), z.iso.datetime({ local: true }), z.null()]);
const calendarArguments = z.tuple([unit, z.int().min(-10_000).max(10_000), count.optional()]);

/** The period that a call after `in` denotes. */
export function parsePeriodCall(name: string, args: SqlValue[]): TimePeriod {
  const trailing = name === "trailing" && z.tuple([unit, count]).safeParse(args).data;
  if (trailing) return { type: "trailing", unit: trailing[0], count: trailing[1] };
  const range = name === "range" && z.tuple([bound, bound]).safeParse(args).data;
  if (range) return { type: "range", from: range[0] ?? undefined, until: range[1] ?? undefined };
  const calendar = (name === "calendar" || name === "to_date") && calendarArguments.safeParse(args).data;
  if (calendar) {
    const [unit, offset, count] = calendar;
    return { type: "calendar", unit, offset, count, endsToday: name === "to_date" || undefined };
  }
  throw createQueryError(
    "`in` needs a list in parentheses or a valid period.",
    "Examples: trailing('day', 30), calendar('month', -1), to_date('year', 0), range('2025-01-01', '2025-07-01').",
  );
}

/** The range that a comparison with a date selects: `<= '2025-03'` includes all of March. */
export function toComparisonRange(operator: ComparisonOperator, value: SqlValue): TimeRange {
  const period = parsePeriod(String(value));
  if (!period) throw createQueryError(`${value} is not a date.`, "Write it as '2025', '2025-03' or '2025-03-31'.");
  const formatBound = (time: number | undefined): string | undefined =>
    time === undefined ? undefined : period.hasTime ? new Date(time).toISOString().slice(0, 19) : toIsoDay(time);
  const { from, until } = getPeriodBounds(operator === "<>" ? "=" : operator, period);
  return { from: formatBound(from), until: formatBound(until) };
}
