import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

let server: TestServer;

beforeAll(async () => {
  const path = makeDatabase(`
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
    CREATE TABLE "order" (id INTEGER PRIMARY KEY, customer_id INTEGER, status TEXT, total REAL);
    CREATE VIEW locals AS SELECT * FROM customers c WHERE city = 'Oslo'`);
  server = await startTestServer({ files: [path] });
});

test.each([
  ["SELECT * FROM customers WHERE id = 1", [], []],
  ["SELECT sum(total) FROM [order]", ["order"], []],
  ["SELECT * FROM customers WHERE name LIKE '%a%'", ["customers"], []],
  [
    "SELECT name FROM customers AS c WHERE c.city = 'Oslo'",
    ["customers"],
    ["CREATE INDEX customers_city ON customers (city)"],
  ],
  ["SELECT * FROM locals", ["customers"], ["CREATE INDEX customers_city ON customers (city)"]],
  [
    "SELECT * FROM [order] WHERE total > 5 AND status = 'open'",
    ["order"],
    ['CREATE INDEX order_status_total ON "order" (status, total)'],
  ],
  [
    "SELECT o.* FROM customers c JOIN [order] o ON o.customer_id = c.id WHERE c.name = 'Ada'",
    ["order"],
    ["CREATE INDEX customers_name ON customers (name)", 'CREATE INDEX order_customer_id ON "order" (customer_id)'],
  ],
])("%s", async (sql, full_scans, indexes) => {
  expect(await server.call("explain", { sql })).toMatchObject({ full_scans, indexes });
});

test("takes parameters, and a statement that already starts with EXPLAIN", async () => {
  const text = await server.text("explain", {
    sql: "EXPLAIN QUERY PLAN SELECT * FROM customers WHERE name = ?",
    params: ["Ada"],
  });
  expect(text).toBe(
    "SCAN customers\nFull scan of customers. This would avoid a scan:\nCREATE INDEX customers_name ON customers (name);",
  );
});
