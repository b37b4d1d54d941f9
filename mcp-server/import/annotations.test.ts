import { expect, test } from "vitest";
import { importFile, selectRows } from "@/test/import-file";
import { startSemanticServer } from "@/test/semantic-server";
import { buildWorkbook, formattedCell } from "@/test/workbook";

const { percent, duration, dollars, euros } = formattedCell;
const unsavedFormula = { xml: "><f>A2*2</f>" };
const readDdl = (path: string) => selectRows(path, "SELECT sql FROM sqlite_schema")[0][0];

test("cell formats become comments on their columns", async () => {
  const rows = [
    ["share", "spent", "price", "fee", "mixed"],
    [percent(0.25), duration(1.5), dollars(3), euros(4), dollars(1)],
    [percent(0.5), duration(0.25), dollars(5), euros(6), euros(2)],
  ];
  const { into } = await importFile(await buildWorkbook({ Data: rows }), { name: "data.xlsx" });
  expect(readDdl(into).split("\n").slice(1, -1)).toEqual([
    '  "share" REAL /* 0.25 is shown as 25% */,',
    '  "spent" TEXT /* duration as H:MM:SS */,',
    '  "price" INTEGER /* in $ */,',
    '  "fee" INTEGER /* in € */,',
    '  "mixed" TEXT',
  ]);
});

test("amounts formatted in several currencies keep their symbols, also when one currency is appended", async () => {
  const importFees = async (fees, options = {}) =>
    importFile(await buildWorkbook({ Data: [["fee"], ...fees.map((fee) => [fee])] }), { name: "a.xlsx", ...options });
  const { into, columns } = await importFees([dollars(1.5), euros(-2)]);
  expect(columns[0].notes).toEqual(["Kept as text: it mixes $ and €."]);
  expect((await importFees([euros(3)], { into, existing: "append" })).rows.flat()).toEqual(["$1.5", "€-2", "€3"]);
});

test("the semantic model tells apart the currencies of a column's cell formats", async () => {
  const workbook = await buildWorkbook({ Data: [["fee"], [dollars(1.5)], [euros(-2)], [euros(3)]] });
  const { getModel } = await startSemanticServer({ "fees.xlsx": workbook });
  const [field] = (await getModel("fees")).entities[0].fields;
  expect(field).toMatchObject({ role: "measure", unit: { codesBySymbol: { "€": "EUR", $: expect.any(String) } } });
});

test("times with a zone are marked as UTC, and local times are not", async () => {
  const { into } = await importFile("zoned,local\n2026-03-04 10:00:00 -0500,2026-03-04 10:00:00\n");
  expect(readDdl(into)).toContain('"zoned" TEXT /* in UTC */,\n  "local" TEXT\n');
});

test("appending adds the warnings about the new rows once, and keeps the existing comments", async () => {
  const { into } = await importFile("name,pay\nAda,$5\n");
  const rows = [
    ["name", "pay", "share"],
    ["Bo", 6, percent(0.1)],
    ["Cy", unsavedFormula, percent(0.2)],
  ];
  const workbook = await buildWorkbook({ Data: rows }, { hiddenSheets: ["Data"] });
  for (let count = 0; count < 2; count++) await importFile(workbook, { name: "data.xlsx", into, existing: "append" });
  expect(readDdl(into).replace(/\s+/g, " ")).toBe(
    'CREATE TABLE "data" ( /* from a hidden sheet */ "name" TEXT, ' +
      '"pay" /* some formulas had no saved value */ INTEGER /* in $ */ , "share" REAL /* 0.25 is shown as 25% */)',
  );
  expect(selectRows(into, "PRAGMA integrity_check")).toEqual([["ok"]]);
});

test("the semantic model has each percentage scale and the join of a child table", async () => {
  const { getModel } = await startSemanticServer({
    "text.csv": "deal,discount\nA,12%\nB,40%\n",
    "cells.xlsx": await buildWorkbook({
      Data: [
        ["deal", "discount"],
        ["A", percent(0.12)],
        ["B", percent(0.4)],
      ],
    }),
    "orders.json": '[{"id":1,"items":[{"n":1},{"n":2}]},{"id":2,"items":[{"n":3}]}]',
  });
  const getUnit = async (database: string) =>
    (await getModel(database)).entities[0].fields.find(({ name }) => name === "discount").unit;
  expect([await getUnit("text"), await getUnit("cells")]).toMatchObject([{ scale: 100 }, { scale: 1 }]);
  expect(JSON.stringify((await getModel("orders")).joins)).toContain("orders_id");
});
