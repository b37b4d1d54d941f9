import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

let server: TestServer;

beforeAll(async () => {
  const shop = makeDatabase("CREATE TABLE orders(city, total); INSERT INTO orders VALUES ('Oslo', 5), ('Oslo', 6)");
  const plan = makeDatabase("CREATE TABLE goals(city, goal); INSERT INTO goals VALUES ('Oslo', 20)", "plan.db");
  server = await startTestServer({ files: [shop, plan] });
});

test.each([
  ["g.city, sum(o.total)", undefined],
  ["sum(g.goal), upper(g.city) AS name, 7", [expect.stringContaining("repeats rows of")]],
  ["sum(g.goal)", [expect.stringContaining("repeats rows of")]],
])("SELECT %s with GROUP BY ALL is checked for multiplied rows", async (columns, expectedNotices) => {
  const sql = `SELECT ${columns} FROM shop.orders o JOIN plan.goals g ON g.city = o.city GROUP BY ALL`;
  expect((await server.call("run_select", { databases: ["shop", "plan"], sql })).notices).toEqual(expectedNotices);
});
