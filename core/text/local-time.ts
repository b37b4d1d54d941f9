/** The field order of a date whose text does not show it. */
export type DateOrder = "DMY" | "MDY" | "YMD";

const monthNames = [
  "january february march april may june july august september october november december",
  "januar februar märz april mai juni juli august september oktober november dezember",
  "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
  "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
].flatMap((language) => language.split(" "));
/** As in Excel, a two-digit year below this is in the 2000s. */
const centuryPivot = 30;

const timeAtEnd =
  /(?:T|[\s,]+(?:at )?|(?<=[日号일]))(上午|下午|午前|午後)?\s*(\d{1,2})(?:[:时時点](\d\d)(?:[:分](\d\d)(?:[.,]\d+)?秒?|分)?|(?=\s*[ap]\.?m))\s*(?:([ap])\.?m\.?)?\s*(?:Z|(?:UTC|GMT)?(?:[-+]\d\d?(?::?\d\d)?)?)$/i;
const weekdayAtStart = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const separator = String.raw`(?:st|nd|rd|th)?(?:\s+(?:de|of)\s+|[\s\-/.,_年月년월]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d))`;
const field = String.raw`(\d{1,4}|[a-zà-ÿ]{3,10})`;
const threeFields = new RegExp(`^${field}${separator}${field}${separator}${field}[.日号일]?$`, "i");
const compactFields = {
  DMY: /^(\d\d)(\d\d)(\d{4})$/,
  MDY: /^(\d\d)(\d\d)(\d{4})$/,
  YMD: /^(\d{4})(\d\d)(\d\d)$/,
};

/**
 * Parses a date in a local format into `YYYY-MM-DD`, or `YYYY-MM-DD HH:MM:SS` if it has a time; a UTC offset is
 * ignored. A leading four-digit year, 年 or a month name overrides `order`. Undefined if it is not a valid date.
 */
export function parseLocalTime(text: string, order: DateOrder): string | undefined {
  if (text.length > 60) return undefined;
  const trimmed = text.trim().replace(weekdayAtStart, "");
  const time = /[:时時点]|m\.?$/i.test(trimmed) ? timeAtEnd.exec(trimmed) : null;
  const date = parseLocalDate(time ? trimmed.slice(0, time.index) : trimmed, order);
  if (!date || !time) return date;
  const [, period, hours = "", minutes = "00", seconds = "00", meridiem] = time;
  const isAfternoon = period ? /下午|午後/.test(period) : meridiem ? /p/i.test(meridiem) : undefined;
  const timeOfDay = formatTimeOfDay(Number(hours), minutes, seconds, isAfternoon);
  return timeOfDay && `${date} ${timeOfDay}`;
}

function parseLocalDate(text: string, order: DateOrder): string | undefined {
  const match = threeFields.exec(text) ?? compactFields[order].exec(text);
  if (!match) return undefined;
  const [, first = "", second = "", third = ""] = match;
  const isName = (value: string): boolean => Number.isNaN(Number(value));
  const toMonth = (value: string): number => (isName(value) ? parseMonthName(value) : Number(value));
  if (isName(first)) return formatDate(third, toMonth(first), second);
  if (first.length === 4 || /[年년]/.test(text) || (order === "YMD" && third.length <= 2)) {
    return formatDate(first, toMonth(second), third);
  }
  if (order === "DMY" || isName(second)) return formatDate(third, toMonth(second), first);
  return order === "MDY" ? formatDate(third, toMonth(first), second) : undefined;
}

/** The number of a month from its name or a prefix of it, in English, German, French or Spanish; 0 if there is none. */
export function parseMonthName(name = ""): number {
  const prefix = name.toLowerCase();
  return (monthNames.findIndex((month) => month.startsWith(prefix)) % 12) + 1;
}

/** `YYYY-MM-DD`, or undefined if there is no such day. `yearText` has two or four digits. */
export function formatDate(yearText: string, month: number, dayText: string): string | undefined {
  if (!/^(?:\d\d){1,2}$/.test(yearText)) return undefined;
  const year = yearText.length === 2 ? (Number(yearText) < centuryPivot ? "20" : "19") + yearText : yearText;
  const day = Number(dayText);
  // The calendar repeats every 400 years, and `Date.UTC` maps years below 100 to the 1900s.
  const getDaysInMonth = (): number => new Date(Date.UTC(Number(year) + 400, month, 0)).getUTCDate();
  const isValid = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= getDaysInMonth());
  return isValid ? `${year}-${padTwoDigits(month)}-${padTwoDigits(day)}` : undefined;
}

/** `HH:MM:SS`, or undefined if there is no such time. `isAfternoon` is undefined on a 24-hour clock. */
export function formatTimeOfDay(
  hours: number,
  minutes: string,
  seconds: string,
  isAfternoon?: boolean,
): string | undefined {
  if (hours > (isAfternoon === undefined ? 23 : 12) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hour = isAfternoon === undefined ? hours : (hours % 12) + (isAfternoon ? 12 : 0);
  return `${padTwoDigits(hour)}:${minutes}:${seconds}`;
}

/** The hours in text of the form H:MM or H:MM:SS. */
export function parseDuration(text: string): number | undefined {
  const [, sign, hours, minutes, seconds = 0] =
    /^(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/.exec(text.trim()) ?? [];
  if (hours === undefined) return undefined;
  return ((sign ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))) / 3600;
}

function padTwoDigits(value: number): string {
  return value < 10 ? `0${value}` : String(value);
}
