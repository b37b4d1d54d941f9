import { type Dialect, parenthesize } from "../dialect";
import type { TimeTextFormat, TimeUnit } from "../functions";
import { toArrayText } from "./postgres-array";
import { createCastingFunctions, createQuotingFunctions, standardFunctions } from "./standard-functions";
import {
  castWithOperator as cast,
  compileDivisor,
  compileLimitOffset,
  createIdentifierQuoter,
  createLiteralFormatter,
  quoteStandardText as quoteText,
  toLikePattern,
} from "./standard-syntax";
import { compileDurationSeconds, compileIsoText, numberPattern, type TextFunctions } from "./text-parsing";

const reservedWords = `all analyse analyze and any array as asc asymmetric authorization binary both case cast check
  collate collation column concurrently constraint create cross current_catalog current_date current_role current_schema
  current_time current_timestamp current_user default deferrable desc distinct do else end except false fetch for foreign
  freeze from full grant group having ilike in initially inner intersect into is isnull join lateral leading left like
  limit localtime localtimestamp natural not notnull null offset on only or order outer overlaps placing primary references
  returning right select session_user similar some symmetric system_user table tablesample then to trailing true union
  unique user using variadic verbose when where window with`;

const textFunctions: TextFunctions = {
  toText: (value) => cast(value, "text"),
  toInteger: (text) => cast(text, "bigint"),
  concat: (...parts) => `(${parts.join(" || ")})`,
  extract: (text, pattern) => `substring(${text}, '${pattern}')`,
  replaceAll: (text, pattern, replacement) => `regexp_replace(${text}, '${pattern}', '${replacement}', 'g')`,
  splitPart: (text, separator, position) => `split_part(${text}, '${separator}', ${position})`,
};
const { toText, extract } = textFunctions;

// A failed cast is an error, and `pg_input_is_valid` needs PostgreSQL 16, so these patterns admit only valid values.
const leapYear = "(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:0[48]|[2468][048]|[13579][26])00)";
const monthAndDay = "(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)";
const timeOfDay =
  "[T ](?:[01][0-9]|2[0-3])(?::[0-5][0-9]){1,2}(?:[.][0-9]+)?(?:[-+](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?)?";
const isoPattern = `^(?:(?!0000)[0-9]{4}-${monthAndDay}|${leapYear}-02-29)(?:${timeOfDay})?`;

function parseTime(value: string, format: TimeTextFormat): string {
  switch (format) {
    case "iso":
      return cast(value, "timestamp");
    case "isoChecked":
      return cast(extract(toText(value), isoPattern), "timestamp");
    case "isoInstant":
      return parseTime(cast(value, "timestamptz"), "nativeInstant");
    case "isoInstantChecked":
      return parseTime(extract(toText(value), isoPattern), "isoInstant");
    case "nativeInstant":
      return `${parenthesize(value)} AT TIME ZONE 'UTC'`;
    default:
      return parseTime(compileIsoText(value, format, textFunctions), "isoChecked");
  }
}

function truncateTime(time: string, unit: TimeUnit): string {
  return {
    hour: `to_char(${time}, 'YYYY-MM-DD HH24:00')`,
    day: `to_char(${time}, 'YYYY-MM-DD')`,
    week: `to_char(date_trunc('week', ${time}), 'YYYY-MM-DD')`,
    month: `to_char(${time}, 'YYYY-MM')`,
    quarter: `to_char(${time}, 'YYYY-"Q"Q')`,
    year: `extract(year FROM ${time})::int`,
    decade: `extract(decade FROM ${time})::int * 10`,
  }[unit];
}

/** NULL for text that is not JSON of this kind. `IS JSON` needs PostgreSQL 16, so only the delimiters are checked. */
function parseJson(value: string, pattern: string): string {
  return cast(extract(toText(value), `^[[:space:]]*${pattern}[[:space:]]*$`), "json");
}

