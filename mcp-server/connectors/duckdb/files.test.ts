import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { beforeAll, describe, expect, test } from "vitest";
import { connectToDuckdbFile, executeInDuckdb, makeDuckdbFile, makeParquetFile } from "@/test/duckdb-files";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { createAggregate, createBucket } from "@/test/semantic-server";
import { createTempDirectory } from "@/test/temp-files";
import { readAllRows } from "../conformance/fixture";

const selectStock = `SELECT * FROM (VALUES ('blue widget', 4, DATE '2025-01-31', 'a1', ['x', 'y']),
  ('red gadget', 6, DATE '2025-02-01', 'b2', ['y'])) AS stock (item, quantity, counted_on, password, tags)`;

let server: TestServer;
let parquetPath: string;
let duckdbPath: string;
beforeAll(async () => {
  parquetPath = await makeParquetFile(selectStock);
  duckdbPath = await makeDuckdbFile(`
    CREATE TABLE users (id INTEGER PRIMARY KEY, name VARCHAR, password VARCHAR, hint VARCHAR AS (password[:2]));
    INSERT INTO users VALUES (1, 'Ada', 'hunter2');
    CREATE SCHEMA sales;
    CREATE TABLE sales.orders AS SELECT 1 AS user_id, 2.50 AS total;
    CREATE VIEW qualified AS SELECT total FROM shop.sales.orders;
    CREATE MACRO get_code() AS (SELECT max(password) FROM users);
    CREATE VIEW external AS FROM '${parquetPath}'`);
  const env = { ASKLITE_LOCK_WAIT_MS: "200" };
  server = await startTestServer({ files: [parquetPath, duckdbPath], forApp: true, allowWrites: true, env });
});

async function selectRows(database: string, sql: string, params?: unknown) {
  return (await server.call("run_select", { database, sql, params })).rows;
}

describe("a Parquet file", () => {
  test("has one table, named after the file", async () => {
    const { tables } = await server.call("full_schema", { database: "stock" });
    expect(tables).toMatchObject([{ name: "stock", kind: "table", rowCount: 2 }]);
  });

  test("names its dialect in the structured result of get_schema", async () => {
    expect((await server.call("get_schema", { database: "stock" })).dialect).toBe("duckdb");
  });

  test("answers a semantic query", async () => {
    const query = {
      dimensions: [{ name: "month", expression: createBucket("month", "stock", "counted_on") }],
      measures: [{ name: "total", expression: createAggregate("sum", "stock", "quantity") }],
      stages: [{ type: "sort", keys: [{ name: "month" }] }],
    };
    const { sql } = await server.call("compile_query", {
      database: "stock",
      query,
      timeZone: "UTC",
      today: "2025-03-01",
    });
    expect(await selectRows("stock", sql)).toEqual([
      ["2025-01", 4],
      ["2025-02", 6],
    ]);
  });

  test("is searchable", async () => {
    expect(await server.text("search", { database: "stock", query: "gadget" })).toContain("red gadget");
  });

  test("exports rows", async () => {
    const path = join(createTempDirectory(), "rows.csv");
    await server.call("export_rows", { database: "stock", sql: "SELECT quantity FROM stock", format: "csv", path });
    expect(readFileSync(path, "utf8").trim().split(/\s+/)).toEqual(["quantity", "4", "6"]);
  });

  test("is read alone when its path has glob characters or a key=value directory", async () => {
    const directory = join(createTempDirectory(), "year=2025");
    mkdirSync(directory);
    for (const name of ["a[1]*.parquet", "a1.parquet", "a[1]b.parquet"])
      copyFileSync(parquetPath, join(directory, name));
    await using connection = await connectToDuckdbFile(join(directory, "a[1]*.parquet"), "a");
    expect(await readAllRows(connection, "SELECT count(COLUMNS(*)) FROM a")).toEqual([[2, 2, 2, 2, 2]]);
  });

  test("is read again after it is replaced", async () => {
    const path = await makeParquetFile("SELECT 1 AS first_column");
    const readRows = async () => {
      await using connection = await connectToDuckdbFile(path);
      return await readAllRows(connection, "FROM shop");
    };
    expect(await readRows()).toEqual([[1]]);
    copyFileSync(await makeParquetFile("SELECT 'a' AS label, 2 AS second_column"), path);
    expect(await readRows()).toEqual([["a", 2]]);
  });

  test("is sampled across all its row groups", async () => {
    await using connection = await connectToDuckdbFile(await makeParquetFile("FROM range(1500000)"));
    const [table] = await connection.listTables();
    const { rows, rowCount } = await connection.sampleRows(table, ["range"], 200);
    const thirds = new Set(rows.map(([value]) => Math.floor(Number(value) / 500_000)));
    expect([rowCount, new Set(rows.flat()).size, thirds.size]).toEqual([1_500_000, 200, 3]);
  });
});

