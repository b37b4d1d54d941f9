import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

const schema = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
  INSERT INTO customers VALUES (1, 'Kim'), (2, 'Kim'), (3, 'O''Neil');
  CREATE TABLE sales (
    id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, region TEXT, quantity INTEGER, price_usd REAL,
    discount_pct REAL, wait_seconds INTEGER);
  INSERT INTO sales VALUES
    (1, 1, 'north', 2, 10.5, 0.1, 30), (2, 2, 'north', 1, 5, 0.25, 90), (3, 2, NULL, 3, 1, 0, 45), (4, 3, '', 1, 2, 0.5, 10);
  CREATE TABLE fees (id INTEGER PRIMARY KEY, currency TEXT, amount REAL);
  INSERT INTO fees VALUES (1, 'USD', 1.5), (2, 'EUR', 2.5), (3, 'EUR', 4)`;
const calendar = { timeZone: "UTC", today: "2025-01-01" };
const dollars = { type: "currency", code: "USD" };
const createField = (entity, name) => ({ type: "field", entity, name });
const createSum = (entity, name) => ({
  name: "total",
  expression: { type: "aggregate", name: "sum", args: [createField(entity, name)] },
});

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ forApp: true, files: [makeDatabase(schema)] });
});

async function describeSql(sql: string) {
  const { columns } = await server.call("run_select", { sql });
  return (await server.call("describe_columns", { sql, names: columns.map(({ name }) => name) })).columnInfo;
}

async function runSemantic(query) {
  const { sql, columnInfo } = await server.call("compile_query", { query, ...calendar });
  const { columns, rows } = await server.call("run_select", { sql });
  return { names: columns.map(({ name }) => name), rows, columnInfo };
}

test.each([
  ["sum(quantity * price_usd)", dollars, true],
  ["round(sum(s.price_usd * (1 - discount_pct)), 2)", dollars, true],
  ["sum(CASE WHEN quantity > 1 THEN price_usd ELSE 0 END)", dollars, true],
  ["sum(price_usd) / count(*)", dollars, false],
  ["avg(price_usd)", dollars, false],
  ["sum(sum(price_usd)) OVER ()", dollars, false],
  ["sum(price_usd * 0.92)", { type: "currency" }, true],
  ["100 * sum(price_usd) / (SELECT sum(price_usd) FROM sales)", undefined, false],
  ["avg(discount_pct)", { type: "percent", scale: 1 }, false],
  ["avg(discount_pct) * 100", { type: "percent", scale: 100 }, false],
  ["round(100.0 * count(region) / count(*), 1)", { type: "percent", scale: 100 }, false],
  ["100 * sum(price_usd) / count(*)", { type: "currency" }, false],
  ["max(wait_seconds)", { type: "duration", unit: "second" }, false],
  ["sum(wait_seconds) / 60.0", undefined, true],
  ["count(price_usd)", undefined, true],
  ["count(DISTINCT customer_id)", undefined, false],
])("%s is traced to its format and additivity", async (expression, format, isAdditive) => {
  const [key, value] = await describeSql(`SELECT region, ${expression} AS x FROM sales s GROUP BY 1`);
  expect([key.isGroupKey, value.format, value.isAdditive]).toEqual([true, format, isAdditive]);
});

test("a column is traced through a CTE and a star", async () => {
  const columnInfo = await describeSql(
    "WITH t AS (SELECT region, avg(price_usd) AS x FROM sales GROUP BY region) SELECT * FROM t",
  );
  expect(columnInfo[1]).toEqual({ format: dollars, isAdditive: false, isGroupKey: false });
});

test("an amount in several currencies takes its currency from its row", async () => {
  expect((await describeSql("SELECT sum(amount), currency FROM fees GROUP BY currency"))[0].format).toEqual({
    type: "currency",
    codeColumn: 1,
  });
  expect((await describeSql("SELECT sum(amount) FROM fees"))[0].format).toEqual({ type: "currency" });

  const semantic = { dimensions: [], measures: [createSum("fees", "amount")], stages: [] };
  const { names, rows, columnInfo } = await runSemantic(semantic);
  expect(columnInfo[1].format).toEqual({ type: "currency", codeColumn: 0 });
  const euros = rows.filter(([code]) => code === "EUR");
  const plan = await server.call("plan_drill_down", {
    query: { semantic },
    names,
    rows: euros,
    column: 1,
    ...calendar,
  });
  expect((await runSemantic(plan.rows)).rows.map(([id]) => id)).toEqual([2, 3]);
});

test("two customers of one name keep their own rows", async () => {
  const dimensions = [
    { name: "id", expression: createField("customers", "id"), hidden: true },
    { name: "name", expression: createField("customers", "name") },
  ];
  const query = { semantic: { dimensions, measures: [createSum("sales", "quantity")], stages: [] } };
  const plan = await server.call("plan_drill_down", {
    query,
    names: ["name", "total"],
    rows: [["Kim", 4]],
    column: 1,
    ...calendar,
  });
  expect((await runSemantic(plan.rows)).rows.map(([id]) => id)).toEqual([2, 3]);
});

test.each([
  [
    "SELECT region, count(*) FROM sales WHERE id = 2 OR id > 2 GROUP BY region",
    [
      ["north", 1],
      [null, 1],
    ],
    [2, 3],
  ],
  [
    "SELECT upper(name) AS who, count(*) FROM sales JOIN customers c ON c.id = customer_id GROUP BY who",
    [["O'NEIL", 1]],
    [4],
  ],
  ["SELECT region, count(*) FROM sales GROUP BY region, customer_id", [["north", 1]], undefined],
  ["SELECT region, count(*) FILTER (WHERE quantity > 1) n FROM sales GROUP BY 1", [["north", 1]], [1]],
  ["SELECT region, sum(CASE WHEN id = 2 OR id = 3 THEN 1 ELSE 0 END) FROM sales GROUP BY 1", [["north", 1]], [2]],
  ["SELECT region, avg(CASE WHEN id = 2 THEN 1 ELSE 0 END) FROM sales GROUP BY 1", [["north", 0.5]], [1, 2]],
  ["SELECT region, 1.0 * count(*) FILTER (WHERE id = 2) / count(*) FROM sales GROUP BY 1", [["north", 0.5]], [1, 2]],
  ["SELECT region, quantity FROM sales", [["north", 1]], undefined],
])("the rows behind a point of %s are listed only if its row identifies its group", async (sql, rows, expectedIds) => {
  const { rowsSql } = await server.call("plan_drill_down", {
    query: { sql },
    names: ["a", "b"],
    rows,
    column: 1,
    ...calendar,
  });
  const result = rowsSql && (await server.call("run_select", { sql: rowsSql }));
  const idIndex = result?.columns.findIndex(({ name }) => name === "id");
  expect(result?.rows.map((row) => row[idIndex])).toEqual(expectedIds);
});

test("the aggregated column of a wide table follows its first column", async () => {
  const query = { semantic: { dimensions: [], measures: [createSum("sales", "wait_seconds")], stages: [] } };
  const plan = await server.call("plan_drill_down", { query, names: ["total"], rows: [[175]], column: 0, ...calendar });
  const expected = ["id", "wait_seconds", "customer_id", "region", "quantity", "price_usd", "discount_pct"];
  expect((await runSemantic(plan.rows)).names).toEqual(expected);
});

test.each([
  ["SELECT sum(quantity * price_usd) FROM sales", "SELECT quantity * price_usd AS value, *\nFROM sales"],
  ["SELECT count(DISTINCT region) FROM sales", "SELECT region AS value, *\nFROM sales"],
  ["SELECT count(*) FROM sales", "SELECT *\nFROM sales"],
  ["SELECT sum(amount) FROM fees", "SELECT *\nFROM fees"],
])("the rows behind %s start with the aggregated value only on a wide table", async (sql, expected) => {
  const selection = { query: { sql }, names: ["total"], rows: [[1]], column: 0, ...calendar };
  expect((await server.call("plan_drill_down", selection)).rowsSql).toBe(expected);
});
