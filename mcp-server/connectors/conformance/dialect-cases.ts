import { createBinary, createCall, createColumn, createLiteral } from "@/core/sql/expressions";
import type { AggregateName, FunctionName, TextPattern, TimeTextFormat, TimeUnit } from "@/core/sql/functions";
import type { SqlExpression, SqlValue } from "@/core/sql/select-query";

export type DialectCase = [expression: SqlExpression, expected: SqlValue];

const createTimestamp = (text: string): SqlExpression => createCall("timestamp", [], text);
const sunday = createTimestamp("2025-03-30 09:45:10");

/** Engines differ in the type of a condition and of a timestamp, so both are compared in another form. */
const toFlag = (condition: SqlExpression): SqlExpression => ({
  type: "case",
  branches: [{ condition, result: createLiteral(1) }],
  otherwise: createLiteral(0),
});
const toHour = (time: SqlExpression): SqlExpression => createCall("truncateTime", [time], "hour");
const toDay = (time: SqlExpression): SqlExpression => createCall("truncateTime", [time], "day");

const matchText = (value: string, text: string, position: TextPattern["position"] = "anywhere"): SqlExpression =>
  toFlag(createCall("matchText", [createLiteral(value)], { text, position }));
const parseTime = (value: SqlValue, format: TimeTextFormat): SqlExpression =>
  createCall("parseTime", [createLiteral(value)], format);
const truncateSunday = (unit: TimeUnit): SqlExpression => createCall("truncateTime", [sunday], unit);
const toParisHour = (utc: string): SqlExpression =>
  toHour(createCall("toTimeZone", [createTimestamp(utc)], "Europe/Paris"));

/** The type requires a case for every function. */
export const scalarCases: Record<FunctionName, DialectCase[]> = {
  abs: [[createCall("abs", [-2.5]), 2.5]],
  round: [
    [createCall("round", [2.346, 2]), 2.35],
    [createCall("round", [createCall("divideSafely", [2, 3]), 2]), 0.67],
  ],
  floor: [[createCall("floor", [-1.5]), -2]],
  coalesce: [[createCall("coalesce", [createLiteral(null), 7]), 7]],
  nullif: [
    [createCall("nullif", [3, 3]), null],
    [createCall("nullif", [3, 4]), 3],
  ],
  lower: [[createCall("lower", [createLiteral("ABC")]), "abc"]],
  trim: [[createCall("trim", [createLiteral("  a b ")]), "a b"]],
  length: [[createCall("length", [createLiteral("é王a")]), 3]],
  replace: [[createCall("replace", [createLiteral("1,234,5"), createLiteral(","), createLiteral("")]), "12345"]],
  substring: [[createCall("substring", [createLiteral("a王cdef"), 2, 3]), "王cd"]],
  random: [[toFlag({ type: "isNull", operand: createCall("random", []) }), 0]],
  concat: [[createCall("concat", [createLiteral("a"), createLiteral(null), createLiteral("b")], "' "), "a' b"]],
  divideSafely: [
    [createCall("divideSafely", [1, 3]), 1 / 3],
    [createCall("divideSafely", [createBinary(1, "+", 2), createBinary(1, "+", 1)]), 1.5],
    [createCall("divideSafely", [1, 0]), null],
  ],
  toInteger: [[createCall("toInteger", [createLiteral("042")]), 42]],
  toNumber: [
    [createCall("toNumber", [createLiteral("-12.5")]), -12.5],
    [createCall("toNumber", [7]), 7],
    [createCall("toNumber", [createLiteral("12 kg")]), null],
    [createCall("toNumber", [createLiteral("")]), null],
  ],
  toText: [[createCall("toText", [42]), "42"]],
  nullIfText: [[createCall("nullIfText", [7]), 7]],
  castToType: [
    [
      toFlag(
        createBinary(createCall("castToType", [createCall("toInteger", [createLiteral("7")])], "integer"), "=", 7),
      ),
      1,
    ],
  ],
  fromHex: [
    [
      toFlag(
        createBinary(createCall("fromHex", [createLiteral("4a")]), "=", createCall("fromHex", [createLiteral("4A")])),
      ),
      1,
    ],
    [
      toFlag(
        createBinary(createCall("fromHex", [createLiteral("4a")]), "=", createCall("fromHex", [createLiteral("4b")])),
      ),
      0,
    ],
  ],
  jsonArray: [
    [
      createCall("replace", [
        createCall("toText", [createCall("jsonArray", [1, createLiteral("a")])]),
        createLiteral(" "),
        createLiteral(""),
      ]),
      '[1,"a"]',
    ],
  ],
  anyValue: [[createCall("anyValue", [7]), 7]],
  matchText: [
    [matchText("Blue Widget", "wIDG"), 1],
    [matchText("Blue Widget", "widget", "start"), 0],
    [matchText("Blue Widget", "widget", "end"), 1],
    [matchText("ÉCOLE", "école"), 1],
    [matchText("50 off", "5%"), 0],
    [matchText("abc", "a_c"), 0],
    [matchText("100%_a\\b", "%_a\\"), 1],
  ],
  extractJson: [
    [createCall("extractJson", [createLiteral('{"a": {"b c": "x"}}')], ["a", "b c"]), "x"],
    [createCall("extractJson", [createLiteral('{"a": 1}')], ["b"]), null],
    [createCall("extractJson", [createLiteral("not json")], ["a"]), null],
  ],
  timestamp: [[toFlag(createBinary(sunday, ">=", createTimestamp("2025-03-30"))), 1]],
  instant: [
    [
      toHour(createCall("parseTime", [createCall("instant", [], "2025-03-30 09:45:10")], "nativeInstant")),
      "2025-03-30 09:00",
    ],
  ],
  parseTime: [
    [toHour(parseTime("2025-03-30T09:45:10", "iso")), "2025-03-30 09:00"],
    [toDay(parseTime("2025-03-30", "isoChecked")), "2025-03-30"],
    [toDay(parseTime("TBD", "isoChecked")), null],
    [toHour(parseTime("2025-03-30T00:45:10+02:00", "isoInstant")), "2025-03-29 22:00"],
    [toDay(parseTime("20250330", "compact")), "2025-03-30"],
    [toDay(parseTime(20250330, "compact")), "2025-03-30"],
    [toDay(parseTime("03/04/2025", "DMY")), "2025-04-03"],
    [toDay(parseTime("3/4/2025", "MDY")), "2025-03-04"],
    [toDay(parseTime("2025/3/4", "YMD")), "2025-03-04"],
    [toDay(parseTime("unknown", "DMY")), null],
  ],
  parseDuration: [
    [createCall("parseDuration", [createLiteral("1:30")]), 1.5],
    [createCall("parseDuration", [createLiteral("26:00:36")]), 26.01],
  ],
  fromUnixSeconds: [[toHour(createCall("fromUnixSeconds", [1_700_000_000])), "2023-11-14 22:00"]],
  toTimeZone: [
    [toParisHour("2025-03-30 00:30:00"), "2025-03-30 01:00"],
    [toParisHour("2025-03-30 01:30:00"), "2025-03-30 03:00"],
    [toParisHour("2025-12-31 23:30:00"), "2026-01-01 00:00"],
  ],
  truncateTime: [
    [truncateSunday("hour"), "2025-03-30 09:00"],
    [truncateSunday("day"), "2025-03-30"],
    [truncateSunday("week"), "2025-03-24"],
    [createCall("truncateTime", [createTimestamp("2025-03-31")], "week"), "2025-03-31"],
    [truncateSunday("month"), "2025-03"],
    [truncateSunday("quarter"), "2025-Q1"],
    [truncateSunday("year"), 2025],
    [truncateSunday("decade"), 2020],
  ],
  extractTimePart: [
    [createCall("extractTimePart", [sunday], "hour"), 9],
    [createCall("extractTimePart", [sunday], "weekday"), 7],
    [createCall("extractTimePart", [sunday], "day"), 30],
    [createCall("extractTimePart", [sunday], "month"), 3],
    [createCall("extractTimePart", [sunday], "quarter"), 1],
  ],
  subtractTimes: [
    [createCall("subtractTimes", [createTimestamp("2024-03-01 12:00:00"), createTimestamp("2024-02-28")]), 2.5],
  ],
};