describe("a DuckDB file", () => {
  test("names a table outside the default schema with its schema", async () => {
    expect((await server.call("preview", { database: "shop", table: "sales.orders" })).rows).toEqual([[1, 2.5]]);
  });

  test("reads a view that names the file's catalog", async () => {
    expect(await selectRows("shop", "FROM qualified")).toEqual([[2.5]]);
  });

  test("reads a schema that has the file's name", async () => {
    const path = await makeDuckdbFile("CREATE SCHEMA shop; CREATE TABLE shop.items AS SELECT 7", "other.duckdb");
    await using connection = await connectToDuckdbFile(path, "shop");
    expect(await readAllRows(connection, "FROM shop.items")).toEqual([[7]]);
  });

  test("lists a view over another file with its error", async () => {
    const { tables } = await server.call("full_schema", { database: "shop" });
    expect(tables.find(({ name }) => name === "external").error).toMatch(/outside this source/);
  });

  test("reports its owner's lock, and then the owner's commit", async () => {
    const path = await makeDuckdbFile("CREATE TABLE items AS SELECT 1 AS id");
    const ownServer = await startTestServer({ files: [path], env: { ASKLITE_LOCK_WAIT_MS: "200" } });
    const request = { sql: "SELECT id FROM items" };
    await ownServer.call("run_select", request);
    {
      using _owner = await DuckDBInstance.create(path);
      const error = await ownServer.fail("run_select", { sql: "FROM items" });
      expect(error).toMatchObject({ code: "locked", message: expect.stringContaining("open for writing") });
    }
    await executeInDuckdb(path, "UPDATE items SET id = 2");
    expect((await ownServer.call("run_select", request)).rows).toEqual([[2]]);
    expect(readdirSync(dirname(path))).toEqual(["shop.duckdb"]);
  });
});

describe("statements", () => {
  test("values keep every digit", async () => {
    const sql = `SELECT true, 0.1::FLOAT, 2::HUGEINT ** 0, TIMESTAMP_NS '2020-01-01 00:00:00.123456789',
      TIMESTAMPTZ '2020-01-01 02:00:00+02', {'a': [9007199254740993, NULL], 'b': 1.50}, MAP {'k': 'v'}, INTERVAL 3 DAY`;
    expect(await selectRows("stock", sql)).toEqual([
      [
        1,
        0.1,
        1,
        "2020-01-01 00:00:00.123456789",
        "2020-01-01 00:00:00+00:00",
        '{"a":[9007199254740993,null],"b":1.50}',
        '{"k":"v"}',
        "3 days",
      ],
    ]);
  });

  test.each([
    ["SELECT item FROM stock WHERE quantity > ? AND item <> ?", [4.5, "x"]],
    ["SELECT item FROM stock WHERE quantity = $count", { count: 6 }],
  ])("%s takes parameters", async (sql, params) => {
    expect(await selectRows("stock", sql, params)).toEqual([["red gadget"]]);
  });

  test("an error after the first rows fails the read", async () => {
    await using connection = await connectToDuckdbFile(parquetPath);
    const sql = "SELECT CASE WHEN range = 1500000 THEN error('late') END FROM range(2000000)";
    await expect(readAllRows(connection, sql)).rejects.toMatchObject({ code: "sql_error" });
  });

  test.each([
    ["FROM external", "forbidden"],
    ["FROM duckdb_databases", "unknown_table"],
    ["FROM 'other.csv'", "unknown_table"],
    ["FROM pragma_storage_info('users')", "not_read_only"],
  ])("%s fails with %s", async (sql, code) => {
    expect(await server.fail("run_select", { database: "shop", sql })).toMatchObject({ code });
  });

  test.each(["stock", "shop"])("a write to %s is refused", async (database) => {
    const error = await server.fail("run_exec", { database, sql: "CREATE TABLE added (id INTEGER)" });
    expect(error).toMatchObject({ code: "forbidden", message: expect.stringContaining("only reads") });
  });

  test("a write to several sources is refused, with the reason", async () => {
    const error = await server.fail("run_exec", { database: "stock+shop", sql: "DELETE FROM shop.users" });
    expect(error).toMatchObject({ code: "forbidden", message: expect.stringContaining("combines several sources") });
  });

  test("a plan names the scanned table and no directory", async () => {
    const plan = await server.call("explain", {
      database: "stock",
      sql: "SELECT sum(quantity) FROM stock WHERE quantity > 5",
    });
    expect(plan.full_scans).toEqual(["stock"]);
    expect(JSON.stringify(plan)).not.toContain(dirname(parquetPath));
  });

  test("a query that reads the clock is not repeatable", async () => {
    await using connection = await connectToDuckdbFile(parquetPath);
    const statements = ["SELECT sum(quantity) FROM shop", "SELECT current_date FROM shop", "SELECT random() FROM shop"];
    expect(await Array.fromAsync(statements, (sql) => connection.isRepeatable({ sql }))).toEqual([true, false, false]);
  });
});

