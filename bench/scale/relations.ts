import { basename, join } from "node:path";
import Database from "better-sqlite3";
import { launchEnvVariable } from "@/core/contract/launch";
import { TestApp } from "@/e2e/app";
import { appServerPath } from "@/test/programs";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";
import { postJson, type ScaleContext } from "./clients";

const orderCounts = [3_000, 30_000, 300_000];

/** Ten orders a customer. As in most real files, the foreign key has no index. */
function createShopDatabase(bench: BenchmarkContext, orders: number): string {
  const path = join(bench.createTempDirectory(), `shop_${orders}.db`);
  const numbers = `WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${orders})`;
  const schema = `
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT, credit INTEGER);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, state TEXT, total INTEGER);
    ${numbers} INSERT INTO customers SELECT n, 'name ' || n, 'city ' || (n % 40), n % 900 FROM numbers LIMIT ${orders / 10};
    ${numbers} INSERT INTO orders SELECT n, 1 + n * 7919 % ${orders / 10}, 'state ' || (n % 7), n * 31 % 997 FROM numbers`;
  new Database(path).exec(schema).close();
  return path;
}

/** Times joins in both directions of a foreign key: many-to-one and one-to-many. */
export async function timeRelations(bench: BenchmarkContext, { timings }: ScaleContext): Promise<void> {
  const files = orderCounts.map((orders) => createShopDatabase(bench, orders));
  const app = await TestApp.start({ files });
  bench.onEnd(() => app.close());
  const directions = [
    { table: "orders", relation: "customers", amount: "total", group: "customers.city" },
    { table: "customers", relation: "orders", amount: "credit", group: "orders.state" },
  ];
  for (const database of files.map((file) => basename(file, ".db"))) {
    for (const { table, relation, amount, group } of directions) {
      const intents = {
        FILTER: { params: {}, constraints: { count: true, fields: ["id"], order_by: [{ field: amount }] } },
        AGGREGATE: {
          params: { group_by: [group], metrics: [{ op: "count" }, { op: "sum", field: amount }] },
          constraints: {},
        },
      };
      for (const [intent, { params, constraints }] of Object.entries(intents)) {
        await timings.measure(`300,000 orders: /api/context ${intent}, ${table} with ${relation}`, (round) =>
          postJson(app, "/api/context", {
            intent,
            context_schema: { database, table, relations: [relation] },
            retrieval_params: { ...params, filter_conditions: [{ field: "orders.total", op: "gt", value: round }] },
            response_constraints: constraints,
          }),
        );
      }
    }
  }
  await app.stop();
}

/** Times the dry run, apply and undo calls of a write, on the app's own MCP server. */
export async function timeWrites(bench: BenchmarkContext, { timings }: ScaleContext): Promise<void> {
  const writes = {
    "one row": "UPDATE orders SET total = total + 1 WHERE id = 1",
    "every row": "UPDATE orders SET total = total + 1",
    "a REPLACE of every row": "REPLACE INTO orders SELECT id, customer_id, state, total + 1 FROM orders",
  };
  for (const orders of orderCounts) {
    const file = createShopDatabase(bench, orders);
    const launch = { dataDir: bench.createTempDirectory(), files: [file], allowWrites: true, forApp: true };
    const server = await RpcClient.start([process.execPath, appServerPath], {
      [launchEnvVariable]: JSON.stringify(launch),
    });
    bench.onEnd(() => server.close());
    const callTool = async (name: string, args: object): Promise<Record<string, unknown> | undefined> =>
      (await server.call(name, { database: basename(file, ".db"), ...args })).structuredContent;

    for (const [name, sql] of Object.entries(writes)) {
      await timings.measure(`300,000 orders: write trial, ${name}`, () => callTool("dry_run_write", { sql }));
      const approved = await callTool("dry_run_write", { sql });
      await timings.measure(`300,000 orders: approval and Undo, ${name}`, async () => {
        const applied = await callTool("apply_write", { sql, approved });
        await callTool("undo_write", { undo_id: applied?.undo_id });
      });
    }
    await server.close();
  }
}
