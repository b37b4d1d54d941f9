import { expect, test } from "vitest";
import { importFile, selectRows } from "@/test/import-file";

const buildLine = (cellCount: number, buildCell: (index: number) => string | number) =>
  `${Array.from({ length: cellCount }, (_, index) => buildCell(index))}\n`;
const header = buildLine(2_000, (index) => `c${index}`);
const buildRow = (lastCell: number) => buildLine(2_000, (index) => (index === 1_999 ? lastCell : index));

test("a table of 2,000 columns appends only its new rows", async () => {
  const { into } = await importFile(header + buildRow(1) + buildRow(2));
  await importFile(header + buildRow(2) + buildRow(2.5), { into, existing: "append-new" });
  expect(selectRows(into, "SELECT c1999 FROM data")).toEqual([[1], [2], [2.5]]);
});

test("an append that adds column 2,001 is refused", async () => {
  const { into } = await importFile(header + buildRow(1));
  await expect(importFile("c0,extra\n1,2\n", { into, existing: "append" })).rejects.toThrow(
    'With data.csv, "data" would have 2,001 columns, and SQLite allows no more than 2,000 columns.',
  );
  expect(selectRows(into, "SELECT c1999 FROM data")).toEqual([[1]]);
});

test.each([2_001, 200_000])("a file of %d columns is refused with its column count", async (columnCount) => {
  const content = buildLine(columnCount, (index) => `c${index}`) + buildLine(columnCount, () => 1);
  await expect(importFile(content)).rejects.toThrow(`at least ${columnCount.toLocaleString("en-US")} columns`);
});

test("blank header cells do not count as columns", async () => {
  expect((await importFile(`a,b${",".repeat(200_000)}\n1,2\n`)).rows).toEqual([[1, 2]]);
});
