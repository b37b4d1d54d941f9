import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "../mcp-server";
import { createAggregate, createCount, createField } from "../semantic-server";
import { connectToServer, describeServer } from "./conformance";
import { createServerDatabase } from "./databases";

describeServer("postgres", () => {
  let server: TestServer;
  let database: string;
  let url: string;

  beforeAll(async () => {
    url = await createServerDatabase(
      "postgres",
      `CREATE TABLE parcels (id int PRIMARY KEY, weight real, fee money, tags text[]);
       INSERT INTO parcels VALUES (1, 16000000, 1200.5, '{a,b}'), (2, 0.1, 3, '{a}'), (3, 0.4, 4.5, '{a}');
       CREATE TABLE scans AS SELECT timestamptz '2026-03-31 23:30:00Z' AS scanned_at;
       CREATE SCHEMA billing; CREATE TABLE billing."RefundRequests" (reason text)`,
    );
    database = url.split("/").at(-1);
    server = await startTestServer({ files: [url], forApp: true });
  });

  async function evaluate(expression, options = {}, timeZone = "UTC") {
    const query = { dimensions: [], measures: [{ name: "result", expression }], stages: [], ...options };
    const { sql } = await server.call("compile_query", { database, query, timeZone, today: "2026-06-15" });
    return (await server.call("run_select", { database, sql })).rows;
  }

  test("a real column is summed without rounding to single precision", async () => {
    expect(await evaluate(createAggregate("sum", "parcels", "weight"))).toEqual([[16_000_000.5]]);
  });

  test("a real column equals the decimal that it shows", async () => {
    const filter = { type: "in", values: [0.1], args: [createField("parcels", "weight")] };
    expect(await evaluate(createCount("parcels"), { filter })).toEqual([[1]]);
  });

  test("a money column is compared with a number and averaged", async () => {
    const filter = {
      type: "compare",
      operator: "<",
      args: [createField("parcels", "fee"), { type: "literal", value: 10 }],
    };
    expect(await evaluate(createAggregate("avg", "parcels", "fee"), { filter })).toEqual([[3.75]]);
  });

  test("a timestamptz is listed in the user's time zone", async () => {
    const dimensions = [{ name: "scanned_at", expression: createField("scans", "scanned_at") }];
    expect(await evaluate(undefined, { dimensions, measures: [] }, "Asia/Tokyo")).toEqual([["2026-04-01 08:30:00"]]);
  });

  test("a period is compared with the unconverted timestamptz column, in the user's time zone", async () => {
    const period = { type: "range", from: "2026-04-01", until: "2026-05-01" };
    const filter = { type: "inPeriod", period, args: [createField("scans", "scanned_at")] };
    const query = { dimensions: [], measures: [{ name: "n", expression: createCount("scans") }], stages: [], filter };
    const { sql } = await server.call("compile_query", {
      database,
      query,
      timeZone: "Asia/Tokyo",
      today: "2026-06-15",
    });
    expect(sql).toContain("scanned_at >= (TIMESTAMPTZ '2026-03-31 15:00:00+00')");
    expect((await server.call("run_select", { database, sql })).rows).toEqual([[1]]);
  });

  test("a suggested table name is quoted", async () => {
    const { hint } = await server.fail("run_select", { database, sql: "SELECT * FROM billing.RefundRequests" });
    expect(hint).toBe('Did you mean billing."RefundRequests"?');
  });

  test.each(["dry_run_write", "run_exec"])("with writes off, %s says that a server is read-only", async (tool) => {
    expect((await server.fail(tool, { database, sql: "DELETE FROM scans" })).message).toContain("only reads");
  });

  test("a search with no table says that no table is indexed", async () => {
    const { message, hint } = await server.fail("search", { database, query: "late" });
    expect(message).toContain("No table has a search index");
    expect(hint).toContain("billing.RefundRequests");
  });

  test("sslmode=require on a server without TLS names the cause", async () => {
    await expect(async () => (await connectToServer(`${url}?sslmode=require`)).listTables()).rejects.toThrow(
      "does not support TLS",
    );
  });

  test("a row counts for each element of an array", async () => {
    const dimensions = [{ name: "tag", expression: createField("parcels.tags", "tag") }];
    expect(Object.fromEntries(await evaluate(createCount("parcels"), { dimensions }))).toEqual({ a: 3, b: 1 });
  });
});
