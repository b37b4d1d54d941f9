import { beforeAll, expect, test } from "vitest";
import { summarizeForChecks } from "@/core/contract/rows";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { describeServer } from "@/test/servers/conformance";
import { createServerDatabase, executeAsSuperuser } from "@/test/servers/databases";

for (const engine of ["postgres", "mysql"] as const) {
  describeServer(engine, () => {
    let server: TestServer;

    beforeAll(async () => {
      const url = await createServerDatabase(engine);
      await executeAsSuperuser(
        url,
        "CREATE TABLE customers(id INTEGER PRIMARY KEY, name VARCHAR(40), credit INTEGER)",
        "INSERT INTO customers VALUES (1, 'Ada King', 20), (2, 'Alan Turing', 20), (3, 'Grace Hopper', 5)",
        "CREATE TABLE orders(customer_id INTEGER, total DECIMAL(8, 2), placed_at TIMESTAMP)",
        "INSERT INTO orders VALUES (1, 5, '1997-01-05 09:00:00'), (1, 6, '1997-12-31 15:30:00'), (2, 7, '1998-03-01 00:00:00')",
        "CREATE VIEW sales AS SELECT c.credit, o.total FROM customers c JOIN orders o ON o.customer_id = c.id",
      );
      server = await startTestServer({ files: [url], forApp: true });
    });

    test("the profile has native types, an inferred join and matching values", async () => {
      const { tables, joins, matches } = await server.call("get_schema", { question: "Orders of grace hopper" });
      const orders = tables.find(({ name }) => name === "orders");
      expect(orders?.columns.map(({ kind }) => kind)).toEqual(["integer", "real", "date"]);
      expect(joins).toMatchObject([{ from: { table: "orders" }, to: { table: "customers" }, inferred: true }]);
      expect(matches).toMatchObject([{ value: "Grace Hopper" }]);
    });

    const join = "FROM customers c JOIN orders o ON o.customer_id = c.id";
    test.each([
      ["SELECT name FROM customers ORDER BY credit DESC LIMIT 1", ["tie"]],
      [
        `SELECT name ${engine === "mysql" ? "#" : "--"} who's first\nFROM customers ORDER BY credit DESC LIMIT 1`,
        ["tie"],
      ],
      ["SELECT id FROM customers WHERE name = 'Grace Hoper'", ["near_values"]],
      [`WITH j AS (SELECT c.credit ${join}) SELECT sum(credit) FROM j`, ["multiplied_rows"]],
      ["SELECT sum(credit) FROM sales", ["multiplied_rows"]],
      ["SELECT count(*) FROM orders WHERE placed_at BETWEEN '1997-01-01' AND '1997-12-31'", ["date_bound"]],
      ...(engine === "postgres"
        ? [
            "(placed_at AT TIME ZONE 'UTC') BETWEEN '1997-01-01' AND '1997-12-31'",
            "orders.placed_at AT TIME ZONE 'UTC' <= '1997-12-31'",
            "placed_at::timestamptz = '1997-12-31'::timestamp with time zone",
            "placed_at BETWEEN '1997-01-01'::date AND '1997-12-31'::date",
          ]
        : ["convert_tz(placed_at, '+00:00', '+01:00') = DATE '1997-12-31'"]
      ).map((condition) => [`SELECT count(*) FROM orders WHERE ${condition}`, ["date_bound"]]),
      ["SELECT count(*) FROM orders WHERE placed_at <= cast('1997-12-31' AS date)", ["date_bound"]],
      ["SELECT count(*) FROM orders WHERE cast(placed_at AS date) <= date('1997-12-31')", []],
      ["SELECT count(*) FROM orders WHERE placed_at <= cast('1997-12-30' AS date) + INTERVAL '1' DAY", []],
      ["SELECT credit / 3 FROM customers", engine === "postgres" ? ["integer_division"] : []],
      [`SELECT c.name, sum(o.total) / count(*) ${join} GROUP BY c.name`, []],
    ])("the checks of %s find %j", async (sql, kinds) => {
      const summary = summarizeForChecks(await server.call("run_select", { sql }));
      const { findings } = await server.call("check_result", { sql, ...summary, elapsedMs: 10_000 });
      expect(findings.map(({ kind }) => kind)).toEqual(kinds);
    });
  });
}
