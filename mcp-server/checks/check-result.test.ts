import { beforeAll, describe, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

let server: TestServer;

beforeAll(async () => {
  const path = makeDatabase(`
    CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, city TEXT, land TEXT COLLATE NOCASE, credit, password);
    INSERT INTO customers VALUES
      (1, 'Christopher Nolan', 'Oslo', 'Norway', 10, 'hunter two'), (2, 'Ada King', 'oslo', 'NORWAY', 20, 'x'),
      (3, 'Grace Hopper', 'São Paulo', 'Brazil', 20, 'y'), (4, 'Alan Turing', 'Bergen', 'Norway', 5, 'z');
    CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id REFERENCES customers, total REAL);
    INSERT INTO orders VALUES (1, 1, 5), (2, 1, 5), (3, 1, 1), (4, 2, 7), (5, 2, 1), (6, 3, 2), (7, 3, 2), (8, 4, 9);
    CREATE TABLE calls(id INTEGER PRIMARY KEY, customer_id REFERENCES customers);
    INSERT INTO calls VALUES (1, 1), (2, 1);
    CREATE VIEW people AS SELECT name AS who, city AS town FROM customers`);
  server = await startTestServer({ files: [path], forApp: true });
});

async function getFindingMessages(sql: string, kind: string) {
  const { rows } = await server.call("run_select", { database: "shop", sql });
  const { findings } = await server.call("check_result", { database: "shop", sql, rowCount: rows.length });
  return findings.filter((finding) => finding.kind === kind).map((finding) => finding.message);
}

const joinClause = "FROM customers c JOIN orders o ON o.customer_id = c.id";

describe("a tie at the LIMIT boundary", () => {
  test("lists the tied rows that LIMIT excluded", async () => {
    const sql = `SELECT c.name, count(*) AS orders ${joinClause} GROUP BY c.id ORDER BY orders DESC, c.name LIMIT 2`;
    expect(await getFindingMessages(sql, "tie")).toEqual([
      "There is a tie at the cut-off: Grace Hopper also has orders = 2.",
    ]);
  });

  test.each([
    `SELECT c.name, count(*) ${joinClause} GROUP BY c.id ORDER BY 2 DESC LIMIT 2; -- note`,
    `SELECT c.name ${joinClause} GROUP BY c.id ORDER BY count(*) DESC LIMIT 2`,
    `SELECT c.name, count(*) n ${joinClause} GROUP BY c.id ORDER BY -n LIMIT 1 OFFSET 1`,
    "SELECT * FROM customers ORDER BY credit DESC NULLS LAST LIMIT 1",
    "WITH best AS (SELECT * FROM customers ORDER BY credit DESC LIMIT 1) SELECT name FROM best",
    "SELECT total FROM orders WHERE customer_id = (SELECT id FROM customers ORDER BY credit DESC LIMIT 1)",
    "SELECT name, credit FROM customers UNION ALL SELECT 'Nobody', 0 ORDER BY credit DESC LIMIT 1",
  ])("is found in %s", async (sql) => expect(await getFindingMessages(sql, "tie")).toHaveLength(1));

  test.each([
    `SELECT c.name, count(*) ${joinClause} GROUP BY c.id ORDER BY 2 DESC LIMIT 3`,
    "SELECT name FROM customers ORDER BY credit DESC LIMIT 10",
    "SELECT name FROM customers ORDER BY random() LIMIT 1",
    "SELECT DISTINCT credit FROM customers ORDER BY credit DESC LIMIT 1",
    "SELECT name FROM customers ORDER BY land, name LIMIT 2",
    "SELECT name FROM customers LIMIT 1",
  ])("is not found in %s", async (sql) => expect(await getFindingMessages(sql, "tie")).toEqual([]));
});

describe("a join that multiplies rows", () => {
  test.each([
    `SELECT sum(c.credit) ${joinClause}`,
    `SELECT c.name AS who, round(sum(credit), 2) ${joinClause} GROUP BY who`,
    `SELECT avg(c.credit) ${joinClause} WHERE o.total > 1`,
    `SELECT count(c.id) ${joinClause}`,
    `SELECT c.name, count(*) ${joinClause} JOIN calls ON calls.customer_id = c.id GROUP BY 1`,
    "SELECT sum(credit) FROM customers, orders WHERE customer_id = customers.id",
  ])("is found in %s", async (sql) => expect(await getFindingMessages(sql, "multiplied_rows")).toHaveLength(1));

  test.each([
    `SELECT c.name, sum(o.total), count(*), count(c.id), avg(c.credit) ${joinClause} GROUP BY c.id`,
    `SELECT count(DISTINCT c.id), sum(o.total * c.credit), max(c.credit) ${joinClause}`,
    `SELECT sum(CASE WHEN c.city = 'Bergen' THEN 1 ELSE 0 END), sum(c.credit > 5) ${joinClause}`,
    `SELECT sum(c.credit) ${joinClause} WHERE o.total > 6`,
    "SELECT sum(c.credit * n) FROM customers c JOIN (SELECT customer_id, 1 AS n FROM orders) ON customer_id = c.id",
  ])("is not found in %s", async (sql) => expect(await getFindingMessages(sql, "multiplied_rows")).toEqual([]));
});

describe("a filter on text", () => {
  test.each([
    ["SELECT * FROM customers WHERE name = 'nolan'", "'Christopher Nolan'"],
    ["SELECT count(*) FROM people WHERE who = 'Grace Hoper'", "'Grace Hopper'"],
    ["SELECT * FROM customers c WHERE c.city LIKE '%sao paulo%'", "'São Paulo'"],
    ["SELECT * FROM customers WHERE city IN ('Bergen', 'SAO PAULO')", "'São Paulo'"],
    ["SELECT * FROM customers WHERE city = 'Brazil'", "'Brazil' in customers.land"],
  ])("suggests similar values when %s matches no rows", async (sql, expectedValue) => {
    expect(await getFindingMessages(sql, "near_values")).toEqual([expect.stringContaining(expectedValue)]);
  });

  test.each([
    "SELECT * FROM customers WHERE city = 'Bergen' AND credit > 100",
    "SELECT * FROM customers WHERE name LIKE '%olan'",
    "SELECT * FROM customers WHERE password = 'hunter'",
  ])("suggests no similar values for %s", async (sql) =>
    expect(await getFindingMessages(sql, "near_values")).toEqual([]),
  );

  test.each(["city = 'Oslo'", "city <> 'Oslo'", "city NOT IN ('Oslo', 'Bergen')"])(
    "reports the spelling that %s misses",
    async (filter) => {
      const messages = await getFindingMessages(`SELECT * FROM customers WHERE ${filter}`, "spellings");
      expect(messages).toEqual([expect.stringContaining("'oslo'")]);
    },
  );

  test.each([
    "city IN ('Oslo', 'oslo')",
    "city = 'Oslo' OR city = 'oslo'",
    "lower(trim(city)) = 'oslo'",
    "city = 'Oslo' COLLATE NOCASE",
    "city LIKE 'oslo'",
    "land = 'Norway'",
  ])("misses no spelling with %s", async (filter) => {
    expect(await getFindingMessages(`SELECT * FROM customers WHERE ${filter}`, "spellings")).toEqual([]);
  });
});

test("a check that times out is stated, and the other checks are reported", async () => {
  const sql = `
    WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM endless)
    SELECT name FROM customers WHERE city = 'Oslo' AND (id OR (SELECT n FROM endless ORDER BY n DESC LIMIT 1))`;
  const { findings } = await server.call("check_result", { database: "shop", sql, rowCount: 1 });
  expect(findings).toMatchObject([
    {
      kind: "incomplete",
      message: "The check for a tie at the cut-off timed out, so this result is not fully checked.",
    },
    { kind: "spellings" },
  ]);
});

test("rejects a write statement", async () => {
  const sql = "DELETE FROM orders WHERE 'a' = 'a' RETURNING id";
  expect((await server.fail("check_result", { database: "shop", sql, rowCount: 0 })).code).toBe("not_read_only");
});
