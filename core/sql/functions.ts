export const timeUnits = ["hour", "day", "week", "month", "quarter", "year", "decade"] as const;
export const timeParts = ["hour", "weekday", "day", "month", "quarter"] as const;

export type TimeUnit = (typeof timeUnits)[number];
export type TimePart = (typeof timeParts)[number];

/**
 * `iso` is ISO 8601 text read as local time; `isoChecked` also gives NULL for other text; `isoInstant` applies the
 * text's UTC offset, `isoInstantChecked` does both, and `nativeInstant` converts the engine's zoned timestamp to UTC.
 * `compact` is YYYYMMDD, as text or as a number. The rest give the field order of local date text.
 */
export type TimeTextFormat =
  "iso" | "isoChecked" | "isoInstant" | "isoInstantChecked" | "nativeInstant" | "compact" | "DMY" | "MDY" | "YMD";

export interface TextPattern {
  text: string;
  position: "anywhere" | "start" | "end";
}

/** The scalar functions of a `SelectQuery`, each with its compile-time option. Every dialect gives the same results. */
export interface FunctionOptions {
  abs: undefined;
  round: undefined;
  floor: undefined;
  coalesce: undefined;
  nullif: undefined;
  lower: undefined;
  trim: undefined;
  length: undefined;
  replace: undefined;
  /** (text, start from 1, length) */
  substring: undefined;
  random: undefined;
  /** Joins the arguments that are not NULL with this separator. */
  concat: string;
  /** Floating-point division; NULL when the divisor is 0. */
  divideSafely: undefined;
  /** Parses text that is known to hold an integer. */
  toInteger: undefined;
  /** A number, or text that holds only a number, as a number. Any other value is NULL. */
  toNumber: undefined;
  toText: undefined;
  /** NULL for a text value. Only an engine that does not enforce types has text among numbers. */
  nullIfText: undefined;
  /** Casts to a type that the engine's catalog names. */
  castToType: string;
  /** Binary data, from its hexadecimal digits. */
  fromHex: undefined;
  /** The text of a JSON array of the arguments. */
  jsonArray: undefined;
  /** In a grouped query, the argument's value in any one row of the group. */
  anyValue: undefined;
  /** A literal, case-insensitive match. */
  matchText: TextPattern;
  /** The scalar at this path of JSON text. NULL for invalid JSON. */
  extractJson: string[];
  /** A local timestamp, from `YYYY-MM-DD` or `YYYY-MM-DD HH:MM:SS`. Takes no arguments. */
  timestamp: string;
  /** The engine's zoned timestamp, from `YYYY-MM-DD HH:MM:SS` in UTC. Takes no arguments. */
  instant: string;
  parseTime: TimeTextFormat;
  /** The hours in text of the form H:MM or H:MM:SS. */
  parseDuration: undefined;
  /** A timestamp in UTC. */
  fromUnixSeconds: undefined;
  /** Converts a timestamp in UTC to local time in this IANA time zone. */
  toTimeZone: string;
  /** The label of a period: `2025-03-31 09:00`, `2025-03-31` (also a week's Monday), `2025-03`, `2025-Q1` or 2025. */
  truncateTime: TimeUnit;
  /** An integer. Weekdays run from 1 (Monday) to 7. */
  extractTimePart: TimePart;
  /** The days from the second timestamp to the first, with a fraction. */
  subtractTimes: undefined;
}

export type FunctionName = keyof FunctionOptions;

/** `percentile` takes (value, fraction). `stddev` and `variance` are of a sample. */
export const aggregateNames = [
  "count",
  "countDistinct",
  "sum",
  "avg",
  "min",
  "max",
  "median",
  "percentile",
  "stddev",
  "variance",
  "corr",
] as const;

export type AggregateName = (typeof aggregateNames)[number];
export type WindowFunctionName = "rank" | "dense_rank" | "row_number" | "count" | "sum" | "avg" | "min" | "max";
