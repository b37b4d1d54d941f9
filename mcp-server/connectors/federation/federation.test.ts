import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { beforeAll, expect, test } from "vitest";
import { makeParquetFile } from "@/test/duckdb-files";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { describeServer } from "@/test/servers/conformance";
import { createServerDatabase } from "@/test/servers/databases";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

const shopPath = makeDatabase(`
  CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, password TEXT);
  INSERT INTO customers VALUES (1, 'Ada', 'hunter2'), (2, 'Bo', 'swordfish'), (3, 'Cy', 'letmein');
  CREATE VIEW logins AS SELECT name, password AS phrase FROM customers;
  CREATE TABLE readings (whole INTEGER, fraction, mixed INTEGER, large, bytes BLOB);
  INSERT INTO readings VALUES (9007199254740993, 1, 7, 9007199254740993, x'00ff'), (NULL, 0.1, 'TBD', 0.5, NULL);
  CREATE TABLE prices (mixed INTEGER);
  INSERT INTO prices VALUES (9), (10), (11), (12), (13), ('TBD');
  CREATE TABLE events (id INTEGER PRIMARY KEY, customer_id INTEGER, note TEXT);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)
  INSERT INTO events SELECT i, i, 'note ' || i FROM n;`);
const visitsPath = join(createTempDirectory(), "visits.csv");
writeFileSync(visitsPath, "customer_id,minutes\n1,10\n1,20\n2,5\n");
const env = { ASKLITE_FEDERATED_ROWS: "100" };
const server = await startTestServer({
  files: [
    shopPath,
    visitsPath,
    await makeParquetFile("SELECT 1 AS customer_id, 1.25::DECIMAL(6, 2) AS credit"),
    makeDatabase("CREATE TABLE notes (body TEXT, pin TEXT); INSERT INTO notes VALUES ('a', '1')", "main.db"),
  ],
  forApp: true,
  env,
});
const databases = ["shop", "visits"];
const selectRows = async (sql: string, args = {}) =>
  (await server.call("run_select", { databases, sql, ...args })).rows;
const minutesByName = `SELECT name, sum(minutes) FROM visits.visits JOIN shop.customers ON id = customer_id
  GROUP BY name ORDER BY name`;

test("joins a CSV file to a SQLite file", async () => {
  expect(await selectRows(minutesByName)).toEqual([
    ["Ada", 30],
    ["Bo", 5],
  ]);
});

test("joins a Parquet file to a SQLite file", async () => {
  const sql = "SELECT name, credit FROM stock.stock JOIN shop.customers ON id = customer_id";
  expect(await selectRows(sql, { databases: ["stock", "shop"] })).toEqual([["Ada", 1.25]]);
});

test("get_schema qualifies the tables, infers the join and finds values", async () => {
  const schema = await server.call("get_schema", { databases, question: "minutes of ada" });
  expect(schema.tables.map(({ name }) => name)).toContain("visits.visits");
  expect(schema.joins).toContainEqual({
    from: { table: "visits.visits", columns: ["customer_id"] },
    to: { table: "shop.customers", columns: ["id"] },
    inferred: true,
  });
  expect(schema.matches).toContainEqual(expect.objectContaining({ table: "shop.customers", value: "Ada" }));
  const text = await server.text("get_schema", { databases });
  expect(text).toMatch(/DuckDB.*shop\.customers/s);
  expect(text).not.toContain("hunter2");
});

test("keeps SQLite's values exact, and reads mixed types as text", async () => {
  expect(await selectRows("SELECT * FROM shop.readings")).toEqual([
    ["9007199254740993", 1, "7", "9007199254740993", { bytes: 2, hex: "00ff" }],
    [null, 0.1, "TBD", "0.5", null],
  ]);
});

test("finds the type of a column that the statement reads without naming it", async () => {
  expect(await selectRows("SELECT sum(b) FROM shop.readings AS r (a, b)")).toEqual([[1.1]]);
});

test("refuses an input over the limit with its row count", async () => {
  expect(await server.fail("run_select", { databases, sql: "SELECT max(note) FROM shop.events" })).toMatchObject({
    code: "too_large",
    message: "The input from shop.events is 500 rows, over the limit of 100 rows.",
  });
});

