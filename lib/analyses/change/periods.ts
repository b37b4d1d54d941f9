import { Temporal } from "temporal-polyfill";
import { AskliteError } from "@/core/contract/errors";
import { getBucketLabel } from "@/core/semantic/time-period";
import { readPeriod } from "@/lib/planner/languages/en/periods";
import { tokenize } from "@/lib/planner/languages/en/tokens";
import type { Locale } from "../analysis";
import { type Coverage, getCoveredRange } from "../coverage";

/** The days from `from` up to, but not including, `until`. */
export interface DateRange {
  from: Temporal.PlainDate;
  until: Temporal.PlainDate;
}

export interface ComparedPeriods {
  current: DateRange;
  baseline: DateRange;
  /** How `current` was chosen, if the request did not fix it. */
  defaulted?: "year" | "period";
}

/** As `baseline`, the same period one year earlier. */
export const yearEarlier = "a year earlier";

const { compare } = Temporal.PlainDate;

function parsePeriod(text: string, today: string): DateRange & { hasYear: boolean } {
  const tokens = tokenize(text.replace(/(\d{4})-?(q[1-4])/i, "$2 $1"));
  const { value, length } = readPeriod(tokens, today) ?? {};
  if (!value?.from || !value.until || length !== tokens.length)
    throw new AskliteError(
      "invalid_request",
      `“${text}” is not a period.`,
      "Use a form such as 2025-03, 2025-Q1 or 2025.",
    );
  const [from, until] = [Temporal.PlainDate.from(value.from), Temporal.PlainDate.from(value.until)];
  return { from, until, hasYear: value.relative !== undefined || /\d{4}/.test(text) };
}

function shiftRange({ from, until }: DateRange, duration: Temporal.DurationLike): DateRange {
  return { from: from.subtract(duration), until: until.subtract(duration) };
}

/** The length in months, or 0 if the range is not of whole months. */
export function countMonths({ from, until }: DateRange): number {
  return from.day === 1 && until.day === 1 ? from.until(until, { largestUnit: "month" }).months : 0;
}

function getPrecedingRange(range: DateRange): DateRange {
  const months = countMonths(range);
  return shiftRange(range, months > 0 ? { months } : { days: range.from.until(range.until).days });
}

export function hasRows({ months }: Coverage, { from, until }: DateRange): boolean {
  return months.some(({ first, last }) => last >= String(from) && first < String(until));
}

/** The latest repetition of `range` in an earlier year that passes `isEligible`. */
function findLatestRepetition(range: DateRange, isEligible: (range: DateRange) => boolean): DateRange | undefined {
  return Array.from({ length: 200 }, (_, years) => years)
    .values()
    .map((years) => shiftRange(range, { years }))
    .find(isEligible);
}

/** The latest month (or year, for yearly data) that follows one with rows. A complete one is preferred. */
export function findLatestPeriod(coverage: Coverage, today: string): DateRange | undefined {
  const isYearly = coverage.grain === "year";
  const ranges = coverage.months
    .filter(({ first }) => first <= today)
    .map(({ first }): DateRange => {
      const from = Temporal.PlainDate.from(first).with({ day: 1 });
      return { from, until: from.add({ months: isYearly ? 12 : 1 }) };
    });
  const last = getCoveredRange(coverage)?.last ?? "";
  const isComparable = (range: DateRange): boolean => hasRows(coverage, getPrecedingRange(range));
  const isComplete = ({ until }: DateRange): boolean => String(until.subtract({ days: 1 })) <= last;
  return ranges.findLast((range) => isComplete(range) && isComparable(range)) ?? ranges.at(-1);
}

/** A period with no year is the latest such period that has rows. `baseline` defaults to the preceding period. */
export function resolvePeriods(
  request: { period?: string; baseline?: string },
  coverage: Coverage,
  today: string,
): ComparedPeriods | undefined {
  const parsed = request.period ? parsePeriod(request.period, today) : undefined;
  const latest = parsed && !parsed.hasYear && findLatestRepetition(parsed, (range) => hasRows(coverage, range));
  const current = latest || parsed || findLatestPeriod(coverage, today);
  if (!current) return undefined;
  const defaulted = parsed ? (parsed.hasYear ? undefined : "year") : "period";
  return { current, baseline: resolveBaseline(request.baseline, current, today), defaulted };
}

function resolveBaseline(text: string | undefined, current: DateRange, today: string): DateRange {
  if (!text || /^(the )?(last|previous|prior) (week|month|quarter)$/i.test(text)) return getPrecedingRange(current);
  if (text === yearEarlier || /^(the )?(last|previous|prior) year$/i.test(text))
    return shiftRange(current, { years: 1 });
  const parsed = parsePeriod(text, today);
  return (!parsed.hasYear && findLatestRepetition(parsed, ({ from }) => compare(from, current.from) < 0)) || parsed;
}

export function formatPeriod(range: DateRange, locale: Locale): string {
  const { from, until } = range;
  const months = countMonths(range);
  if (months === 1)
    return locale === "zh"
      ? `${from.year}年${from.month}月`
      : from.toLocaleString("en", { month: "long", year: "numeric" });
  if (months === 3 && from.month % 3 === 1) return String(getBucketLabel(from.toPlainDateTime(), "quarter"));
  if (months === 12 && from.month === 1) return String(from.year);
  return [...new Set([from, until.subtract({ days: 1 })].map(String))].join(locale === "zh" ? " 至 " : " to ");
}
