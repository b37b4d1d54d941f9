import { expect, test } from "vitest";
import { createAggregate, createCount, createField, createMetric, startSemanticServer } from "@/test/semantic-server";

// `status` is filled on the first line of an order, and `channel` and `shipping` on every line.
const schema = (deletedLines: string) => `
  CREATE TABLE lines (order_id TEXT, product TEXT, quantity INT, unit_price REAL, shipping REAL, status TEXT, channel TEXT, is_deleted INT);
  INSERT INTO lines VALUES
    ('A', 'rye', 1, 1, 5, 'paid', 'web', 0), ('A', 'tart', 1, 2, 5, NULL, 'web', 0),
    ('B', 'rye', 4, 1, 7, 'void', 'web', 0), ('B', 'tart', 4, 2, 7, NULL, 'web', 0),
    ('C', 'rye', 16, 1, 9, 'paid', 'shop', 0), ('C', 'tart', 16, 2, 9, NULL, 'shop', 0),
    ('D', 'rye', 64, 1, 3, 'paid', 'shop', 0);
  UPDATE lines SET is_deleted = 1 WHERE rowid IN (${deletedLines})`;
const orders = "lines by order_id";

async function startShop({ deletedLines = "", table = "lines", formula = "" }) {
  const server = await startSemanticServer({ "shop.db": schema(deletedLines) });
  const next = { type: "filter", table, formula };
  if (formula) await server.call("change_definition", { database: "shop", isAdmin: true, next });
  const getTotals = async (options = {}) => {
    const measures = [createCount(orders), createAggregate("sum", "lines", "shipping"), createMetric("revenue")];
    const results = await Promise.all(measures.map((measure) => server.ask("shop", measure, options)));
    const [orderCount, shipping, revenue] = results.map(({ rows }) => rows[0][0]);
    return { orderCount, shipping, revenue };
  };
  return { server, getTotals };
}

test("an order whose lines are all deleted is left out, with a warning", async () => {
  const { server, getTotals } = await startShop({ deletedLines: "1, 3, 4" });
  expect(await getTotals()).toEqual({ orderCount: 3, shipping: 17, revenue: 114 });
  expect((await server.ask("shop", createCount(orders))).warnings).toEqual([expect.stringContaining("is_deleted")]);
});

test("a defined filter on a line-level column filters the orders", async () => {
  const { getTotals } = await startShop({ formula: "product = 'tart'" });
  expect(await getTotals()).toEqual({ orderCount: 3, shipping: 21, revenue: 42 });
});

test.each([
  ["lines", "status = 'paid'"],
  ["lines", "status not in ('void')"],
  [orders, "status = 'paid'"],
])("a filter of %s on a column that is filled once (%s) applies to every line", async (table, formula) => {
  const { getTotals } = await startShop({ table, formula });
  expect(await getTotals()).toEqual({ orderCount: 3, shipping: 17, revenue: 115 });
});

test("a filter may test a line-level and an order-level column", async () => {
  const { getTotals } = await startShop({ formula: "product = 'tart' and status = 'paid'" });
  expect(await getTotals()).toEqual({ orderCount: 2, shipping: 14, revenue: 34 });
});

test("a query that tests an order-level column skips the default filter on it", async () => {
  const { getTotals } = await startShop({ formula: "channel = 'web'" });
  const filter = { type: "in", values: ["shop"], args: [createField("lines", "channel")] };
  expect(await getTotals({ filter })).toEqual({ orderCount: 2, shipping: 12, revenue: 112 });
});
