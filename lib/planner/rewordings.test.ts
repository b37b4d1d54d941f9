import { expect, test } from "vitest";
import { startPlanner } from "@/test/planner";
import { inlineDefinition } from "./languages/en/inline-definition";

const { askQuestion } = await startPlanner({
  voyages: `CREATE TABLE voyages (Captain TEXT, Port TEXT, "Departure Date" TEXT, "Due Date" TEXT, "Arrival Date" TEXT, Fare REAL, "Fuel Cost" REAL, "Dock Cost" REAL);
    INSERT INTO voyages VALUES ('Ada', 'Oslo', '2024-01-01', '2024-01-05', '2024-01-05', 100, 10, 1), ('Ada', 'Oslo', '2025-01-01', '2025-01-05', '2025-01-09', 200, 20, 2),
      ('Bo', 'Riga', '2024-02-01', '2024-02-05', '2024-02-06', 50, 5, 5), ('Bo', NULL, '2024-02-10', '2024-02-15', '2024-02-13', 50, 5, 5)`,
  tasks: `CREATE TABLE tasks (owner TEXT, created_on TEXT, completed_on TEXT);
    INSERT INTO tasks VALUES ('Ada', '2025-01-01', '2025-01-02'), ('Ada', '2025-01-02', NULL), ('Bo', '2025-01-03', '2025-01-04')`,
  lines: `CREATE TABLE orders (order_id INTEGER, order_date TEXT, customer TEXT, item TEXT, line_total REAL);
    WITH RECURSIVE c(n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM c WHERE n < 39)
    INSERT INTO orders SELECT n / 2, date('2025-01-01', (n / 2) || ' days'), 'Shop ' || (n / 2 % 3), 'Item ' || (n % 5), 10 + n % 2 * 20 FROM c`,
  shop: `CREATE TABLE orders (id INTEGER PRIMARY KEY, order_date TEXT);
    CREATE TABLE order_items (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, quantity INTEGER, unit_price REAL);
    INSERT INTO orders VALUES (1, '2025-01-01'), (2, '2025-01-02'), (3, '2025-01-03');
    INSERT INTO order_items VALUES (1, 1, 1, 5), (2, 1, 2, 5), (3, 2, 1, 20), (4, 2, 1, 30), (5, 3, 1, 1)`,
  kilns: `CREATE TABLE 烧制记录 (窑号 TEXT, 产量吨 REAL, 废料吨 REAL, 人工费 REAL);
    INSERT INTO 烧制记录 VALUES ('K1', 10, 1, 100), ('K2', 30, 4, NULL)`,
});

test.each([
  ["voyages", "how many voyages departed in 2024", [[3]]],
  ["voyages", "average days from departure to arrival", [[5]]],
  ["voyages", "how many voyages arrived more than 2 days after the due date", [[1]]],
  ["voyages", "how many voyages have port left blank", [[1]]],
  ["voyages", "which captains do we use?", [["Ada"], ["Bo"]]],
  ["voyages", "captains with departures in 2024 but none in 2025", [["Bo"]]],
  ["voyages", "yearly total fare for 2025 departures", [[2025, 200]]],
  [
    "voyages",
    "what percent of fare does each captain make up",
    [
      ["Ada", 300, 75],
      ["Bo", 100, 25],
    ],
  ],
  [
    "voyages",
    "percent change in voyages each year vs the year before",
    [
      [2024, 3, null],
      [2025, 1, expect.closeTo(-66.67, 1)],
    ],
  ],
  [
    "voyages",
    "change in total fare from one year to the next",
    [
      [2024, 200, null, null],
      [2025, 200, 0, 0],
    ],
  ],
  ["voyages", "total margin, margin being fare minus fuel cost and dock cost", [[347]]],
  [
    "tasks",
    "completion rate by owner",
    [
      ["Bo", 1, 100],
      ["Ada", 1, 50],
    ],
  ],
  ["lines", "median order value", [[40]]],
  ["lines", "max order value", [[40]]],
  ["lines", "total order value", [[800]]],
  ["shop", "median order value", [[15]]],

  ["kilns", "列一下废料超过2吨的窑号", [["K2"]]],
  ["kilns", "有多少条记录没填工钱", [[1]]],
  ["kilns", "一共生产了多少吨", [[40]]],
  ["kilns", "没填工钱的窑号", [["K2"]]],
])("%s: %s", async (database, question, expected) => {
  expect((await askQuestion(database, question)).rows).toEqual(expected);
});

test("a percentile of order value is not computed from line items", async () => {
  expect((await askQuestion("lines", "90th percentile of order value")).declineCode).toBe("unsupported_analysis");
});

test("a condition on order value tests the sum of each order's lines", async () => {
  expect((await askQuestion("lines", "how many orders have an order value over 35")).rows).toEqual([[20]]);
});

test("a verb for one date does not take the lateness of another", async () => {
  expect((await askQuestion("voyages", "how many voyages departed late")).declineCode).toBe("unparsed");
});

test("a weight in kilograms is not compared with a column in tonnes", async () => {
  expect((await askQuestion("kilns", "废料超过2公斤的窑号")).declineCode).toBe("unit_conflict");
});

test.each([
  "margin divided by fare, margin being fare minus cost",
  "total margin, margin being fare plus tips and cost",
  "total fare, margin being fare minus cost",
])("a definition is not inlined where it is unused or its precedence is unclear: %s", (question) => {
  expect(inlineDefinition(question)).toBe(question);
});
