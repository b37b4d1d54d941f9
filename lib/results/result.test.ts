import * as fc from "fast-check";
import { expect, test } from "vitest";
import { filterRows, sortRows } from "./arrange-rows";
import { formatTableAsTsv } from "./copy-rows";
import { getColumnFormats } from "./format-cell";
import { indentJson } from "./indent-json";

const createColumnTable = (name, values, type = "") => ({
  columns: [{ name, type }],
  rows: values.map((value) => [value]),
});

test.each([
  ["total", [12480, 3], ["12,480", "3"]],
  ["release_year", [2024], ["2024"]],
  ["CustomerId", [10482], ["10482"]],
  ["price", [1.5, 2, 1234.25], ["1.50", "2.00", "1,234.25"]],
  ["mean", [10 / 3, 5], ["3.33", "5.00"]],
  ["share", [1 / 3000], ["0.000333"]],
  ["tiny", [1e-9], ["1e-9"]],
  ["big", ["9007199254740993", 1], ["9,007,199,254,740,993", "1"]],
  ["mixed", [null, "", { bytes: 2048, hex: "00" }], ["NULL", "", "BLOB, 2,048 bytes"]],
])("formats a column named %s according to its role", (name, values, expected) => {
  const [{ format }] = getColumnFormats(createColumnTable(name, values));
  expect(values.map(format)).toEqual(expected);
});

test("digits in a text column stay as they are", () => {
  const [{ format }] = getColumnFormats(createColumnTable("card", ["12345678901234567890"], "TEXT"));
  expect(format("12345678901234567890")).toBe("12345678901234567890");
});

test("sorting respects type, keeps big integers exact and leaves NULL last", () => {
  const table = createColumnTable("n", [null, "9007199254740993", 10, "text", "9007199254740992", 9]);
  const getSortedValues = (direction) => sortRows(table, { column: 0, direction }).flat();
  expect(getSortedValues("ascending")).toEqual([9, 10, "9007199254740992", "9007199254740993", "text", null]);
  expect(getSortedValues("descending")).toEqual(["text", "9007199254740993", "9007199254740992", 10, 9, null]);
});

test("a filter requires every word, in any column, with or without thousands separators", () => {
  expect(
    filterRows(
      [
        ["Oslo", 12480],
        ["Oslo", 7],
        ["Rome", 12480],
      ],
      "oslo 12,480",
    ),
  ).toEqual([["Oslo", 12480]]);
});

test("copied text stays text in a spreadsheet, and negative numbers stay numbers", () => {
  expect(formatTableAsTsv(createColumnTable("=a", ["=1+1", -5, 'a\t"b"', null]))).toBe(`'=a\n'=1+1\n-5\n"a\t""b"""\n`);
});

test("JSON is indented as by JSON.stringify, without rounding", async () => {
  expect(indentJson('{"n":9007199254740993}')).toBe('{\n  "n": 9007199254740993\n}');
  expect(indentJson("{not json")).toBe("{not json");
  await fc.assert(
    fc.property(fc.array(fc.jsonValue()), (value) => {
      expect(indentJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 3 },
  );
});

test("a decimal that a double cannot hold is a measure, and is formatted as one", () => {
  const table = { columns: [{ name: "average", type: "numeric" }], rows: [["1234.3333333333333333"], [2.5]] };
  const [{ role, format }] = getColumnFormats(table);
  expect([role, format(table.rows[0][0])]).toEqual(["measure", "1,234.33"]);
});
