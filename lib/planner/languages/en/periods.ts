import { Temporal } from "temporal-polyfill";
import { addUnits, type CalendarUnit, resolvePeriod, type TimePeriod } from "@/core/semantic/time-period";
import { joinTokens, type Token } from "../../links/link";
import type { Period } from "../../request";
import { type Parsed, readNumber } from "./numbers";

export const monthNames = "january february march april may june july august september october november december".split(
  " ",
);
const monthName = `(?<month>${monthNames.flatMap((month) => [month, month.slice(0, 3), month.replace("september", "sept")]).join("|")})`;
const yearNumber = String.raw`(?<year>(?:1[5-9]|20)\d\d)`;
const dayNumber = String.raw`(?<day>0?[1-9]|[1-3]\d)(?:st|nd|rd|th)?`;

const calendarForms = [
  `${yearNumber}(?:-(?<month>0[1-9]|1[0-2])(?:-${dayNumber})?)?`,
  `${monthName} (?:${dayNumber} )?(?:, |of )?${yearNumber}`,
  `${dayNumber} (?:of )?${monthName} (?:, )?${yearNumber}`,
  String.raw`${dayNumber}\.(?<month>0?[1-9]|1[0-2])\.${yearNumber}`,
  `q(?<quarter>[1-4])(?: (?:of |- )?${yearNumber})?`,
  `${yearNumber} (?:- )?q(?<quarter>[1-4])`,
  `h(?<half>[12]) (?:of )?${yearNumber}`,
  `${monthName} ${dayNumber}`,
  `${monthName}`,
  String.raw`(?<century>1[5-9]|20)?(?<decade>\d0)s`,
].map((form) => new RegExp(`^(?:${form})$`));
const relativeForm =
  /^(the )?(this|current|last|past|previous|prior|next|coming) (\S+ )?(day|week|month|quarter|year)s?$/;
const toDateForm = /^(?:(week|month|quarter|year) (?:- )?to (?:- )?date|([wmqy])td)$/;
const relativeWords = new Map(Object.entries({ today: "this day", yesterday: "previous day", tomorrow: "next day" }));
const ordinalQuarter = /^(?:the )?(first|second|third|fourth|last|1st|2nd|3rd|4th) (quarter|half)(?= (?:of )?\d)/;
const ordinals: Record<string, number> = { first: 1, second: 2, third: 3, fourth: 4, last: 4 };

/** A quick test of the first word: building dates for every span would be most of the linking time. */
const periodStart = new RegExp(
  `^(?:\\d|[qh]\\d|${monthName}$|the$|this|current|last|past|pr|next|coming|to[dm]|yester|.td$|week|month|quarter|year|first|second|third|fourth)`,
);

type Day = Temporal.PlainDate;
type Days = [from: Day, until: Day];

function createRange(from: Day, unit: CalendarUnit, count = 1): Days {
  return [from, addUnits(from, count, unit)];
}

function parseCalendarRange(text: string, latestDay: string): Days | undefined {
  const normalized = text.replace(ordinalQuarter, (_, ordinal: string, unit: string) => {
    return unit.charAt(0) + Math.min(ordinals[ordinal] ?? Number.parseInt(ordinal, 10), unit === "half" ? 2 : 4);
  });
  const parts = calendarForms.map((form) => form.exec(normalized)?.groups).find(Boolean);
  if (!parts) return undefined;
  const { month: name, quarter, decade, century = Number(decade) < 30 ? "20" : "19" } = parts;
  if (decade) return createRange(new Temporal.PlainDate(Number(century + decade), 1, 1), "year", 10);
  if (parts.half)
    return createRange(new Temporal.PlainDate(Number(parts.year), Number(parts.half) * 6 - 5, 1), "month", 6);
  const month = name
    ? Number(name) || monthNames.findIndex((full) => full.startsWith(name)) + 1
    : Number(quarter ?? 1) * 3 - 2;
  // A month alone is the latest one of that name.
  const latest = Temporal.PlainDate.from(latestDay);
  const year = Number(parts.year ?? latest.year - (month > latest.month ? 1 : 0));
  const day = Number(parts.day ?? 1);
  const from = Temporal.PlainDate.from({ year, month, day });
  return from.day === day
    ? createRange(from, parts.day ? "day" : name ? "month" : quarter ? "quarter" : "year")
    : undefined;
}

