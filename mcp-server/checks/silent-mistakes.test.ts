import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { summarizeForChecks } from "@/core/contract/rows";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";
import { parseStatement } from "./statement/parse-statement";
import { joinTokens } from "./statement/tokens";

let server: TestServer;

beforeAll(async () => {
  const path = makeDatabase(`
    CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, credit INTEGER, fax TEXT);
    INSERT INTO customers VALUES (1, 'Ada', 10, NULL), (2, 'Alan', 20, NULL), (3, 'Grace', 30, NULL);
    CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id REFERENCES customers, units INTEGER, total REAL,
      placed_at TEXT, due_on DATE, paid_at INTEGER);
    INSERT INTO orders VALUES (1, 1, 3, 5, '1997-01-05 09:00:00', '1997-02-01', 852454800),
      (2, 1, 4, 6, '1997-12-31 15:30:00', '1997-12-31', 883582200), (3, 2, 8, 7, '1998-03-01 00:00:00', '1998-04-01', 888710400);
    CREATE VIEW sales AS SELECT c.name, c.credit, o.total FROM customers c JOIN orders o ON o.customer_id = c.id;
    CREATE VIEW renamed_sales(buyer, allowance, amount) AS SELECT name, credit, total FROM sales;
    CREATE VIEW credit_total AS SELECT sum(credit) AS amount FROM customers JOIN orders ON customer_id = customers.id;
    CREATE TABLE web_export(order_number TEXT, email TEXT, order_total REAL, product TEXT, quantity INTEGER, unit_price REAL);
    WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n < 89)
    INSERT INTO web_export SELECT '#' || (1000 + n / 3), 'user' || (n / 3) || '@example.com', 50.5 + n / 3,
      'Product ' || (n % 7), 1 + n % 4, 2.5 + n % 7 FROM c;
    CREATE TABLE visits(code TEXT, minutes INTEGER);
    WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 25000) INSERT INTO visits SELECT 'v' || n, 1 FROM c;
    CREATE TABLE surveys AS SELECT code FROM visits;
    CREATE TABLE receipts AS SELECT code FROM visits UNION ALL SELECT 'v24999';
    CREATE INDEX visit_codes ON visits(code)`);
  server = await startTestServer({ files: [path], forApp: true });
});

async function getFindings(sql: string) {
  const rows = await server.call("run_select", { database: "shop", sql });
  // A long `elapsedMs` extends the timeout of the checks.
  const request = { database: "shop", sql, ...summarizeForChecks(rows), elapsedMs: 10_000 };
  return (await server.call("check_result", request)).findings;
}

