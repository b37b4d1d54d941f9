import { type Dialect, parenthesize } from "../dialect";
import type { TimeTextFormat } from "../functions";
import type { SqlValue } from "../select-query";
import { mysqlReservedWords } from "./mysql-reserved-words";
import { compileUtcOffset } from "./mysql-time-zone";
import {
  createCallCompiler,
  createQuotingFunctions,
  createTimeTruncator,
  standardFunctions,
} from "./standard-functions";
import {
  castWithFunction as cast,
  compilePercentile,
  createIdentifierQuoter,
  formatJsonPath,
  toLikePattern,
} from "./standard-syntax";
import { compileDurationSeconds, compileIsoText, numberPattern, type TextFunctions } from "./text-parsing";

const maxRowCount = "18446744073709551615";

/** The connector turns NO_BACKSLASH_ESCAPES off. */
function quoteText(text: string): string {
  return `'${text.replaceAll("\\", "\\\\").replaceAll("'", "''").replaceAll("\0", "\\0")}'`;
}

const textFunctions: TextFunctions = {
  toText: (value) => value,
  toInteger: (text) => cast(text, "SIGNED"),
  concat: (...parts) => `concat(${parts.join(", ")})`,
  // MariaDB returns empty text where there is no match.
  extract: (text, pattern) => `nullif(regexp_substr(${text}, '${pattern}'), '')`,
  replaceAll: (text, pattern, replacement) => `regexp_replace(${text}, '${pattern}', '${replacement}')`,
  splitPart: (text, separator, position) =>
    `substring_index(substring_index(${text}, '${separator}', ${position}), '${separator}', -1)`,
};
const { extract } = textFunctions;

function formatLiteral(value: SqlValue): string {
  if (typeof value === "string") return quoteText(value);
  // MySQL has neither NaN nor infinity.
  if (Number.isNaN(value)) return "NULL";
  return String(value).replace("Infinity", String(Number.MAX_VALUE)).toUpperCase();
}

function parseTime(value: string, format: TimeTextFormat): string {
  switch (format) {
    case "iso":
      return cast(`left(${value}, 19)`, "DATETIME");
    case "isoChecked":
      return cast(
        `regexp_substr(${value}, '^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}(?::[0-9]{2}){1,2})?')`,
        "DATETIME",
      );
    case "isoInstant":
    case "isoInstantChecked": {
      const offset = `time_to_sec(regexp_substr(${value}, '(?:-|(?<=[+]))[0-9]{2}:[0-9]{2}$'))`;
      return `${parseTime(value, format === "isoInstant" ? "iso" : "isoChecked")} - INTERVAL coalesce(${offset}, 0) SECOND`;
    }
    case "nativeInstant":
      // The session's time zone is UTC.
      return value;
    default:
      return cast(compileIsoText(value, format, textFunctions), "DATETIME");
  }
}

/** There is no percentile aggregate. The connector raises an error if the server truncates the sorted list. */
function compileListPercentile(value: string, fraction: string): string {
  const sorted = `group_concat(${value} ORDER BY ${parenthesize(value)} + 0)`;
  return compilePercentile(
    value,
    fraction,
    (rank) => `substring_index(substring_index(${sorted}, ',', ${rank}), ',', -1)`,
  );
}

/** From var(x + y) = var(x) + var(y) + 2 cov(x, y), over the rows in which neither is NULL. */
function compileCorrelation(first: string, second: string): string {
  const [x, y] = [cast(first, "DOUBLE"), cast(second, "DOUBLE")];
  const [xVariance, yVariance] = [`var_pop(${x} + 0 * ${y})`, `var_pop(${y} + 0 * ${x})`];
  return `(var_pop(${x} + ${y}) - ${xVariance} - ${yVariance}) / nullif(2 * sqrt(${xVariance} * ${yVariance}), 0)`;
}

const toValidJson = (text: string): string => `if(json_valid(${text}), ${text}, NULL)`;

function compileElements(list: string, separator: string | undefined, alias: string): string {
  const array =
    separator === undefined
      ? toValidJson(list)
      : `concat('[', replace(json_quote(nullif(${list}, '')), ${quoteText(separator)}, '","'), ']')`;
  return `json_table(${array}, '$[*]' COLUMNS (value VARCHAR(1000) PATH '$')) AS ${alias}`;
}

