import { expect, test } from "vitest";
import { describePlainResult } from "@/lib/planner/languages/en/sentence";
import { applyFormats } from "./apply-formats";
import { filterRows, sortRows } from "./arrange-rows";
import { getColumnFormats } from "./format-cell";
import { formatShortNumber } from "./format-value";

const createTable = (values, format?, type = "") => ({
  columns: [{ name: "value", type }],
  rows: values.map((value) => [value]),
  columnInfo: [{ format }],
});
const formatColumn = (table) => table.rows.map((row) => getColumnFormats(table)[0].format(row[0], row));

test.each([
  [{ type: "currency" }, [17169.5, 1.459, 12, -1e-13, 0.0035], ["17,169.50", "1.46", "12.00", "0.00", "0.0035"]],
  [
    { type: "currency", code: "USD" },
    [-1250, "90071992547409931.5", null],
    ["-$1,250.00", "$90,071,992,547,409,931.50", "NULL"],
  ],
  [{ type: "currency", code: "JPY" }, [1250], ["¥1,250"]],
  [{ type: "percent", scale: 1 }, [0.07, 1.25], ["7%", "125%"]],
  [{ type: "percent", scale: 100 }, [0.25, 12], ["0.25%", "12.00%"]],
  [{ type: "percent", scale: 100 }, [100 / 3, 0.004], ["33.3%", "0.004%"]],
  [{ type: "duration", unit: "millisecond" }, [343719, 3599900, 250], ["5 min 44 s", "1 h", "250 ms"]],
  [{ type: "duration", unit: "hour" }, [37.5], ["37.5 h"]],
  [
    { type: "duration", unit: "day" },
    [0.0170138888, 0.25, 0.3001, 2.5],
    ["24 min 30 s", "6 h", "7 h 12 min", "2.5 days"],
  ],
  [{ type: "duration", unit: "hour" }, [-0.5, 0.001, 0], ["-30 min", "3.6 s", "0 h"]],
])("formats %j", (format, values, expected) => {
  expect(formatColumn(createTable(values, format))).toEqual(expected);
});

test("a short number keeps its unit", () => {
  expect(formatShortNumber(1_200_000, { type: "currency", code: "EUR" })).toBe("€1.2M");
  expect(formatShortNumber(0.3, { type: "percent", scale: 1 }, { isTick: true })).toBe("30%");
});

test("an override replaces the inferred format, but not each row's own currency", () => {
  const override = { value: { type: "currency", code: "USD" } };
  expect(formatColumn(applyFormats(createTable([5], { type: "percent", scale: 1 }), override))).toEqual(["$5.00"]);
  const mixed = {
    columns: [
      { name: "value", type: "" },
      { name: "currency", type: "" },
    ],
    rows: [
      [5, "EUR"],
      [7, "gbp"],
      [9, null],
    ],
    columnInfo: [{ format: { type: "currency", codeColumn: 1 } }, {}],
  };
  expect(formatColumn(applyFormats(mixed, override))).toEqual(["€5.00", "£7.00", "9.00"]);
});

test("a filter matches the displayed number as well as the stored one", () => {
  const table = createTable([5.747912345, 6.123456789]);
  const findRows = (filter) => filterRows(table.rows, filter, getColumnFormats(table));
  expect([findRows("5.75"), findRows("5.7479")]).toEqual([[[5.747912345]], [[5.747912345]]]);
});

test.each(["TEXT", "numeric"])("decimals held as text in a %s column sort as numbers", (type) => {
  const expected = ["-10.5", "-2", "1.25", "1.5", "9007199254740992.25", "9007199254740992.5", "n/a"];
  const table = createTable(expected.toReversed(), undefined, type);
  expect(sortRows(table, { column: 0, direction: "ascending" }).flat()).toEqual(expected);
});

test("a sentence uses the column's format", () => {
  expect(describePlainResult(createTable([17169.5], { type: "currency", code: "USD" }))).toBe(
    "The answer is $17,169.50.",
  );
});