test.each([
  ["a comparison", "SELECT count(*) FROM shop.events WHERE id > 497", [], 3],
  ["a list", "SELECT count(*) FROM shop.events WHERE note IN ('note 1', 'note 20')", [], 2],
  ["a parameter", "SELECT count(*) FROM shop.events WHERE id BETWEEN ? AND ?", [3, 6], 4],
  ["a limit", "SELECT count(*) FROM (FROM shop.events LIMIT 7)", [], 7],
  ["a rowid", "SELECT id FROM shop.events WHERE rowid = 9", [], 9],
  ["join keys", "SELECT count(*) FROM shop.events JOIN visits.visits USING (customer_id)", [], 3],
])("fetches only the rows that %s selects", async (_, sql, params, expected) => {
  expect(await selectRows(sql, { params })).toEqual([[expected]]);
});

test("fetches only the columns that are read", async () => {
  const { plan } = await server.call("explain", {
    database: "shop+visits",
    sql: "SELECT name FROM shop.customers WHERE id = 2",
  });
  expect(plan).toEqual(["FETCH shop.customers: SELECT id, name FROM customers WHERE id = 2"]);
});

test.each([
  [{ sql: "DELETE FROM shop.customers" }, "not_read_only"],
  [{ sql: "FROM read_csv('visits.csv')" }, "not_read_only"],
  [{ sql: "FROM stock.stock" }, "unknown_table"],
  [{ sql: "SELECT nmae FROM shop.customers" }, "unknown_column"],
  [{ sql: "SELECT 1", databases: ["shop", "absent"] }, "unknown_database"],
  [{ sql: "SELECT 1", databases: [] }, "invalid_request"],
  [{ sql: "SELECT 1", database: "shop" }, "invalid_request"],
])("refuses %j", async (args, code) => {
  expect(await server.fail("run_select", { databases, ...args })).toMatchObject({ code });
});

test("names the qualified table for an unqualified one", async () => {
  const { hint } = await server.fail("run_select", { databases, sql: "FROM customers" });
  expect(hint).toBe("Tables are named id.table: shop.customers.");
});

test("a list of one database also names its tables id.table", async () => {
  expect(await selectRows("SELECT count(*) FROM shop.customers", { databases: ["shop"] })).toEqual([[3]]);
});

test("the caller needs every member", async () => {
  const keys = (await server.call("db_path")).databases.slice(0, 2).map(({ key }) => key);
  const caller = { actor: "bo", sources: keys.slice(0, 1) };
  for (const args of [{ databases }, { database: "shop+visits" }, { database: keys.join("+") }]) {
    const error = await server.fail("run_select", { ...args, sql: "FROM shop.customers" }, { caller });
    expect(error.code).toBe("unknown_database");
  }
});

test("traces secret columns through joins, views and a member named main", async () => {
  const statements = [
    "SELECT name, upper(password) AS p FROM shop.customers, main.notes",
    "SELECT name, phrase FROM shop.logins",
    "SELECT body, pin FROM main.notes",
    "SELECT rowid AS r, upper(body) AS b FROM main.notes",
  ];
  const { exposures } = await server.call("trace_statements", { database: "shop+main", statements });
  expect(exposures.map(({ outputs }) => outputs.map(({ isSecret }) => isSecret))).toEqual([
    [false, true],
    [false, true],
    [false, true],
    [false, false],
  ]);
});

test("checks a result for rows that a join counts twice", async () => {
  const sql = "SELECT sum(credit) FROM stock.stock JOIN visits.visits USING (customer_id)";
  const { findings } = await server.call("check_result", { database: "visits+stock", sql, rowCount: 1 });
  expect(findings.map(({ kind }) => kind)).toEqual(["multiplied_rows"]);
});

test.each([
  ["SELECT min(mixed) FROM shop.prices", ["text_order"]],
  ["SELECT mixed AS m FROM shop.prices AS p ORDER BY m DESC", ["text_order"]],
  ["SELECT mixed FROM shop.prices ORDER BY TRY_CAST(mixed AS DOUBLE)", []],
])("checks the order of a mixed column: %s", async (sql, expectedKinds) => {
  const { findings } = await server.call("check_result", { database: "shop+visits", sql, rowCount: 1 });
  expect(findings.map(({ kind }) => kind)).toEqual(expectedKinds);
});

