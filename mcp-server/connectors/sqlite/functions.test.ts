import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { readLimits } from "@/core/contract/limits";
import { makeDatabase } from "@/test/temp-files";
import { registerFunctions } from "./functions";
import { makeDisposable } from "./make-disposable";
import { openForReading, openForWriting } from "./open";

const database = registerFunctions(new Database(":memory:"));
const selectRow = (sql: string) => database.prepare(sql).raw().get();

test("statistics skip NULL and non-numeric text, and stay accurate for large values", () => {
  const values = "VALUES (1000000001), (1000000002), ('1000000003'), (NULL), ('TBD'), ('')";
  expect(selectRow(`SELECT variance(column1), stddev(column1), corr(column1, column1) FROM (${values})`)).toEqual([
    1, 1, 1,
  ]);
});

test("statistics of one value are NULL", () => {
  expect(selectRow("SELECT variance(1), stddev(1), corr(1, 2)")).toEqual([null, null, null]);
});

test("REGEXP matches anywhere in the text, and is NULL for NULL", () => {
  const sql =
    "SELECT 'ab12' REGEXP '\\d+$', 'AB' REGEXP 'b', 'AB' REGEXP '(?i)b', 9007199254740993 REGEXP '3$', NULL REGEXP 'a'";
  expect(selectRow(sql)).toEqual([1, 0, 1, 1, null]);
});

test("at_time_zone applies the offset in force at that instant", () => {
  const times = ["'2025-11-02 05:59:59'", "'2025-11-02 06:00:00'", "'2025-07-01T12:00:00+02:00'", "'TBD'", "NULL"];
  expect(selectRow(`SELECT ${times.map((time) => `at_time_zone(${time}, 'America/New_York')`)}`)).toEqual([
    "2025-11-02 01:59:59",
    "2025-11-02 01:00:00",
    "2025-07-01 06:00:00",
    null,
    null,
  ]);
});

test.each([
  ["at_time_zone('2025-01-01', 'Mars/Olympus')", "Unknown time zone 'Mars/Olympus'"],
  ["parse_time('1/2/2025', '%d/%m/%Y')", "must be 'DMY', 'MDY' or 'YMD'"],
  ["'a' REGEXP '('", "Invalid regular expression"],
])("%s names its invalid argument", (expression, message) => {
  expect(() => selectRow(`SELECT ${expression}`)).toThrow(message);
});

test("a database whose index calls another program's REGEXP is readable, and a write never uses ours", () => {
  const path = makeDatabase("CREATE TABLE t (a); INSERT INTO t VALUES ('x')");
  registerFunctions(new Database(path)).exec("CREATE INDEX i ON t (a) WHERE a REGEXP 'y'").close();
  using reader = makeDisposable(openForReading(path, readLimits({})));
  using writer = makeDisposable(openForWriting(path, readLimits({})));
  expect(reader.prepare("SELECT a FROM t WHERE a REGEXP '^x'").raw().all()).toEqual([["x"]]);
  expect(() => writer.exec("INSERT INTO t VALUES ('y')")).toThrow("unknown function");
});
