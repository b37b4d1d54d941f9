import { beforeAll, describe, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

let server: TestServer;
const selectRows = async (sql: string, params?) => (await server.call("run_select", { sql, params })).rows;
const selectError = (sql: string, params?) => server.fail("run_select", { sql, params });
const buildInfiniteQuery = (value: string) =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT ${value} FROM n`;

beforeAll(async () => {
  const path = makeDatabase(`
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, note TEXT, updated_at TEXT);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, total REAL);
    INSERT INTO customers VALUES (1, 'Ada', 'drop table; x', '2025-01-01'), (2, '7', NULL, NULL);
    INSERT INTO orders VALUES (10, 1, 2.5)`);
  server = await startTestServer({ files: [path] });
});

describe("values", () => {
  test("stay exact", async () => {
    const sql =
      "SELECT 9007199254740993, -9223372036854775808, 9007199254740991, 1e999, -1e999, 0.1 + 0.2, NULL, 'a' || char(0) || '订'";
    expect(await selectRows(sql)).toEqual([
      ["9007199254740993", "-9223372036854775808", 9007199254740991, "Infinity", "-Infinity", 0.1 + 0.2, null, "a\0订"],
    ]);
  });

  test("of two columns with the same name are both returned, with their types", async () => {
    const sql = "SELECT a.id, b.id, total * 2 AS doubled FROM customers a JOIN orders b ON b.customer_id = a.id";
    expect(await server.call("run_select", { sql })).toMatchObject({
      columns: [
        { name: "id", type: "INTEGER" },
        { name: "id", type: "INTEGER" },
        { name: "doubled", type: "REAL" },
      ],
      rows: [[1, 10, 5]],
      truncated: false,
    });
  });

  test("that exceed the cell limit are returned as a size and a preview", async () => {
    const [[blob, text]] = await selectRows("SELECT zeroblob(100000), printf('%.5000000c', 'x')");
    expect(blob).toEqual({ bytes: 100_000, hex: "00".repeat(32) });
    expect(text).toBe(`${"x".repeat(2_000)}… [cut: 5,000,000 bytes in all]`);
    const sql = buildInfiniteQuery("printf('%.200000c', 'x')");
    expect(await server.text("run_select", { sql, limit: 10 })).toContain("x… [cut: 200,000 bytes in all]\n");
  });
});

test.each([
  "WITH x AS (SELECT 1) SELECT * FROM x",
  "VALUES (1)",
  "-- why\n/* how */ SELECT 1",
  "\ufeffSELECT 1; -- note",
  "SELECT 1 /* never closed",
  "SELECT id FROM customers WHERE note = 'drop table; x' AND updated_at NOT NULL",
  "PRAGMA query_only",
])("runs %j", async (sql) => {
  expect(await selectRows(sql)).toEqual([[1]]);
});

describe("parameters", () => {
  test.each([
    ["SELECT ?, ?", [1, "a"], [1, "a"]],
    ["SELECT ?2, ?1, ?2", [1, 2], [2, 1, 2]],
    ["SELECT ?3, ?", [1, 2, 3, 4], [3, 4]],
    ["SELECT :a, @b, $c, :a", { a: 1, "@b": null, c: true }, [1, null, 1, 1]],
    ["SELECT :a, ?, '?', :a", [1, 2], [1, 2, "?", 1]],
    ["SELECT ? / 2, ? / 2", [5, 5.5], [2, 2.75]],
    ["SELECT id FROM customers WHERE name = ?", [7], [2]],
    ["SELECT ? + 0 = 9007199254740993", ["9007199254740993"], [1]],
  ])("are bound in %s", async (sql, params, row) => {
    expect(await selectRows(sql, params)).toEqual([row]);
  });

  test("that lost precision in JSON are rejected", async () => {
    expect((await selectError("SELECT ?", [2 ** 53])).hint).toBe(
      "Pass it as a string. In SQL, write CAST(? AS INTEGER).",
    );
  });

  test("that are missing are named", async () => {
    expect((await selectError("SELECT :city", { town: 1 })).message).toContain(":city");
    expect((await selectError("SELECT ?, ?", [1])).code).toBe("invalid_request");
    expect((await selectError("SELECT ?99999999999", [1])).code).toBe("sql_error");
  });
});

describe("limits", () => {
  test("truncate an unbounded result, and set `truncated` only when more rows exist", async () => {
    const result = await server.call("run_select", { sql: buildInfiniteQuery("i") });
    expect([result.rows.length, result.truncated]).toEqual([1_000, true]);
    expect(await server.call("run_select", { sql: "SELECT id FROM customers", limit: 2 })).toMatchObject({
      truncated: false,
    });
  });

  test("keep a result within 4 MB and its text within 16 KB", async () => {
    const call = {
      name: "run_select",
      arguments: { sql: buildInfiniteQuery("printf('%.3000c', '订')"), limit: 10_000 },
    };
    const { structuredContent, content } = await server.client.callTool(call);
    expect(Buffer.byteLength(JSON.stringify(structuredContent.rows))).toBeLessThanOrEqual(4 * 1024 * 1024);
    expect(structuredContent.truncated).toBe(true);
    expect(Buffer.byteLength(content[0].text)).toBeLessThanOrEqual(16_000);
    expect(content[0].text).toMatch(/the result was cut and more exist; only \d+ shown here, \d+ left out\)$/);
  });

  test("name their setting", async () => {
    expect((await server.fail("run_select", { sql: "SELECT 1", limit: 10_001 })).hint).toContain("ASKLITE_MAX_ROWS");
    expect((await selectError(`SELECT '${"x".repeat(110_000)}'`)).hint).toContain("ASKLITE_SQL_BYTES");
  });
});

test("the text result distinguishes NULL, empty text and separators", async () => {
  const sql = "SELECT NULL AS a, 'NULL' AS b, '' AS c, 'x|y' || char(10) AS d, 'plain' AS e";
  expect(await server.text("run_select", { sql })).toBe('a|b|c|d|e\nNULL|"NULL"|""|"x|y\\n"|plain\n(1 row)');
});

test.each([
  ["SELECT nmae FROM customers", "unknown_column", "Did you mean name?"],
  ['SELECT "nmae" FROM customers', "unknown_column", "Did you mean name?"],
  ["SELECT c.UpdatedAt FROM customers c", "unknown_column", "Did you mean updated_at?"],
  ["SELECT c.total FROM customers c, orders o", "unknown_column", "total is a column of orders."],
  ["SELECT name FROM customers WHERE orders.total > 0", "unknown_column", "Join that table"],
  ["SELECT DATEDIFF(day, '2025-01-01', '2025-02-01')", "sql_error", "julianday"],
  ['SELECT * FROM customers WHERE name = "Grace"', "unknown_column", "single quotes: 'Grace'"],
  ["SELECT * FROM ordrs", "unknown_table", "Did you mean orders?"],
  ["SELECT * FROM invoices", "unknown_table", "The tables are customers, orders."],
  ["SELECT year(updated_at) FROM customers", "sql_error", "strftime"],
  ["SELECT lenght(name) FROM customers", "sql_error", "Did you mean length?"],
])("%s fails with a hint", async (sql, code, hint) => {
  expect(await selectError(sql)).toMatchObject({ code, hint: expect.stringContaining(hint) });
});
