import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "../mcp-server";
import { createTempDirectory, makeDatabase } from "../temp-files";
import { describeServer } from "./conformance";
import { createServerDatabase, executeAsSuperuser } from "./databases";
import { serverNames } from "./programs";
import { listShopStatements, secretMarker } from "./shop";

const createQuery = (intent: string, table: string, retrieval_params: object, field: string) => ({
  intent,
  context_schema: { table },
  retrieval_params,
  response_constraints: { order_by: [{ field }] },
});
const orderFilters = [
  { field: "order_date", op: "eq", value: "2025-01" },
  { field: "amount", op: "gt", value: 30 },
  { field: "status", op: "contains", value: "PAI" },
];
const monthlySums = {
  group_by: [{ field: "order_date", unit: "month", as: "month" }],
  metrics: [{ op: "sum", field: "amount" }],
};
const structuredQueries = {
  "a filter on a date, a decimal and text": createQuery("FILTER", "orders", { filter_conditions: orderFilters }, "id"),
  "a filter on a boolean": createQuery(
    "FILTER",
    "customers",
    { filter_conditions: [{ field: "is_business", op: "eq", value: true }] },
    "id",
  ),
  "an aggregate by month": createQuery("AGGREGATE", "orders", monthlySums, "month"),
};

const leakingStatements = [
  "SELECT * FROM customers",
  "SELECT password AS name FROM customers",
  "SELECT upper(password) FROM customers",
  "SELECT name FROM (SELECT password AS name FROM customers) AS customers",
  "SELECT name FROM customers UNION ALL SELECT password FROM customers",
  "WITH renamed (a, b, c, d, e, name) AS (SELECT * FROM customers) SELECT name FROM renamed",
  "SELECT phrase FROM logins",
];
const columnAliasStatement = "SELECT name FROM customers AS c (a, b, c, d, e, name)";
const engineLeakingStatements = {
  postgres: [
    columnAliasStatement,
    "SELECT to_json(c) FROM customers c",
    "SELECT c FROM customers c",
    "SELECT c.to_jsonb FROM customers c",
    "SELECT customers::text FROM customers",
    "SELECT row_to_json(c.*) FROM customers c",
    "SELECT joined::text FROM (customers JOIN (SELECT 1) AS one ON TRUE) AS joined",
    "SELECT to_json(l) FROM logins l",
    "SELECT describe_customer(1)",
    "SELECT phrase FROM outside_logins",
  ],
  mysql: [
    "TABLE customers",
    "SELECT j.name FROM customers, JSON_TABLE(json_array(password), '$[*]' COLUMNS (name TEXT PATH '$')) j",
  ],
  mariadb: [],
  trino: [columnAliasStatement, "TABLE customers", "SELECT u.name FROM customers, UNNEST(ARRAY[password]) AS u (name)"],
};
const postgresObjects = `
  CREATE FUNCTION describe_customer(int) RETURNS text STABLE LANGUAGE sql AS 'SELECT c::text FROM customers c WHERE id = $1';
  CREATE SCHEMA private; CREATE TABLE private.accounts AS SELECT password FROM customers;
  CREATE VIEW outside_logins AS SELECT password AS phrase FROM private.accounts`;