const quantity = createColumn("quantity");
const createAggregate = (name: AggregateName, ...args: SqlExpression[]): SqlExpression => ({
  type: "aggregate",
  name,
  args,
});
const filter = createBinary(createColumn("customer_id"), "=", 1);

/** Over `orders`, whose quantities are 2, 4, 4, 10 and NULL for the ids 1 to 5. */
export const aggregateCases: Record<AggregateName, DialectCase[]> = {
  count: [
    [createAggregate("count"), 5],
    [createAggregate("count", quantity), 4],
    [{ type: "aggregate", name: "count", args: [], filter }, 2],
  ],
  countDistinct: [[createAggregate("countDistinct", quantity), 3]],
  sum: [
    [createAggregate("sum", quantity), 20],
    [{ type: "aggregate", name: "sum", args: [quantity], filter }, 6],
  ],
  avg: [
    [createAggregate("avg", createColumn("customer_id")), 2],
    [{ type: "aggregate", name: "avg", args: [createColumn("id")], filter }, 1.5],
  ],
  min: [[createAggregate("min", quantity), 2]],
  max: [[createAggregate("max", quantity), 10]],
  median: [
    [createAggregate("median", quantity), 4],
    [{ type: "aggregate", name: "median", args: [quantity], filter }, 3],
  ],
  percentile: [[createAggregate("percentile", quantity, createLiteral(0.75)), 5.5]],
  stddev: [[createAggregate("stddev", quantity), Math.sqrt(12)]],
  variance: [[createAggregate("variance", quantity), 12]],
  corr: [[createAggregate("corr", quantity, createColumn("id")), 12 / Math.sqrt(36 * 5)]],
};
