import { formatDate, formatTimeOfDay, parseMonthName } from "@/core/text/local-time";

/** A parsed date in SQLite's format. `03/04/2025` has two interpretations, `25/04/2025` only one. */
export interface ParsedDate {
  dayFirst?: string;
  monthFirst?: string;
  /** The time is not midnight, or has a zone. */
  hasTime: boolean;
  remark?: "zone" | "century";
}

/** February excludes the 29th, which needs a leap-year check. */
const monthLengths = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const timeAtEnd =
  /(?:T|,? +)(\d{1,2}):([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)? ?([ap]m)? ?(Z|(?:UTC|GMT)(?:[-+]\d\d?(?::?\d\d)?)?|[-+]\d\d(?::?\d\d)?)?$/i;
const yearFirst = /^(\d{4})(?:([-/.])(\d{1,2})\2(\d{1,2})|年(\d{1,2})月(\d{1,2})日)$/;
// A two-digit year requires slashes, or dots with zero padding; otherwise version and part numbers would match.
const yearLast = /^(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|(?<=\/|^\d\d\.\d\d\.)\d\d)$/;
const dayThenName =
  /^(?:[a-z]{3,9}, )?(\d{1,2})(?:st|nd|rd|th|\.)?[- ](?:de )?(\p{L}{3,10})\.?,?[- ](?:de )?(\d{4}|\d\d)$/iu;
const nameThenDay = /^(?:[a-z]{3,9}, )?([a-z]{3,9})\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})$/i;

const monthAndYear = /^(\p{L}{3,10})\.?(?:(?:[-/]| ?['’])(\d\d)|[-/ ](\d{4}))$/u;

/** A month such as `Jan-26` or `January 2026`. */
export interface ParsedMonth {
  month: number;
  year: number;
  firstDay: string;
  /** The digits could also be a day of the month. */
  isAmbiguous: boolean;
}

/** Separate from `parseDate`, because months are common as column names and so must not mark a row as data. */
export function parseMonth(text: string): ParsedMonth | undefined {
  const [, name, shortYear, fullYear] = monthAndYear.exec(text) ?? [];
  const month = name ? parseMonthName(name) : 0;
  const firstDay =
    month > 0 && !/^(?!1[89]|2[01])\d{4}/.test(fullYear ?? "") && formatDate(shortYear ?? fullYear ?? "", month, "1");
  if (!firstDay) return undefined;
  const isAmbiguous = Number(shortYear) <= 31 && !/['’]/.test(text);
  return { month, year: Number(firstDay.slice(0, 4)), firstDay, isAmbiguous };
}

/** Whether `text` is a valid ISO date, which needs no conversion. This is a hot path, so it uses no pattern. */
export function isPlainDate(text: string): boolean {
  if (text.length !== 10 || text.charCodeAt(4) !== 45 || text.charCodeAt(7) !== 45) return false;
  const day = parseTwoDigits(text, 8);
  const hasYear = parseTwoDigits(text, 0) >= 0 && parseTwoDigits(text, 2) >= 0;
  return hasYear && day >= 1 && day <= (monthLengths[parseTwoDigits(text, 5)] ?? 0);
}

/** Returns -1 unless there are two digits at `index`. */
function parseTwoDigits(text: string, index: number): number {
  const tens = text.charCodeAt(index) - 48;
  const units = text.charCodeAt(index + 1) - 48;
  return tens >= 0 && tens <= 9 && units >= 0 && units <= 9 ? tens * 10 + units : -1;
}

export function parseDate(text: string): ParsedDate | undefined {
  if (text.length < 6 || text.length > 50) return undefined;
  const time = text.includes(":") ? timeAtEnd.exec(text) : null;
  const datePart = parseDatePart(time ? text.slice(0, time.index) : text);
  if (!datePart?.dayFirst && !datePart?.monthFirst) return undefined;
  if (!time) return datePart;

  const timeOfDay = parseTimeOfDay(time);
  if (!timeOfDay) return undefined;
  const zone = time[6];
  const appendTime = (day?: string): string | undefined =>
    day && (zone ? toUtc(day, timeOfDay, zone) : `${day} ${timeOfDay}`);
  return {
    dayFirst: appendTime(datePart.dayFirst),
    monthFirst: appendTime(datePart.monthFirst),
    hasTime: zone !== undefined || timeOfDay !== "00:00:00",
    remark: zone ? "zone" : datePart.remark,
  };
}

function parseDatePart(text: string): ParsedDate | undefined {
  const iso = yearFirst.exec(text);
  if (iso) return createParsedDate(iso[1], Number(iso[3] ?? iso[5]), iso[4] ?? iso[6]);

  const numeric = yearLast.exec(text);
  if (numeric) {
    const [, first, separator, second, year] = numeric;
    const dayFirstDate = createParsedDate(year, Number(second), first);
    // Dot-separated dates are always day-first.
    const monthFirst = separator === "." ? undefined : createParsedDate(year, Number(first), second).monthFirst;
    return { ...dayFirstDate, monthFirst };
  }

  const named = dayThenName.exec(text);
  if (named) return createParsedDate(named[3], parseMonthName(named[2]), named[1]);
  const monthNameFirst = nameThenDay.exec(text);
  return monthNameFirst
    ? createParsedDate(monthNameFirst[3], parseMonthName(monthNameFirst[1]), monthNameFirst[2])
    : undefined;
}

function createParsedDate(yearText = "", month: number, dayText = ""): ParsedDate {
  const date = formatDate(yearText, month, dayText);
  return { dayFirst: date, monthFirst: date, hasTime: false, remark: yearText.length === 2 ? "century" : undefined };
}

function parseTimeOfDay([, hours, minutes = "", seconds = "00", fraction = "", meridiem]: RegExpExecArray):
  | string
  | undefined {
  const time = formatTimeOfDay(Number(hours), minutes, seconds, meridiem ? meridiem.toLowerCase() === "pm" : undefined);
  return time && Number(fraction) > 0 ? `${time}.${fraction}` : time;
}

/** Converts to UTC, since SQLite compares times as text. */
function toUtc(day: string, timeOfDay: string, zone: string): string {
  const [, sign, hours = 0, minutes = 0] = /([-+])(\d\d?):?(\d\d)?$/.exec(zone) ?? [];
  const offsetMinutes = (Number(hours) * 60 + Number(minutes)) * (sign === "-" ? -1 : 1);
  if (offsetMinutes === 0) return `${day} ${timeOfDay}`;
  const instant = new Date(Date.parse(`${day}T${timeOfDay.slice(0, 8)}Z`) - offsetMinutes * 60_000);
  return instant.toISOString().slice(0, 19).replace("T", " ") + timeOfDay.slice(8);
}
