import Database from "better-sqlite3";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileQuery } from "../sql/compile-query";
import { sqliteDialect } from "../sql/dialects/sqlite";
import { createColumn } from "../sql/expressions";
import { buildColumnFilter } from "./column-filter";

function applyFilter(stored, column, op, value?) {
  const db = new Database(":memory:").exec(`CREATE TABLE t (v ${column.type})`);
  for (const cell of stored) db.prepare("INSERT INTO t VALUES (?)").run(cell);
  const sql = createColumn("v");
  const where = buildColumnFilter({ op, value }, { column: { name: "v", ...column }, sql, fieldPath: "v" });
  const query = { select: [{ expression: sql }], from: { type: "table", table: { name: "t" } }, where };
  return db.prepare(compileQuery(query, sqliteDialect)).pluck().all();
}

const text = { type: "TEXT", kind: "text" };
const integer = { type: "INTEGER", kind: "integer" };

describe.each(["TEXT", "DATETIME"])("dates in a %s column", (type) => {
  const date = { type, kind: "date" };
  const stored = ["", "2025-03-02 23:59:59", "2025-03-03", "2025-03-09T18:00:00Z", "2025-03-10 00:00:00", null];

  it.each([
    ["between", ["2025-03-03", "2025-03-09"], [2, 3]],
    ["eq", "2025-03-09", [3]],
    ["lte", "2025-03-09", [1, 2, 3]],
    ["lt", "2025-03-03", [1]],
    ["gt", "2025-03-09", [4]],
    ["in", ["2025-03-02", "2025/3/10"], [1, 4]],
    ["eq", "2025-03", [1, 2, 3, 4]],
    ["eq", 2025, [1, 2, 3, 4]],
    ["lte", "9999-12-31", [1, 2, 3, 4]],
    ["gte", "2025-03-09 19:00", [4]],
    ["eq", "2025-03-10T02:00:00+08:00", [3]],
    ["lte", "2025-03-02T23:59:59", [1]],
  ])("%s %j", (op, value, expectedIndexes) => {
    expect(applyFilter(stored, date, op, value)).toEqual(expectedIndexes.map((index) => stored[index]));
  });

  it.each(["last week", "2025-02-30", "03/04/2025"])("refuses %s", (value) => {
    expect(() => applyFilter(stored, date, "eq", value)).toThrow(`"${value}" is not a date`);
  });
});

it.each([1, 1000])("compares a date with Unix time in units of 1/%i s", (scale) => {
  const stored = ["2025-03-08T23:00Z", "2025-03-09T23:00Z"].map((time) => (Date.parse(time) / 1000) * scale);
  expect(applyFilter(stored, { ...integer, max: stored[1] }, "eq", "2025-03-09")).toEqual([stored[1]]);
});

it("coerces between numbers and numeric text, and rejects non-numeric text for a number", () => {
  expect(applyFilter([9, 10], integer, "gt", "9")).toEqual([10]);
  expect(applyFilter([0, 1], integer, "eq", true)).toEqual([1]);
  expect(applyFilter(["1917", "x"], text, "in", [1917])).toEqual(["1917"]);
  expect(applyFilter(["", "9", "10"], { ...text, numericText: true }, "lt", 10)).toEqual(["9"]);
  expect(applyFilter([9, "pending"], { ...integer, strayText: "found" }, "gt", 5)).toEqual([9]);
  expect(applyFilter([2n ** 53n, 2n ** 53n + 1n], integer, "eq", "9007199254740993")).toHaveLength(1);
  expect(() => applyFilter([1], integer, "eq", "many")).toThrow('"many" is not a number');
});

it("matches text in a mixed-type column by equality, and excludes it from ranges", () => {
  const dates = { type: "TEXT", kind: "date", strayText: "found" };
  expect(applyFilter([9, "TBD"], { ...integer, strayText: "found" }, "eq", "TBD")).toEqual(["TBD"]);
  expect(applyFilter(["2025-03-01", "2nd week"], dates, "eq", "2nd week")).toEqual(["2nd week"]);
  expect(applyFilter(["2025-03-01", "2nd week"], dates, "gt", "2025-02")).toEqual(["2025-03-01"]);
  expect(() => applyFilter([], dates, "eq", "03/04/2025")).toThrow("is not a date");
});

it("does not match NULL with ne in a column of dates and text", () => {
  const dates = { type: "TEXT", kind: "date", strayText: "found" };
  expect(applyFilter(["2024-01-01", "2025-03-01", "TBD", null], dates, "ne", "2025")).toEqual(["2024-01-01", "TBD"]);
});

it("compares as numbers or dates in a column of no known type", () => {
  const unknown = { type: "", kind: "empty" };
  expect(applyFilter([9, 10], unknown, "gt", "9")).toEqual([10]);
  expect(applyFilter([9, "9", 10], unknown, "in", [9])).toEqual([9, "9"]);
  expect(applyFilter(["2025-03-09 18:00:00"], unknown, "lte", "2025-03-09")).toHaveLength(1);
});

it("matches text in a numeric column with no declared type", () => {
  expect(applyFilter([1, 2, "n/a"], { type: "", kind: "integer" }, "eq", "n/a")).toEqual(["n/a"]);
});

it("does not truncate text at a NUL", () => {
  expect(applyFilter(["a", "a\0b"], text, "contains", "\0")).toEqual(["a\0b"]);
});

it("rejects the wrong number of values", () => {
  expect(() => applyFilter([1], integer, "between", [1])).toThrow("a list of two values");
  expect(() => applyFilter([1], integer, "eq", [1, 2])).toThrow("takes one value");
  expect(() => applyFilter([1], integer, "eq")).toThrow("needs a value");
});

it("reads contains and starts_with literally, in any letter case", async () => {
  const arbitraryText = fc.string({ unit: fc.constantFrom(..."aAéÉ%_\\*?[]^'慢"), maxLength: 4 });
  const property = fc.property(fc.array(arbitraryText), arbitraryText, (stored, value) => {
    const filterCells = (methodName) => stored.filter((cell) => cell.toLowerCase()[methodName](value.toLowerCase()));
    expect(applyFilter(stored, text, "contains", value)).toEqual(filterCells("includes"));
    expect(applyFilter(stored, text, "starts_with", value)).toEqual(filterCells("startsWith"));
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});
