import Database from "better-sqlite3";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bindParameters, parseParameterValue } from "./bind-parameters";
import { getDialectByName } from "./dialect-registry";
import { listParameterNames } from "./find-parameters";

const dialects = ["sqlite", "duckdb", "postgres", "mysql", "trino"] as const;
const fragments = [":a", " :b ", "'", '"', "`", "\\", "--", "/*", "*/", "$$", "$t$", "#", "\n", "E", "::", "[", " "];
const awkwardText = fc.array(fc.constantFrom(...fragments), { maxLength: 8 }).map((parts) => parts.join(""));
const bind = (sql: string, values = {}, dialect = "sqlite") =>
  bindParameters(sql, dialect, (name) => values[name] ?? []);

describe.each(dialects)("%s", (dialect) => {
  const { formatLiteral, quoteIdentifier } = getDialectByName(dialect);

  test("text in strings, names and comments is never a parameter", async () => {
    const property = fc.property(awkwardText, (text) => {
      const comments = `/* ${text.replaceAll("*", "")} */ -- ${text.replaceAll("\n", "")}\n`;
      const sql = `SELECT ${formatLiteral(text)} AS ${quoteIdentifier(`x ${text}`)}, ${comments} :real`;
      expect(listParameterNames(sql, dialect)).toEqual(["real"]);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("a value stays one literal", async () => {
    const property = fc.property(awkwardText, (text) => {
      const sql = bind("SELECT :a, :b", { a: [text], b: [1] }, dialect);
      expect(sql).toBe(`SELECT ${formatLiteral(text)}, 1`);
      expect(listParameterNames(`${sql}, :next`, dialect)).toEqual(["next"]);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

test("SQLite returns each value unchanged", async () => {
  const database = new Database(":memory:");
  const property = fc.property(fc.oneof(awkwardText, fc.integer()), (value) => {
    expect(
      database
        .prepare(bind("SELECT :a, 1-:n", { a: [value], n: [-2] }))
        .raw()
        .get(),
    ).toEqual([value, 3]);
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ["postgres", "SELECT x::text, :a::date, y[1:n], y[:m]", ["a"]],
  ["postgres", "SELECT $$ :a $$, $t$ $$ :b $t$, E'\\' :c', /* /* */ :d */ :e", ["e"]],
  ["duckdb", "SELECT {'k':v}, total: sum(x), x::INT, :a", ["a"]],
  ["mysql", "SELECT \":a\", '\\' :b', @v:=1, 5--:c # :d", ["c"]],
  ["trino", "SELECT '\\', :Region, :REGION, :地区", ["region", "地区"]],
])("%s finds the parameters of %s", (dialect, sql, names) => {
  expect(listParameterNames(sql, dialect)).toEqual(names);
});

test("a parameter with no value is an error unless the SQL handles NULL", () => {
  expect(() => bind("WHERE region = :region")).toThrow("The parameter :region has no value.");
  expect(bind("WHERE :r IS NULL OR r IN (:r)")).toBe("WHERE NULL IS NULL OR r IN (NULL)");
  expect(bind("WHERE r = coalesce(:r, r)")).toBe("WHERE r = coalesce(NULL, r)");
});

test("with no period, plain bounds select every date and date arithmetic is an error", () => {
  expect(bind("d >= :start AND d < date(:end)")).toBe("d >= '0001-01-01' AND d < date('9999-12-31')");
  expect(() => bind("julianday(:end) - julianday(:start)")).toThrow("has no value");
  expect(() => bind("d >= date(:start, '-1 year')")).toThrow("has no value");
});

test("several values need IN", () => {
  const values = { r: ["a", "b"] };
  expect(bind(":r IS NULL OR r IN (:r)", values)).toBe("'a' IS NULL OR r IN ('a', 'b')");
  expect(() => bind("r = :r", values)).toThrow("The parameter :r has 2 values, and the SQL takes 1.");
});

test.each(["d BETWEEN :start AND :end", "d <= :end", "d <= date(:end)", "d <= CAST(:end AS DATE)", ":end >= d"])(
  "%s is refused, since :end is exclusive",
  (sql) => expect(() => bind(sql, { start: ["2025-01-01"], end: ["2025-02-01"] })).toThrow("one day too many"),
);

test("Trino receives dates", () => {
  const sql = bind("d >= :start AND d < DATE :end", { start: ["2025-01-01"], end: ["2025-02-01"] }, "trino");
  expect(sql).toBe("d >= DATE '2025-01-01' AND d < DATE '2025-02-01'");
});

test("untyped text is a number only if it is written as one", () => {
  expect(["12", "-1.5", "007", "'12'", "1e3"].map(parseParameterValue)).toEqual([12, -1.5, "007", "12", "1e3"]);
});

test.each([
  ["postgres", "d >= :start - interval '7 days'", "d >= DATE '2025-01-01' - interval '7 days'"],
  ["duckdb", "d - :time", "d - TIMESTAMP '2025-01-01 09:00:00'"],
  ["postgres", "date_trunc('month', :start)", "date_trunc('month', DATE '2025-01-01')"],
  ["postgres", "extract(year FROM :start)", "extract(year FROM DATE '2025-01-01')"],
  ["postgres", "d >= :start", "d >= '2025-01-01'"],
  ["mysql", ":start - INTERVAL 7 DAY", "'2025-01-01' - INTERVAL 7 DAY"],
])("%s types a date only where %s needs it", (dialect, sql, expected) => {
  expect(bind(sql, { start: ["2025-01-01"], time: ["2025-01-01 09:00:00"] }, dialect)).toBe(expected);
});