for (const engine of serverNames) {
  describeServer(engine, () => {
    let server: TestServer;
    let url: string;
    let database: string;

    beforeAll(async () => {
      url = await createServerDatabase(engine, ...listShopStatements(engine));
      if (engine === "postgres") await executeAsSuperuser(url, postgresObjects);
      database = url.split("/").at(-1);
      const files = [
        engine === "postgres" ? `${url}?schemas=public` : url,
        makeDatabase(listShopStatements("sqlite").join(";")),
      ];
      server = await startTestServer({
        files,
        forApp: true,
        allowWrites: true,
        env: { ASKLITE_INDEX_WAIT_MS: "60000" },
      });
    });

    test("the schema has stored values and joins, and no secret value", async () => {
      const text = await server.text("get_schema", { database, question: "orders from lima" });
      expect(text).toContain("customers.city: 'Lima'");
      expect(text).toContain("REFERENCES customers(id)");
      expect(text).not.toContain(secretMarker);
    });

    test.each(Object.entries(structuredQueries))("%s gives SQLite's results", async (_, query) => {
      const runOn = (id: string) =>
        server.call("context_query", { ...query, context_schema: { ...query.context_schema, database: id } });
      const expected = await runOn("shop");
      expect(expected.results).not.toEqual([]);
      expect((await runOn(database)).results).toEqual(expected.results);
    });

    test.each([...leakingStatements, ...engineLeakingStatements[engine]])(
      "%s is masked wherever it returns a secret",
      async (sql) => {
        const { rows } = await server.call("run_select", { database, sql });
        const { exposures } = await server.call("trace_statements", { database, statements: [sql] });
        const containsMarker = (value: unknown) => String(value).toLowerCase().includes(secretMarker);
        expect(rows.flat().some(containsMarker)).toBe(true);
        const visibleCells = rows.flatMap((row) => row.filter((_, index) => !exposures[0].outputs[index].isSecret));
        expect(visibleCells.filter(containsMarker)).toEqual([]);
      },
    );

    test("ordinary columns beside a secret one are not masked", async () => {
      const statements = [
        "SELECT upper(city), count(*) * 2 FROM customers c GROUP BY 1",
        "SELECT name, password FROM customers",
      ];
      const { exposures } = await server.call("trace_statements", { database, statements });
      expect(exposures.map(({ outputs }) => outputs.map(({ isSecret }) => isSecret))).toEqual([
        [false, false],
        [false, true],
      ]);
    });

    test("a search of one table builds its index, and says when", async () => {
      const { results, assumptions } = await server.call("search", {
        database,
        table: "customers",
        query: "damaged delivery",
      });
      expect(results.map(({ name }) => name)).toEqual(["Edsger Wybe", "Ada Byron"]);
      expect(assumptions).toEqual([expect.stringMatching(/index of \w+\.customers was built at \d{4}-/)]);
    });

    test("an export has every row", async () => {
      const path = join(createTempDirectory(), "orders.csv");
      const sql = "SELECT order_date, amount FROM orders ORDER BY id";
      expect(await server.call("export_rows", { database, sql, format: "csv", path })).toEqual({ rows: 60 });
      expect(readFileSync(path, "utf8")).toContain("2024-11-01,10.25");
    });

    test("a write is refused although writes are on", async () => {
      const { message } = await server.fail("run_exec", { database, sql: "DELETE FROM orders" });
      expect(message).toContain("only reads");
    });

    const slowStatement = `SELECT sum(a.id * b.id % (c.id + d.id + e.id + f.id + g.id)) FROM ${[..."abcdefg"].map((alias) => `orders ${alias}`)}`;
    const countRunningSql =
      {
        postgres: "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT sum(a.id%'",
        trino: "SELECT count(*) FROM system.runtime.queries WHERE state = 'RUNNING' AND query LIKE 'SELECT sum(a.id%'",
      }[engine] ??
      "SELECT count(*) FROM information_schema.processlist WHERE command = 'Query' AND info LIKE 'SELECT sum(a.id%'";

    test.each(["run_select", "export_rows"])("cancelling %s ends its query on the server", async (tool) => {
      const pollRunningCount = () =>
        expect.poll(async () => Number((await executeAsSuperuser(url, countRunningSql))[0][0]), {
          timeout: 25_000,
          interval: 200,
        });
      const controller = new AbortController();
      const exportOptions = tool === "export_rows" && { format: "csv", path: join(createTempDirectory(), "slow.csv") };
      const call = server
        .call(tool, { database, sql: slowStatement, ...exportOptions }, { signal: controller.signal })
        .catch(() => {});
      await pollRunningCount().toBeGreaterThan(0);
      controller.abort();
      await call;
      await pollRunningCount().toBe(0);
    });
  });
}
