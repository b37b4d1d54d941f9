import { type Dialect, parenthesize } from "../dialect";
import type { TimeTextFormat } from "../functions";
import {
  createCallCompiler,
  createCastingFunctions,
  createQuotingFunctions,
  createTimeTruncator,
  standardFunctions,
} from "./standard-functions";
import {
  castWithOperator as cast,
  compileDivisor,
  compileLikeEscape,
  compileLimitOffset,
  createIdentifierQuoter,
  createLiteralFormatter,
  formatJsonPath,
  toLikePattern,
} from "./standard-syntax";

/** Every entry of `duckdb_keywords()` outside the category `unreserved`. */
const reservedWords = `all analyse analyze and anti any array as asc asof asymmetric at authorization between bigint binary bit boolean both
  by case cast char character check coalesce collate collation column columns concurrently constraint create cross dec
  decimal default deferrable desc describe distinct do else end except exists extract false fetch float for foreign
  freeze from full generated glob group grouping grouping_id having ilike in initially inner inout int integer intersect
  interval into is isnull join lambda lateral leading left like limit map national natural nchar none not notnull null
  nullif numeric offset on only or order out outer overlaps overlay pivot pivot_longer pivot_wider placing position
  positional precision primary qualify real references returning right row select semi setof show similar smallint some
  struct substring summarize symmetric table tablesample then time timestamp to trailing treat trim true try_cast tuple
  union unique unpack unpivot using values varchar variadic verbose when where window with`;

function quoteText(text: string): string {
  return text.includes("\0")
    ? `(${text.split("\0").map(quoteText).join(" || chr(0) || ")})`
    : `'${text.replaceAll("'", "''")}'`;
}

const toText = (value: string): string => (value.endsWith("::VARCHAR") ? value : cast(value, "VARCHAR"));

/** The session's time zone is UTC, so a zoned timestamp cast to TIMESTAMP is in UTC. */
function parseTime(value: string, format: TimeTextFormat): string {
  if (format === "iso" || format === "isoChecked") return `TRY_CAST(${value} AS TIMESTAMP)`;
  if (format === "nativeInstant") return cast(value, "TIMESTAMP");
  if (format === "compact") return `try_strptime(${toText(value)}, '%Y%m%d')`;
  if (format.startsWith("isoInstant")) return `TRY_CAST(${value} AS TIMESTAMPTZ)::TIMESTAMP`;
  return `TRY_CAST(parse_time(${toText(value)}, '${format}') AS TIMESTAMP)`;
}

/** A list or a struct is read as JSON too, like the text in which results show it. */
const parseJson = (value: string): string => `TRY_CAST(${value} AS JSON)`;

function compileElements(list: string, separator: string | undefined, alias: string): string {
  const elements =
    separator === undefined
      ? `json_extract_string(${parseJson(list)}, '$[*]')`
      : `string_split(nullif(${toText(list)}, ''), ${quoteText(separator)})`;
  return `unnest(${elements}) AS ${alias} (value)`;
}

/** `parse_time` and `parse_duration` are registered by the DuckDB connector. */
export const duckdbDialect: Dialect = {
  name: "duckdb",
  quoteIdentifier: createIdentifierQuoter(/^(?!xml)[a-z_]\w*$/i, reservedWords),
  formatLiteral: createLiteralFormatter(quoteText, "DOUBLE"),
  compileElements,
  compilePage: compileLimitOffset,
  nullOrder: "last",
  supportsNullsClause: true,
  supportsAggregateFilter: true,
  functions: {
    ...standardFunctions,
    ...createQuotingFunctions(quoteText),
    ...createCastingFunctions(toText),
    divideSafely: ([dividend, divisor]) => `${parenthesize(dividend)} / ${compileDivisor(divisor)}`,
    toInteger: ([text]) => cast(text, "BIGINT"),
    // A plain cast also accepts "nan", "inf" and "1_000".
    toNumber: ([value]) => `TRY_CAST(regexp_extract(${toText(value)}, '^[-+.0-9eE ]+$') AS DOUBLE)`,
    matchText: ([value], pattern) =>
      `${toText(value)} ILIKE ${quoteText(toLikePattern(pattern))}${compileLikeEscape(pattern)}`,
    extractJson: ([json], path) => `json_extract_string(${parseJson(json)}, ${quoteText(formatJsonPath(path))})`,
    parseTime: ([text], format) => parseTime(text, format),
    parseDuration: ([text]) => `parse_duration(${toText(text)})`,
    fromUnixSeconds: ([seconds]) => `to_timestamp(${seconds})::TIMESTAMP`,
    toTimeZone: ([time], timeZone) => `timezone(${quoteText(timeZone)}, ${cast(time, "TIMESTAMPTZ")})`,
    truncateTime: createTimeTruncator("strftime", (time) => ({
      quarter: `strftime(${time}, '%Y-Q') || quarter(${time})`,
      decade: `decade(${time}) * 10`,
    })),
    extractTimePart: ([time], part) => `${part === "weekday" ? "isodow" : part}(${time})`,
    subtractTimes: ([end, start]) => `(epoch(${end}) - epoch(${start})) / 86400`,
    // For a DECIMAL, these would round the interpolated value to the column's scale.
    median: ([value]) => `median(${cast(value, "DOUBLE")})`,
    percentile: ([value, fraction]) => `quantile_cont(${cast(value, "DOUBLE")}, ${fraction})`,
    stddev: createCallCompiler("stddev_samp"),
    variance: createCallCompiler("var_samp"),
  },
};
