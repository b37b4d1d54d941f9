import { type Dialect, parenthesize } from "../dialect";
import type { TextPattern, TimePart, TimeTextFormat, TimeUnit } from "../functions";
import { quoteText } from "../quote";
import { quoteIdentifierIfNeeded } from "../quote-if-needed";
import type { SqlValue } from "../select-query";
import { compileJsonLookup } from "./sqlite-lookup";
import { createCallCompiler, createQuotingFunctions, standardFunctions } from "./standard-functions";
import { compileLikeEscape, formatJsonPath, toLikePattern } from "./standard-syntax";

function formatLiteral(value: SqlValue): string {
  if (typeof value === "string") return quoteText(value);
  // SQLite has no NaN, and reads an overflowing literal as infinity.
  if (value === null || Number.isNaN(value)) return "NULL";
  return String(Number(value)).replace("Infinity", "1e999");
}

/** LIKE ignores case for ASCII only, so other letters use GLOB with a character class of both cases. */
function matchText(value: string, pattern: TextPattern): string {
  const { text, position } = pattern;
  // A pattern ends at a NUL character, and its remainder would match too much.
  if (text.includes("\0")) return `instr(${value}, ${quoteText(text)}) ${position === "start" ? "= 1" : "> 0"}`;
  if (!/(?!\p{ASCII})\p{Cased}/u.test(text)) {
    return `${parenthesize(value)} LIKE ${quoteText(toLikePattern(pattern))}${compileLikeEscape(pattern)}`;
  }
  const classes = text.replace(/[\p{Cased}*?[]/gu, (letter) => {
    const cases = [letter, letter.toLowerCase(), letter.toUpperCase()].filter((form) => form.length === letter.length);
    return `[${[...new Set(cases)].join("")}]`;
  });
  const glob = `${position === "start" ? "" : "*"}${classes}${position === "end" ? "" : "*"}`;
  return `${parenthesize(value)} GLOB ${quoteText(glob)}`;
}

/** SQLite truncates a quotient of integers, so one operand has to be real. */
function divideAsReal(dividend: string, divisor: string): string {
  if (/^\d+$/.test(divisor)) return `${parenthesize(dividend)} / ${divisor}.0`;
  const [, factor, operand = ""] = /^(\d+) \* (.+)$/s.exec(dividend) ?? [];
  const product =
    factor && parenthesize(operand) === operand ? `${factor}.0 * ${operand}` : `1.0 * ${parenthesize(dividend)}`;
  return `${product} / ${parenthesize(divisor)}`;
}

function parseTime(text: string, format: TimeTextFormat): string {
  switch (format) {
    case "iso":
      return text;
    case "isoChecked":
      return `iif(${parenthesize(text)} GLOB '????-??-??*', ${text}, NULL)`;
    case "isoInstant":
    case "nativeInstant":
      return `datetime(${text})`;
    case "isoInstantChecked":
      return `datetime(${parseTime(text, "isoChecked")})`;
    case "compact":
      return `date(substr(${text}, 1, 4) || '-' || substr(${text}, 5, 2) || '-' || substr(${text}, 7, 2))`;
    default:
      return `parse_time(${text}, '${format}')`;
  }
}

// Timestamps are ISO text. `substr` keeps the stored local time, where the date functions would apply a UTC offset.

/** The first `length` characters of stored text. A computed timestamp has no UTC offset to cut off. */
function removeOffset(time: string, length: number): string {
  return /^(?:date|datetime|at_time_zone)\(/.test(time) ? time : `substr(${time}, 1, ${length})`;
}

function extractTimePart(time: string, part: TimePart): string {
  const month = `CAST(substr(${time}, 6, 2) AS INTEGER)`;
  return {
    hour: `CAST(substr(${time}, 12, 2) AS INTEGER)`,
    weekday: `CAST(strftime('%u', ${removeOffset(time, 10)}) AS INTEGER)`,
    day: `CAST(substr(${time}, 9, 2) AS INTEGER)`,
    month,
    quarter: `(${month} + 2) / 3`,
  }[part];
}

function truncateTime(time: string, unit: TimeUnit): string {
  const year = `CAST(substr(${time}, 1, 4) AS INTEGER)`;
  return {
    hour: `strftime('%Y-%m-%d %H:00', ${removeOffset(time, 16)})`,
    day: `substr(${time}, 1, 10)`,
    week: `date(${removeOffset(time, 10)}, '-6 days', 'weekday 1')`,
    month: `substr(${time}, 1, 7)`,
    quarter: `substr(${time}, 1, 4) || '-Q' || ((substr(${time}, 6, 2) + 2) / 3)`,
    year,
    decade: `${year} / 10 * 10`,
  }[unit];
}

function compileElements(list: string, separator: string | undefined, alias: string): string {
  const array =
    separator === undefined
      ? `iif(json_valid(${list}), ${list}, NULL)`
      : `iif(${parenthesize(list)} <> '', '[' || replace(json_quote(${list}), ${quoteText(separator)}, '","') || ']', NULL)`;
  return `json_each(${array}) AS ${alias}`;
}

/** `parse_time`, `parse_duration`, `at_time_zone`, `stddev`, `variance` and `corr` are registered by the SQLite connector. */
export const sqliteDialect: Dialect = {
  name: "sqlite",
  quoteIdentifier: quoteIdentifierIfNeeded,
  formatLiteral,
  compileElements,
  compileLookup: compileJsonLookup,
  compilePage: (limit = -1, offset) => `LIMIT ${limit}${offset ? ` OFFSET ${offset}` : ""}`,
  nullOrder: "lowest",
  supportsNullsClause: true,
  supportsAggregateFilter: true,
  functions: {
    ...standardFunctions,
    ...createQuotingFunctions(quoteText),
    divideSafely: ([dividend, divisor]) => divideAsReal(dividend, divisor),
    // The CAST gives the comparison numeric affinity, so it holds only if the whole text is a number.
    toNumber: ([value]) => `iif(CAST(${value} AS NUMERIC) = ${parenthesize(value)}, CAST(${value} AS NUMERIC), NULL)`,
    toText: ([value]) => `iif(typeof(${value}) = 'blob', NULL, CAST(${value} AS TEXT))`,
    nullIfText: ([value]) => `iif(typeof(${value}) = 'text', NULL, ${value})`,
    jsonArray: (args) =>
      `json_array(${args.map((value) => `iif(typeof(${value}) = 'blob', hex(${value}), ${value})`).join(", ")})`,
    anyValue: ([value]) => value,
    matchText: ([value], pattern) => matchText(value, pattern),
    extractJson: ([json], path) =>
      `iif(json_valid(${json}), ${parenthesize(json)} ->> ${quoteText(formatJsonPath(path))}, NULL)`,
    timestamp: (_, text) => quoteText(text),
    instant: (_, text) => quoteText(text),
    parseTime: ([text], format) => parseTime(text, format),
    parseDuration: createCallCompiler("parse_duration"),
    fromUnixSeconds: ([seconds]) => `datetime(${seconds}, 'unixepoch')`,
    toTimeZone: ([time], timeZone) => `at_time_zone(${time}, ${quoteText(timeZone)})`,
    truncateTime: ([time], unit) => truncateTime(time, unit),
    extractTimePart: ([time], part) => extractTimePart(time, part),
    subtractTimes: ([end, start]) => `julianday(${end}) - julianday(${start})`,
    percentile: createCallCompiler("percentile_cont"),
  },
};