test("a member's own definitions apply in a federation", async () => {
  const next = { type: "metric", name: "cheapest", table: "prices", formula: "min(mixed)" };
  await server.call("change_definition", { database: "shop", isAdmin: true, next });
  const query = {
    dimensions: [],
    stages: [],
    measures: [{ name: "value", expression: { type: "metric", name: "cheapest" } }],
  };
  const calendar = { timeZone: "UTC", today: "2025-01-01" };
  const { sql } = await server.call("compile_query", { database: "shop+visits", query, ...calendar });
  expect(await selectRows(sql)).toEqual([[9]]);
});

test("searches a member's table in that member", async () => {
  const { results } = await server.call("search", { database: "shop+visits", table: "shop.customers", query: "ada" });
  expect(results).toEqual([expect.objectContaining({ name: "Ada" })]);
});

test("applies a join that a user defines between members", async () => {
  const from = { table: "visits.visits", columns: ["minutes"] };
  const to = { table: "shop.events", columns: ["id"] };
  await server.call("change_definition", { database: "shop+visits", isAdmin: true, next: { type: "join", from, to } });
  const { model } = await server.call("semantic_model", { database: "shop+visits" });
  expect(model.joins).toContainEqual(expect.objectContaining({ from, to }));
});

test("sees a change to a member's values and their type", async () => {
  const sql = "SELECT whole FROM shop.readings WHERE mixed = 'TBD'";
  expect(await selectRows(sql)).toEqual([[null]]);
  new Database(shopPath).exec("UPDATE readings SET whole = 'none' WHERE whole IS NULL").close();
  expect(await selectRows(sql)).toEqual([["none"]]);
});

describeServer("postgres", () => {
  let mixedServer: TestServer;
  let id: string;
  beforeAll(async () => {
    const url = await createServerDatabase(
      "postgres",
      `CREATE TABLE invoices (id int PRIMARY KEY, customer_id int, total numeric(10, 2), issued date);
      INSERT INTO invoices SELECT i, i, i / 10.0, DATE '2024-01-01' + i FROM generate_series(1, 500) AS i;
      CREATE SCHEMA audit;
      CREATE TABLE audit.samples (exact numeric, at timestamptz, is_open boolean, code char(4), tags int[], ratio numeric);
      INSERT INTO audit.samples VALUES (12345678901234567890.123456789012, '2024-03-01 10:00:00.123456+02', true, 'ab', '{1,2}', 'NaN');
      ANALYZE`,
    );
    id = new URL(url).pathname.slice(1);
    mixedServer = await startTestServer({ files: [shopPath, visitsPath, url], env });
  });
  const select = (sql: string) => mixedServer.call("run_select", { databases: [...databases, id], sql });

  test("joins a spreadsheet to a SQLite file to a table, fetching only the matching rows", async () => {
    const { rows } = await select(`SELECT name, minutes, total FROM visits.visits AS v
      JOIN shop.customers AS c ON c.id = v.customer_id JOIN ${id}.invoices AS i ON i.customer_id = c.id ORDER BY 2`);
    expect(rows).toEqual([
      ["Bo", 5, 0.2],
      ["Ada", 10, 0.1],
      ["Ada", 20, 0.1],
    ]);
  });

  test("pushes down conditions on dates and decimals", async () => {
    expect((await select(`SELECT sum(total) FROM ${id}.invoices WHERE issued <= '2024-01-03'`)).rows).toEqual([[0.3]]);
    expect((await select(`SELECT count(*) FROM ${id}.invoices WHERE total > 49.85`)).rows).toEqual([[2]]);
  });

  test("keeps values exact, in a table outside the default schema", async () => {
    const { rows } = await select(`SELECT exact, "at", is_open, code, tags FROM ${id}.audit.samples WHERE is_open`);
    expect(rows).toEqual([["12345678901234567890.123456789012", "2024-03-01 08:00:00.123456+00:00", 1, "ab", "[1,2]"]]);
  });

  test("refuses a decimal that DuckDB cannot hold", async () => {
    await expect(select(`SELECT ratio FROM ${id}.audit.samples`)).rejects.toThrow(/samples\.ratio holds a value/);
  });

  test("refuses an input over the limit", async () => {
    await expect(select(`SELECT sum(total) FROM ${id}.invoices`)).rejects.toThrow(/at least 101 rows, over the limit/);
  });

  test("infers no join whose values do not match", async () => {
    const { joins } = await mixedServer.call("get_schema", { databases: [...databases, id] });
    expect(joins.map(({ from }) => from.table)).toEqual(["visits.visits"]);
  });
});