function compileElements(list: string, separator: string | undefined, alias: string): string {
  // The JSON text of a native array, and any other value's own text. coalesce() types a literal as text.
  const text = `(to_json(coalesce(${list})) #>> '{}')`;
  const elements =
    separator === undefined
      ? `json_array_elements_text(${parseJson(text, "[[].*]")})`
      : `unnest(string_to_array(${list}, ${quoteText(separator)}))`;
  return `${elements} AS ${alias} (value)`;
}

/** A text literal takes its operand's type. A `real` shows its shortest decimal, and `money` has no numeric operator. */
function formatTypedLiteral(value: string | number, type: string): string | undefined {
  if (typeof value === "string") return type.endsWith("[]") ? quoteText(toArrayText(value, type)) : undefined;
  return /^(?:real|float4|money)$/i.test(type) ? `CAST(${quoteText(String(value))} AS ${type})` : undefined;
}

export const postgresDialect: Dialect = {
  name: "postgres",
  quoteIdentifier: createIdentifierQuoter(/^[a-z_][a-z\d_]*$/, reservedWords),
  formatLiteral: createLiteralFormatter(quoteText, "float8"),
  formatTypedLiteral,
  compileElements,
  compilePage: compileLimitOffset,
  nullOrder: "highest",
  supportsNullsClause: true,
  supportsAggregateFilter: true,
  functions: {
    ...standardFunctions,
    ...createQuotingFunctions(quoteText),
    ...createCastingFunctions(toText),
    round: ([value, ...digits]) => `round(${[cast(value, "numeric"), ...digits].join(", ")})`,
    divideSafely: ([dividend, divisor]) => `${cast(dividend, "float8")} / ${compileDivisor(divisor)}`,
    toText: ([value]) => toText(value),
    fromHex: ([digits]) => `decode(${digits}, 'hex')`,
    jsonArray: (args) => `json_build_array(${args.join(", ")})::text`,
    // `any_value` needs PostgreSQL 16, and `min` does not take every type.
    anyValue: ([value]) => `(array_agg(${value}))[1]`,
    toInteger: ([text]) => cast(text, "bigint"),
    toNumber: ([value]) => cast(extract(toText(value), numberPattern), "numeric"),
    matchText: ([value], pattern) => `${toText(value)} ILIKE ${quoteText(toLikePattern(pattern))}`,
    extractJson: ([json], path) =>
      `json_extract_path_text(${parseJson(json, "[{].*}")}, ${path.map(quoteText).join(", ")})`,
    parseTime: ([text], format) => parseTime(text, format),
    parseDuration: ([text]) => `${compileDurationSeconds(text, textFunctions)} / 3600::float8`,
    fromUnixSeconds: ([seconds]) => `to_timestamp(${seconds}) AT TIME ZONE 'UTC'`,
    toTimeZone: ([time], timeZone) => {
      const instant = time.endsWith(" AT TIME ZONE 'UTC'")
        ? time.slice(0, time.lastIndexOf(" AT "))
        : `${parenthesize(time)} AT TIME ZONE 'UTC'`;
      return `${instant} AT TIME ZONE ${quoteText(timeZone)}`;
    },
    truncateTime: ([time], unit) => truncateTime(time, unit),
    extractTimePart: ([time], part) =>
      part === "hour"
        ? `extract(hour FROM ${cast(time, "timestamp")})::int`
        : `extract(${part === "weekday" ? "isodow" : part} FROM ${time})::int`,
    subtractTimes: ([end, start]) =>
      `extract(epoch FROM ${cast(end, "timestamp")} - ${parenthesize(start)})::float8 / 86400`,
    // These give `numeric` for integers, with more digits than a double holds.
    avg: ([value]) => `avg(${cast(value, "float8")})`,
    stddev: ([value]) => `stddev(${cast(value, "float8")})`,
    variance: ([value]) => `variance(${cast(value, "float8")})`,
    median: ([value]) => `percentile_cont(0.5) WITHIN GROUP (ORDER BY ${value})`,
    percentile: ([value, fraction]) => `percentile_cont(${fraction}) WITHIN GROUP (ORDER BY ${value})`,
  },
};
