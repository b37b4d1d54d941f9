import { describe, expect, test } from "vitest";
import { importFile, selectRows } from "@/test/import-file";

const importJson = (value, options = {}) =>
  importFile(typeof value === "string" ? value : JSON.stringify(value), { name: "shop.json", ...options });
const listTables = ({ report }) => report.tables.map(({ name, rows }) => [name, rows]);
const [lima, oslo] = [
  { city: "Lima", people: 10 },
  { city: "Oslo", people: 1 },
];

test.each([
  ["a deep envelope", { a: { "b.c": { d: { total: 2, results: [lima, oslo] } } } }],
  ["the column layout of pandas", { city: { 0: "Lima", 1: "Oslo" }, people: { 0: 10, 1: 1 } }],
  [
    "a grid with a positional index",
    { columns: ["city", "people"], index: [0, 1], data: [lima, oslo].map(Object.values) },
  ],
  ["parallel arrays", { city: ["Lima", "Oslo"], people: [10, 1] }],
  ["nested parallel arrays", { source: "census", daily: { city: ["Lima", "Oslo"], people: [10, 1] } }],
  [
    "parallel arrays beside their units",
    {
      daily_units: { city: "name", people: "millions", area: "km²" },
      daily: { city: ["Lima", "Oslo"], people: [10, 1] },
    },
  ],
  [
    "parallel arrays before the units of some",
    { daily: { city: ["Lima", "Oslo"], people: [10, 1] }, units: { people: "millions" } },
  ],
  [
    "a nested grid",
    {
      result: {
        columns: ["city", "people"],
        rows: [
          ["Lima", 10],
          ["Oslo", 1],
        ],
      },
    },
  ],
])("reads %s", async (_, value) => {
  expect(await importJson(value)).toMatchObject({
    name: "shop",
    names: ["city", "people"],
    rows: [
      ["Lima", 10],
      ["Oslo", 1],
    ],
  });
});

test.each([
  ["nested keyed records", { places: { pe: lima, no: oslo } }],
  [
    "the split layout of pandas",
    { columns: ["city", "people"], index: ["pe", "no"], data: [lima, oslo].map(Object.values) },
  ],
  ["columns with a text index", { city: { pe: "Lima", no: "Oslo" }, people: { pe: 10, no: 1 } }],
])("keeps the keys of %s", async (_, value) => {
  expect((await importJson(value)).rows).toEqual([
    ["pe", "Lima", 10],
    ["no", "Oslo", 1],
  ]);
});

test("each group of parallel arrays with units is a table", async () => {
  const units = { time: "iso8601", rain: "mm" };
  const result = await importJson({
    hourly_units: units,
    hourly: { time: ["2026-03-01T00:00", "2026-03-01T01:00"], rain: [0.5, 0] },
    daily_units: units,
    daily: { time: ["2026-03-01"], rain: [0.5] },
  });
  expect(listTables(result)).toEqual([
    ["hourly", 2],
    ["daily", 1],
  ]);
});

test("keyed records stay one table when one of them has lists in place of text", async () => {
  const user = { email: "a@example.com", phone: "none" };
  const result = await importJson({
    ann: user,
    bo: user,
    cy: { email: ["c@example.com"], phone: ["none"], fax: ["none"] },
  });
  expect(listTables(result)).toEqual([["shop", 3]]);
});

test("several nested lists are named by their paths", async () => {
  const result = await importJson({ data: { cities: [lima, oslo], shops: { edges: [{ node: { n: 1 } }] } } });
  expect(listTables(result)).toEqual([
    ["data_cities", 2],
    ["data_shops_edges", 1],
  ]);
});

test("a sole top-level list keeps the file's name beside a deeper list", async () => {
  expect(listTables(await importJson({ results: [lima], included: { cities: [oslo] } }))).toEqual([
    ["shop", 1],
    ["included_cities", 1],
  ]);
});

test("fields are flattened at any depth", async () => {
  expect((await importJson([{ a: { b: { c: { d: { e: 1 } } } } }])).names).toEqual(["a_b_c_d_e"]);
});

test("NaN and Infinity are NULL outside strings, also at chunk boundaries", async () => {
  const records = Array.from({ length: 9_000 }, (_, index) => `{"n":${index},"a": NaN,"b":-Infinity,"c":"x: NaN"}`);
  const { into } = await importJson(`[${records}]`);
  expect(selectRows(into, "SELECT count(*), a, b, c FROM shop GROUP BY a, b, c")).toEqual([
    [9_000, null, null, "x: NaN"],
  ]);
});

test("excessive nesting is refused with the limit", async () => {
  await expect(importJson("[".repeat(100_000))).rejects.toThrow("201 levels deep on line 1; the limit is 200");
});

describe("child tables", () => {
  const mug = { product: "Mug" };
  const pan = { product: "Pan" };
  const joinByKey = "SELECT buyer, product FROM shop JOIN shop_items USING (shop_key) ORDER BY 1, 2";

  test("a child refers to its parent's id, and the JSON column stays", async () => {
    const { into, rows } = await importJson([
      { id: "007", items: [mug, pan] },
      { id: "8", items: [mug] },
    ]);
    expect(rows[1]).toEqual(["8", '[{"product":"Mug"}]']);
    expect(selectRows(into, "SELECT * FROM shop_items")).toEqual([
      ["007", "Mug"],
      ["007", "Pan"],
      ["8", "Mug"],
    ]);
  });

  test("a grandchild joins through a generated key", async () => {
    const { into } = await importJson([{ id: 1, cart: { items: [mug, { ...pan, fees: [{ n: 3 }, { n: 4 }] }] } }]);
    const sql = "SELECT product, n FROM shop_cart_items JOIN shop_cart_items_fees USING (shop_cart_items_key)";
    expect(selectRows(into, sql)).toEqual([
      ["Pan", 3],
      ["Pan", 4],
    ]);
  });

  test("generated keys continue on append", async () => {
    const { into } = await importJson([{ buyer: "Ann", items: [mug] }]);
    await importJson([{ buyer: "Bo", items: [pan] }], { into, existing: "append" });
    expect(selectRows(into, joinByKey)).toEqual([
      ["Ann", "Mug"],
      ["Bo", "Pan"],
    ]);
  });

  test("replacing a parent removes the child rows that the file no longer has", async () => {
    const { into } = await importJson([{ id: 1, items: [mug] }]);
    await importJson([{ id: 1, items: [] }], { into, existing: "replace" });
    expect(selectRows(into, "SELECT count(*) FROM shop_items")).toEqual([[0]]);
  });

  test("a child table never replaces an unrelated table", async () => {
    const { into } = await importFile("n\n5\n", { name: "shop_items.csv" });
    const result = await importJson([{ id: 1, items: [mug] }], { into, existing: "replace" });
    expect(listTables(result)).toEqual([
      ["shop", 1],
      ["shop_items_2", 1],
    ]);
    expect(selectRows(into, "SELECT * FROM shop_items")).toEqual([[5]]);
  });
});
