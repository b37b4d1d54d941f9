import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

let server: TestServer;
beforeAll(async () => {
  const shop = makeDatabase(`
    CREATE TABLE orders (id INTEGER PRIMARY KEY, note TEXT, order_date TEXT, shipped TEXT);
    CREATE TABLE items (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, quantity INTEGER, unit_price REAL);
    INSERT INTO orders VALUES (1, 'gift', '2025-01-31', '01/02/2025'), (2, 'rush', '2025-01-02', '31/12/2024'), (3, 'gift', '2025-03-01', '02/03/2025');
    INSERT INTO items VALUES (1, 1, 2, 5), (2, 1, 1, 5), (3, 2, 1, 20), (4, 3, 3, 1)`);
  server = await startTestServer({ files: [shop], forApp: true });
  const definition = { type: "metric", name: "takings", table: "items", formula: "sum(quantity * unit_price)" };
  await server.call("change_definition", { database: "shop", isAdmin: true, next: definition });
  const next = { type: "column", table: "orders", column: "shipped", role: "time", format: "DMY" };
  await server.call("change_definition", { database: "shop", isAdmin: true, next });
});

function aggregateOrders(retrieval_params) {
  const context_schema = { database: "shop", table: "orders" };
  return server.call("context_query", {
    intent: "AGGREGATE",
    context_schema,
    retrieval_params,
    response_constraints: {},
  });
}

test("a named metric of another table is grouped by month beside a plain count", async () => {
  const { results } = await aggregateOrders({
    group_by: [{ field: "order_date", unit: "month" }],
    metrics: [{ metric: "takings" }, { op: "count" }],
  });
  expect(results).toEqual([
    { order_date: "2025-01", takings: 35, count: 2 },
    { order_date: "2025-03", takings: 3, count: 1 },
  ]);
});

test("a named metric respects query_text and filters", async () => {
  const filter_conditions = [{ field: "order_date", op: "eq", value: "2025-01" }];
  const { results } = await aggregateOrders({
    query_text: "gift",
    filter_conditions,
    metrics: [{ metric: "takings" }],
  });
  expect(results).toEqual([{ takings: 15 }]);
});

test("the reply states the definition that a metric rests on", async () => {
  const { assumptions } = await aggregateOrders({ metrics: [{ metric: "takings" }] });
  expect(assumptions).toEqual([expect.stringContaining("unit_price")]);
});

test("a query in the plain forms has no assumptions", async () => {
  expect(await aggregateOrders({})).toEqual({ results: [{ count: 3 }], truncated: false });
});

test("a filter reads a date in the same encoding as the time bucket", async () => {
  const filter_conditions = [{ field: "shipped", op: "gte", value: "2025-01" }];
  const { results } = await aggregateOrders({ filter_conditions, group_by: [{ field: "shipped", unit: "quarter" }] });
  expect(results).toEqual([{ shipped: "2025-Q1", count: 2 }]);
});