/** The SQL that MySQL 8.0.17 and MariaDB 10.6 have in common. */
export const mysqlDialect: Dialect = {
  name: "mysql",
  quoteIdentifier: createIdentifierQuoter(/^[a-z]\w*$/i, mysqlReservedWords, "`"),
  formatLiteral,
  // MySQL widens a FLOAT to a double before it compares: the stored 0.1 is 0.10000000149011612.
  formatTypedLiteral: (value, type) =>
    typeof value === "number" && /^float\b/i.test(type) ? formatLiteral(Math.fround(value)) : undefined,
  compileElements,
  compilePage: (limit, offset) => `LIMIT ${limit ?? maxRowCount}${offset ? ` OFFSET ${offset}` : ""}`,
  nullOrder: "lowest",
  lacksValuesTable: true,
  prefersAliases: true,
  supportsNullsClause: false,
  supportsAggregateFilter: false,
  functions: {
    ...standardFunctions,
    ...createQuotingFunctions(quoteText),
    // A double would be rounded half to even.
    round: ([value, ...digits]) => `round(${[cast(value, "DECIMAL(65, 15)"), ...digits].join(", ")})`,
    length: createCallCompiler("char_length"),
    random: createCallCompiler("rand"),
    // Division by zero is NULL. MySQL evaluates the argument of `nullif` twice, which doubles a window's sum.
    divideSafely: ([dividend, divisor]) => `${cast(dividend, "DOUBLE")} / ${parenthesize(divisor)}`,
    toText: ([value]) => cast(value, "CHAR"),
    // CAST takes few of the column types, and a comparison converts text by itself.
    castToType: ([value]) => value,
    anyValue: ([value]) => `min(${value})`,
    toInteger: ([text]) => cast(text, "SIGNED"),
    toNumber: ([value]) => cast(extract(value, numberPattern), "DOUBLE"),
    matchText: ([value], { text, position }) =>
      `lower(${value}) LIKE ${quoteText(toLikePattern({ text: text.toLowerCase(), position }))}`,
    extractJson: ([json], path) =>
      `nullif(json_unquote(json_extract(${toValidJson(json)}, ${quoteText(formatJsonPath(path))})), 'null')`,
    timestamp: (_, text) => `${text.includes(" ") ? "TIMESTAMP" : "DATE"} ${quoteText(text)}`,
    // The session's time zone is UTC.
    instant: (_, text) => `TIMESTAMP ${quoteText(text)}`,
    parseTime: ([text], format) => parseTime(text, format),
    parseDuration: ([text]) => `${compileDurationSeconds(text, textFunctions)} / 3600e0`,
    // `from_unixtime` is NULL before 1970.
    fromUnixSeconds: ([seconds]) => `TIMESTAMP '1970-01-01 00:00:00' + INTERVAL floor(${seconds}) SECOND`,
    toTimeZone: ([time], timeZone) => `${parenthesize(time)} + INTERVAL ${compileUtcOffset(time, timeZone)} MINUTE`,
    truncateTime: createTimeTruncator("date_format", (time) => ({
      week: `date_format(${parenthesize(time)} - INTERVAL weekday(${time}) DAY, '%Y-%m-%d')`,
      quarter: `concat(year(${time}), '-Q', quarter(${time}))`,
      decade: `year(${time}) DIV 10 * 10`,
    })),
    extractTimePart: ([time], part) => (part === "weekday" ? `weekday(${time}) + 1` : `${part}(${time})`),
    subtractTimes: ([end, start]) => `timestampdiff(SECOND, ${start}, ${end}) / 86400e0`,
    // On exact numbers these keep only four more decimals than their argument has.
    avg: ([value]) => `avg(${cast(value, "DOUBLE")})`,
    stddev: ([value]) => `stddev_samp(${cast(value, "DOUBLE")})`,
    variance: ([value]) => `var_samp(${cast(value, "DOUBLE")})`,
    median: ([value]) => compileListPercentile(value, "0.5"),
    percentile: ([value, fraction]) => compileListPercentile(value, fraction),
    corr: ([first, second]) => compileCorrelation(first, second),
  },
};
