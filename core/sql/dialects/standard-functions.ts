import type { FunctionCompilers } from "../dialect";
import type { TimeUnit } from "../functions";

export function createCallCompiler(name: string): (args: string[]) => string {
  return (args) => `${name}(${args.join(", ")})`;
}

/** The functions that most engines spell alike. */
export const standardFunctions = {
  abs: createCallCompiler("abs"),
  round: createCallCompiler("round"),
  floor: createCallCompiler("floor"),
  coalesce: createCallCompiler("coalesce"),
  nullif: createCallCompiler("nullif"),
  lower: createCallCompiler("lower"),
  trim: createCallCompiler("trim"),
  length: createCallCompiler("length"),
  replace: createCallCompiler("replace"),
  substring: createCallCompiler("substr"),
  random: createCallCompiler("random"),
  toInteger: ([text]) => `CAST(${text} AS INTEGER)`,
  toText: ([value]) => `CAST(${value} AS VARCHAR)`,
  nullIfText: ([value]) => value,
  castToType: ([value], type) => `CAST(${value} AS ${type})`,
  fromHex: createCallCompiler("unhex"),
  jsonArray: createCallCompiler("json_array"),
  anyValue: createCallCompiler("any_value"),
  count: ([value = "*"]) => `count(${value})`,
  countDistinct: ([value]) => `count(DISTINCT ${value})`,
  sum: createCallCompiler("sum"),
  avg: createCallCompiler("avg"),
  min: createCallCompiler("min"),
  max: createCallCompiler("max"),
  median: createCallCompiler("median"),
  stddev: createCallCompiler("stddev"),
  variance: createCallCompiler("variance"),
  corr: createCallCompiler("corr"),
} satisfies Partial<FunctionCompilers>;

/** `truncateTime` from `formatFunction`, which takes a time and a `%Y-%m-%d` pattern. `getLabels` gives the other units. */
export function createTimeTruncator(
  formatFunction: string,
  getLabels: (time: string) => Record<"quarter" | "decade", string> & Partial<Record<TimeUnit, string>>,
): FunctionCompilers["truncateTime"] {
  return ([time], unit) =>
    ({
      hour: `${formatFunction}(${time}, '%Y-%m-%d %H:00')`,
      day: `${formatFunction}(${time}, '%Y-%m-%d')`,
      week: `${formatFunction}(date_trunc('week', ${time}), '%Y-%m-%d')`,
      month: `${formatFunction}(${time}, '%Y-%m')`,
      year: `year(${time})`,
      ...getLabels(time),
    })[unit];
}

/** The functions whose option becomes a string literal. */
export function createQuotingFunctions(
  quoteText: (text: string) => string,
): Pick<FunctionCompilers, "concat" | "timestamp" | "instant"> {
  return {
    concat: (args, separator) => `concat_ws(${quoteText(separator)}, ${args.join(", ")})`,
    timestamp: (_, text) => `TIMESTAMP ${quoteText(text)}`,
    instant: (_, text) => `TIMESTAMPTZ ${quoteText(`${text}+00`)}`,
  };
}

/** Text functions that cast their argument first: a UUID or an enum is text in results, but not to the engine. */
export function createCastingFunctions(
  toText: (value: string) => string,
): Pick<FunctionCompilers, "nullif" | "lower" | "trim" | "length" | "substring"> {
  return {
    nullif: ([value, other]) => `nullif(${other === "''" ? toText(value) : value}, ${other})`,
    lower: ([value]) => `lower(${toText(value)})`,
    trim: ([value]) => `trim(${toText(value)})`,
    length: ([value]) => `length(${toText(value)})`,
    substring: ([value, ...bounds]) => `substr(${[toText(value), ...bounds].join(", ")})`,
  };
}
