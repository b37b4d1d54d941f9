import { type Dialect, parenthesize } from "../dialect";
import type { TimeTextFormat } from "../functions";
import type { SqlValue } from "../select-query";
import {
  createCastingFunctions,
  createQuotingFunctions,
  createTimeTruncator,
  standardFunctions,
} from "./standard-functions";
import {
  castWithFunction as cast,
  compileDivisor,
  compileLikeEscape,
  compilePercentile,
  createIdentifierQuoter,
  quoteStandardText as quoteText,
  toLikePattern,
} from "./standard-syntax";
import { compileDurationSeconds, compileIsoText, numberPattern, type TextFunctions } from "./text-parsing";

const reservedWords = `all alter and as between by case cast constraint create cross cube current_catalog current_date
  current_path current_role current_schema current_time current_timestamp current_user deallocate delete describe distinct
  drop else end escape except execute exists extract false for from full group grouping having in inner insert intersect
  into is join json_array json_exists json_object json_query json_table json_value left like limit listagg localtime
  localtimestamp natural normalize not null offset on or order outer prepare recursive right rollup select skip table then
  trim true uescape union unnest using values when where with`;

const textFunctions: TextFunctions = {
  toText: (value) => cast(value, "varchar"),
  toInteger: (text) => cast(text, "bigint"),
  concat: (...parts) => `concat(${parts.join(", ")})`,
  extract: (text, pattern) => `regexp_extract(${text}, '${pattern}')`,
  replaceAll: (text, pattern, replacement) => `regexp_replace(${text}, '${pattern}', '${replacement}')`,
  splitPart: (text, separator, position) => `split_part(${text}, '${separator}', ${position})`,
};
const { toText, extract } = textFunctions;

function formatLiteral(value: SqlValue): string {
  if (typeof value === "string") return quoteText(value);
  // An integer literal beyond the range of bigint is an error.
  const isDouble = typeof value === "number" && !(Math.abs(value) < 2 ** 63);
  return isDouble ? `DOUBLE '${value}'` : String(value).toUpperCase();
}

/** Whether a result shows a value of this Trino type as JSON text. */
function isTrinoJsonType(declaredType: string): boolean {
  return /^(?:array|map|row|json)\b/i.test(declaredType);
}

/** Trino compares text with no other type, such as a uuid or a time. A `real` shows its shortest decimal. */
function formatTypedLiteral(value: string | number, type: string): string | undefined {
  const text = quoteText(String(value));
  if (isTrinoJsonType(type)) return `CAST(JSON ${text} AS ${type})`;
  const needsCast = typeof value === "number" ? /^real$/i.test(type) : !/^(?:var)?char\b/i.test(type);
  return needsCast ? `CAST(${text} AS ${type})` : undefined;
}

function parseTime(value: string, format: TimeTextFormat): string {
  // A cast accepts only a space between the date and the time.
  const isoText = `replace(${toText(value)}, 'T', ' ')`;
  switch (format) {
    case "iso":
      return cast(isoText, "timestamp(6)");
    case "isoChecked":
      return `try_cast(${isoText} AS timestamp(6))`;
    case "isoInstant":
      return parseTime(cast(isoText, "timestamp(6) with time zone"), "nativeInstant");
    case "isoInstantChecked":
      return parseTime(`try_cast(${isoText} AS timestamp(6) with time zone)`, "nativeInstant");
    case "nativeInstant":
      return cast(`at_timezone(${value}, 'UTC')`, "timestamp(6)");
    default:
      return `try_cast(${compileIsoText(value, format, textFunctions)} AS timestamp)`;
  }
}

/** `approx_percentile` is not exact. Sorting puts NULL last, beyond every rank that is read. */
function compileExactPercentile(value: string, fraction: string): string {
  const sorted = `array_sort(array_agg(${cast(value, "double")}))`;
  return compilePercentile(value, fraction, (rank) => `element_at(${sorted}, nullif(${cast(rank, "integer")}, 0))`);
}

function compileElements(list: string, separator: string | undefined, alias: string): string {
  const array =
    separator === undefined
      ? `try(${cast(`json_parse(${list})`, "array(varchar)")})`
      : `split(nullif(${list}, ''), ${quoteText(separator)})`;
  return `UNNEST(${array}) AS ${alias} (value)`;
}

export const trinoDialect: Dialect = {
  name: "trino",
  quoteIdentifier: createIdentifierQuoter(/^[a-z_]\w*$/i, reservedWords),
  formatLiteral,
  formatTypedLiteral,
  compileElements,
  compilePage: (limit, offset) =>
    [offset && `OFFSET ${offset}`, limit !== undefined && `LIMIT ${limit}`].filter(Boolean).join(" "),
  nullOrder: "last",
  supportsNullsClause: true,
  // FILTER cannot follow the expressions that emulate `median` and `percentile`.
  supportsAggregateFilter: false,
  functions: {
    ...standardFunctions,
    ...createQuotingFunctions(quoteText),
    ...createCastingFunctions(toText),
    coalesce: (args) => (args.length > 1 ? `coalesce(${args.join(", ")})` : args[0]),
    concat: (args, separator) => `concat_ws(${quoteText(separator)}, ${args.map(toText).join(", ")})`,
    divideSafely: ([dividend, divisor]) => `${cast(dividend, "double")} / ${compileDivisor(divisor)}`,
    fromHex: ([digits]) => `from_hex(${digits})`,
    toInteger: ([text]) => cast(text, "bigint"),
    toNumber: ([value]) => cast(extract(toText(value), numberPattern), "double"),
    matchText: ([value], { text, position }) => {
      const pattern = quoteText(toLikePattern({ text: text.toLowerCase(), position }));
      return `lower(${toText(value)}) LIKE ${pattern}${compileLikeEscape({ text, position })}`;
    },
    extractJson: ([json], path) =>
      `json_extract_scalar(${json}, ${quoteText(`$${path.map((key) => `[${JSON.stringify(key)}]`).join("")}`)})`,
    instant: (_, text) => `TIMESTAMP ${quoteText(`${text} UTC`)}`,
    parseTime: ([text], format) => parseTime(text, format),
    parseDuration: ([text]) => `${compileDurationSeconds(text, textFunctions)} / 3600e0`,
    fromUnixSeconds: ([seconds]) => cast(`from_unixtime(${seconds}, 'UTC')`, "timestamp"),
    toTimeZone: ([time], timeZone) =>
      cast(`at_timezone(with_timezone(${time}, 'UTC'), ${quoteText(timeZone)})`, "timestamp(6)"),
    truncateTime: createTimeTruncator("date_format", (time) => ({
      quarter: `date_format(${time}, '%Y-Q') || ${toText(`quarter(${time})`)}`,
      decade: `year(${time}) / 10 * 10`,
    })),
    extractTimePart: ([time], part) => `${part === "weekday" ? "day_of_week" : part}(${time})`,
    subtractTimes: ([end, start]) =>
      `date_diff('millisecond', ${cast(start, "timestamp")}, ${parenthesize(end)}) / 86400000e0`,
    // The average of decimals is rounded to their scale.
    avg: ([value]) => `avg(${cast(value, "double")})`,
    // On integers it would be computed in single precision.
    corr: ([x, y]) => `corr(${cast(x, "double")}, ${cast(y, "double")})`,
    median: ([value]) => compileExactPercentile(value, "0.5"),
    percentile: ([value, fraction]) => compileExactPercentile(value, fraction),
  },
};