const join = "FROM customers c JOIN orders o ON o.customer_id = c.id";
const cases: Record<string, { faulty: string[]; correct: string[] }> = {
  integer_division: {
    faulty: [
      "SELECT sum(units > 3) / count(*) FROM orders",
      "SELECT round(100 * count(*) FILTER (WHERE units > 3) / count(*), 1) FROM orders",
      "WITH t AS (SELECT sum(units) AS a, count(DISTINCT customer_id) AS b FROM orders) SELECT a / b * 100.0 FROM t",
      "SELECT id FROM orders WHERE units / 2 > 1",
    ],
    correct: [
      "SELECT 100.0 * sum(units > 3) / count(*), sum(total) / count(*) FROM orders",
      "SELECT credit / 5 FROM customers",
      "SELECT total FROM (SELECT total, row_number() OVER (ORDER BY total) AS r, count(*) OVER () AS n FROM orders) WHERE r = (n + 2) / 2",
      "SELECT units / 5 * 5, CAST(units / 3 AS INTEGER) FROM orders",
      "SELECT units / 5 AS bucket, count(*) FROM orders GROUP BY bucket",
      "SELECT units / 5, units % 5, (strftime('%m', due_on) + 2) / 3 FROM orders",
    ],
  },
  date_function: {
    faulty: [
      "SELECT count(*) FROM orders WHERE strftime('%Y', placed_at) = 1997",
      "SELECT count(*) FROM orders WHERE 1997 <= substr(placed_at, 1, 4)",
      "SELECT strftime('%m', due_on) AS m FROM orders WHERE m IN (1, 2)",
      "SELECT count(*) FROM (SELECT strftime('%Y', due_on) AS y FROM orders) WHERE y BETWEEN 1997 AND 1998",
      "SELECT CAST(placed_at AS DATE) FROM orders",
      "SELECT count(*) FROM orders WHERE (strftime('%Y', due_on)) = strftime('%Y', '1998-05-01') - 1",
      "SELECT count(*) FROM orders WHERE due_on >= 1998",
      "SELECT count(*) FROM orders WHERE strftime('%Y', paid_at) = '1997'",
    ],
    correct: [
      "SELECT count(*) FROM orders WHERE strftime('%Y', placed_at) = '1997'",
      "SELECT count(*) FROM orders WHERE CAST(strftime('%Y', placed_at) AS INTEGER) = 1997",
      "SELECT count(*) FROM orders WHERE 2000 - strftime('%Y', placed_at) > 2",
      "SELECT date(paid_at, 'unixepoch') FROM orders",
      "SELECT count(*) FROM orders WHERE strftime('%Y-%m', due_on) = 1997 || '-02' AND placed_at >= 1997",
    ],
  },
  date_bound: {
    faulty: [
      "SELECT count(*) FROM orders WHERE placed_at BETWEEN '1997-01-01' AND '1997-12-31'",
      "SELECT count(*) FROM orders o WHERE o.placed_at <= '1997-12-31'",
      "SELECT count(*) FROM orders WHERE placed_at = '1998-03-01'",
      "SELECT count(*) FROM orders WHERE placed_at > '1997-12-31'",
      "SELECT count(*) FROM orders WHERE '1997-12-31' >= placed_at",
      "SELECT count(*) FROM orders WHERE placed_at IN ('1997-01-05', '1997-12-31')",
      "SELECT count(*) FROM orders WHERE placed_at BETWEEN '1997-12-01' AND date('1997-12-01', '+1 month', '-1 day')",
    ],
    correct: [
      "SELECT count(*) FROM orders WHERE due_on BETWEEN '1997-01-01' AND '1997-12-31'",
      "SELECT count(*) FROM orders WHERE placed_at <= date('1997-12-31') || ' 12:00:00'",
      "SELECT count(*) FROM orders WHERE date(placed_at) <= '1997-12-31'",
      "SELECT count(*) FROM orders WHERE placed_at BETWEEN '1997-01-01' AND '1997-06-30'",
      "SELECT count(*) FROM orders WHERE placed_at >= '1997-01-05' AND placed_at < '1998-01-01'",
    ],
  },
  null_column: {
    faulty: [
      "SELECT fax, count(*) FROM customers GROUP BY fax",
      "SELECT count(*) FROM customers WHERE fax <> ''",
      "SELECT name, credit / 0.0 AS ratio FROM customers",
      "SELECT c.name, o.total FROM customers c LEFT JOIN orders o ON o.total = c.id",
    ],
    correct: [
      "SELECT * FROM customers",
      "SELECT name, NULL FROM customers WHERE fax IS NULL",
      "SELECT code, nullif(rowid > 2000, 0) AS is_late FROM visits",
      "SELECT name, nullif(credit, 10) FROM customers WHERE nullif(credit, 10) IS NULL",
    ],
  },
  no_rows: {
    faulty: [
      "SELECT sum(total) FROM orders WHERE units > 100",
      "SELECT sum(total) FILTER (WHERE units IS NOT NULL), avg(total) FROM orders WHERE due_on < '1990-01-01'",
    ],
    correct: ["SELECT count(*) FROM orders WHERE units > 100", "SELECT sum(total) FROM orders WHERE units > 3"],
  },
  non_additive: {
    faulty: [
      "SELECT round(sum(unit_price), 2) FROM web_export",
      "WITH t AS (SELECT sum(unit_price) AS x FROM web_export) SELECT x FROM t",
    ],
    correct: ["SELECT avg(unit_price), sum(unit_price * quantity), sum(unit_price) / 90.0 FROM web_export"],
  },
  grain: {
    faulty: [
      "SELECT count(*) FROM web_export",
      "SELECT email, count(order_number) AS orders FROM web_export GROUP BY email",
      "SELECT sum(order_total) FROM web_export",
      "SELECT sum(quantity * unit_price + order_total) FROM web_export",
      "SELECT count(*) AS number_of_customers FROM orders",
      "WITH t AS (SELECT * FROM web_export) SELECT avg(order_total) FROM t",
    ],
    correct: [
      "SELECT count(DISTINCT order_number), sum(quantity * unit_price), count(*) AS line_items FROM web_export",
      "SELECT customer_id, count(*) AS customer_count FROM orders GROUP BY 1",
      "SELECT order_number, count(*) FROM web_export GROUP BY 1",
      "SELECT sum(total) FROM (SELECT max(order_total) AS total FROM web_export GROUP BY order_number)",
    ],
  },
  multiplied_rows: {
    faulty: [
      `WITH j AS (SELECT c.credit, o.total ${join}) SELECT sum(credit) FROM j`,
      `WITH j AS (SELECT c.* ${join}), k AS (SELECT name, credit * 2 AS x FROM j) SELECT name, sum(x) FROM k GROUP BY 1`,
      `WITH j AS (SELECT sum(c.credit) AS x ${join}) SELECT x FROM j`,
      "SELECT sum(credit) FROM sales",
      "SELECT sum(allowance) FROM renamed_sales",
      `WITH j(a, b) AS (SELECT c.credit, o.total ${join}) SELECT sum(a) FROM j`,
      `SELECT sum(c.credit + o.total) ${join}`,
      "SELECT amount FROM credit_total",
      `SELECT count(*) AS customer_count ${join}`,
      `SELECT sum(t.x) FROM (SELECT customer_id, sum(total) AS x FROM orders GROUP BY 1) t JOIN orders USING (customer_id)`,
      "SELECT sum(minutes) FROM receipts CROSS JOIN visits USING (code)",
    ],
    correct: [
      "SELECT buyer, sum(amount) FROM renamed_sales GROUP BY buyer",
      `SELECT sum(o.total - c.credit) ${join}`,
      "SELECT name, sum(total), count(*) FROM sales GROUP BY name",
      `WITH j AS (SELECT DISTINCT c.id, c.credit ${join}) SELECT sum(credit) FROM j`,
      "SELECT sum(credit) FROM customers JOIN (SELECT customer_id FROM orders GROUP BY 1) t ON t.customer_id = id",
      `SELECT count(*) AS order_count ${join}`,
      "SELECT sum(minutes) FROM surveys CROSS JOIN visits USING (code)",
    ],
  },
};