describe("lineage", () => {
  test.each([
    "SELECT users FROM users",
    "SELECT COLUMNS('pass.*') FROM users",
    "SELECT #3 FROM users",
    "SELECT c FROM users AS renamed (a, b, c)",
    "SELECT get_code()",
    "SELECT hint FROM users",
    "SELECT id FROM users WHERE name <> 'é' AND password = ?",
    "SUMMARIZE users",
    "SELECT 1 FROM (FROM users) a JOIN (FROM users) b ON a.name = b.password",
    "SELECT count(*) FROM (SELECT DISTINCT password FROM users)",
    "SELECT rank() OVER (ORDER BY password) FROM (FROM users)",
    "SELECT (SELECT password || a.name) FROM (FROM users) a",
    "SELECT id FROM users WHERE 'x' IN (SELECT password FROM users)",
    "WITH copied AS (FROM users) SELECT password FROM copied",
    "SELECT value FROM (FROM users), unnest([password]) AS element (value)",
  ])("%s reads the password", async (sql) => {
    await using connection = await connectToDuckdbFile(duckdbPath);
    expect((await connection.traceLineage({ sql })).reads).toContainEqual({ table: "users", column: "password" });
  });

  test("a Parquet column keeps its origin through a join, a group and a sort", async () => {
    await using connection = await connectToDuckdbFile(parquetPath, "stock");
    const sql =
      "SELECT b.password, a.item, count(*) FROM stock a JOIN stock b ON a.item = b.item GROUP BY 2, 1 ORDER BY 3";
    const { outputs } = await connection.traceLineage({ sql });
    expect(outputs.map(({ origin }) => origin)).toEqual([
      { table: "stock", column: "password" },
      { table: "stock", column: "item" },
      undefined,
    ]);
  });

  test("a Parquet column that is not named is not read", async () => {
    await using connection = await connectToDuckdbFile(parquetPath, "stock");
    const { reads } = await connection.traceLineage({ sql: "SELECT sum(quantity) FROM stock" });
    expect(reads).toEqual([{ table: "stock", column: "quantity" }]);
  });
});

test("long values arrive in several batches, up to maxRows", async () => {
  await using connection = await connectToDuckdbFile(parquetPath, "stock");
  const sql = "SELECT range::INTEGER, repeat('x', 100000) FROM range(200)";
  const batches = await Array.fromAsync(connection.executeRead({ sql }, { maxRows: 100 }));
  expect(batches.map(({ rows }) => rows.length)).toEqual([42, 42, 16]);
  expect(batches.flatMap(({ rows }) => rows.map(([index]) => Number(index)))).toEqual([...Array(100).keys()]);
});

describe("uploads", () => {
  test("each file becomes a read-only source", async () => {
    const files = [
      { path: parquetPath, name: "Q1 counts.parquet" },
      { path: duckdbPath, name: "copy.db" },
    ];
    const { sources } = await server.call("add_files", { files });
    expect(sources).toMatchObject(files.map(() => ({ dialect: "duckdb", writable: false })));
    expect(await selectRows(sources[0].id, 'SELECT sum(quantity) FROM "Q1 counts"')).toEqual([[10]]);
    expect(await selectRows(sources[1].id, "SELECT name FROM users")).toEqual([["Ada"]]);
  });

  test.each(["cut.parquet", "cut.duckdb"])("the truncated file %s is refused", async (name) => {
    const path = join(createTempDirectory(), name);
    writeFileSync(path, readFileSync(name.endsWith(".parquet") ? parquetPath : duckdbPath).subarray(0, 100));
    const error = await server.fail("add_files", { files: [{ path, name }] });
    expect(error).toMatchObject({ code: "bad_file", message: expect.stringContaining("cut cannot be read") });
  });
});