/** "Last month" is the calendar's; "the past month" and "the last 3 months" run up to today. */
function parseRelativePeriod(tokens: Token[]): TimePeriod | undefined {
  const text = joinTokens(tokens);
  const [, toDateUnit, initial] = toDateForm.exec(text) ?? [];
  const currentUnit = (["week", "month", "quarter", "year"] as const).find(
    (unit) => unit === toDateUnit || unit[0] === initial,
  );
  if (currentUnit) return { type: "calendar", unit: currentUnit, offset: 0, endsToday: true };
  const [, article, which = "", counted, name] = relativeForm.exec(relativeWords.get(text) ?? text) ?? [];
  const unit = name as CalendarUnit | undefined;
  if (!unit) return undefined;
  const count = counted ? readNumber(tokens.slice(-2))?.value : 1;
  if (!count || count < 1 || count > 1000 || !Number.isInteger(count)) return undefined;
  if (/next|coming/.test(which)) return { type: "calendar", unit, offset: count, count };
  const endsToday = counted || which === "past" || (which === "last" && (article || unit === "day"));
  return endsToday
    ? { type: "trailing", unit, count }
    : { type: "calendar", unit, offset: /this|current/.test(which) ? 0 : -1 };
}

function formatRange([from, until]: Days): string {
  const last = until.subtract({ days: 1 });
  if (from.day === 1 && from.add({ months: 1 }).equals(until))
    return from.toLocaleString("en", { month: "long", year: "numeric" });
  const wholeYears = from.dayOfYear === 1 && until.dayOfYear === 1;
  return [...new Set([from, last].map((day) => String(wholeYears ? day.year : day)))].join(" to ");
}

const yearlessPeriod = new RegExp(`^(?:${monthName}|q[1-4])$`);
const yearOfPeriod = new RegExp(`\\b(?:${monthName}|q[1-4]) (?:${dayNumber} )?(?:, |of )?${yearNumber}\\b`, "g");

/** The last day on which a month or a quarter with no year may start. `lastDay` is the last one with data. */
export function findLatestStart(tokens: Token[], lastDay: string): string {
  const [year, other] = new Set(
    joinTokens(tokens)
      .matchAll(yearOfPeriod)
      .map(({ groups }) => groups?.year),
  );
  // Both quarters of "Q1 vs Q2 2025" are of 2025.
  if (year) return other ? lastDay : `${year}-12-31`;
  const [first, second] = tokens.flatMap(({ folded }, index) => {
    const start = yearlessPeriod.test(folded) && parseCalendarRange(folded, lastDay)?.[0];
    return start ? [{ start, isRangeEnd: /^(to|through|until|-)$/.test(tokens[index - 1]?.folded ?? "") }] : [];
  });
  if (!first || !second || first.start.year === second.start.year) return lastDay;
  // December and January are in consecutive years, but January and February are in the same one.
  const isSameYear = second.isRangeEnd
    ? first.start.month < second.start.month
    : Math.abs(first.start.month - second.start.month) <= 6;
  return isSameYear ? `${Math.min(first.start.year, second.start.year)}-12-31` : lastDay;
}

/** Reads the longest date or period at the start: "1995", "the 90s", "June 21, 2002", "last week". */
export function readPeriod(tokens: Token[], today: string, latestStart = today): Parsed<Period> | undefined {
  if (!periodStart.test(tokens[0]?.folded ?? "")) return undefined;
  for (let length = Math.min(tokens.length, 5); length > 0; length--) {
    const span = tokens.slice(0, length);
    const relative = parseRelativePeriod(span);
    const range = relative && resolvePeriod(relative, today);
    const days = range
      ? ([range.from, range.until].map((day) => Temporal.PlainDate.from(day ?? "")) as Days)
      : parseCalendarRange(joinTokens(span), latestStart);
    if (!days) continue;
    const isYearImplied = (!relative && !/\d{4}|\d0s/.test(joinTokens(span))) || undefined;
    const [from, until] = days.map(String);
    return { length, value: { from, until, label: formatRange(days), relative, isYearImplied } };
  }
  return undefined;
}