describe.each(Object.entries(cases))("%s", (kind, { faulty, correct }) => {
  test.each(faulty)("is reported for %s", async (sql) => {
    expect(await getFindings(sql)).toMatchObject([{ kind }]);
  });
  test.each(correct)("is not reported for %s", async (sql) => expect(await getFindings(sql)).toEqual([]));
});

test("the advice for a date bound names the next day", async () => {
  const [finding] = await getFindings("SELECT id FROM orders WHERE placed_at <= '1997-12-31'");
  expect(finding?.advice).toContain("placed_at < '1998-01-01'");
});

test.each(["placed_at >= '2001-01-01'", "paid_at > 999999999"])(
  "no row where %s: the finding has the range of dates",
  async (condition) => {
    const [finding] = await getFindings(`SELECT sum(total) FROM orders WHERE ${condition}`);
    expect(finding?.message).toBe(`No rows match. ${condition.split(" ")[0]} ranges from 1997-01-05 to 1998-03-01.`);
  },
);

test("parses any sequence of tokens, and joins tokens to equivalent text", async () => {
  const fragments = "SELECT|FROM|WITH|AS|JOIN|UNION|GROUP BY|LIMIT|(|)|,|.|*|t|'a b'|1|x::date".split("|");
  const property = fc.property(fc.array(fc.constantFrom(...fragments), { maxLength: 30 }), (parts) => {
    expect(joinTokens(parseStatement(parts.join(" "), () => undefined).tokens)).toBe(parts.join(" "));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
