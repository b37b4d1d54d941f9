import { expect, test } from "vitest";
import { startPlanner } from "@/test/planner";

const createItems = (rowCount) => `CREATE TABLE items (id INTEGER PRIMARY KEY, city TEXT, price REAL, weight);
  WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < ${rowCount})
  INSERT INTO items SELECT i, iif(i % 2, 'Rome', 'Oslo'), 1 + i % 50, 1 + i % 50 FROM n;
  UPDATE items SET city = NULL WHERE id IN (77, 79);
  UPDATE items SET price = 'n/a', weight = '950' WHERE id = 81`;

const fixtures = {
  staff: `CREATE TABLE employees (Name TEXT, "Hire Date" TEXT, "Termination Date" TEXT, Status TEXT, Salary INTEGER /* in $ */);
    INSERT INTO employees VALUES ('Ada', '2023-02-01', NULL, 'Active', 90000),
      ('Bo', '2021-05-01', '2023-06-01', 'Terminated', 70000), ('Cy', '2023-07-01', '2025-01-05', 'Terminated', 2023)`,
  deals: `CREATE TABLE deals (Name TEXT, Probability INTEGER /* in % */, Amount REAL, "Create Date" TEXT, "Close Date" TEXT);
    INSERT INTO deals VALUES ('Roof', 10, 50, '2025-01-01', NULL), ('Door', 100, 2025, '2024-01-01', '2025-02-01')`,
  sales: `CREATE TABLE sales (order_date TEXT, customer TEXT, quantity INTEGER, unit_price REAL, unit_cost REAL);
    INSERT INTO sales VALUES ('2024-01-05', 'Ada', 2, 10, 4), ('2025-02-05', 'Ada', 1, 10, 4),
      ('2024-03-05', 'Bo', 9, 30, 7), ('2024-04-05', 'Bo', 1, 30, 7)`,
  lines: `CREATE TABLE orders (Name TEXT, Status TEXT, "Lineitem name" TEXT, "Lineitem quantity" INTEGER);
    INSERT INTO orders VALUES ('#1', 'paid', 'Mug', 1), ('#1', NULL, 'Pan', 2), ('#2', 'refunded', 'Mug', 1)`,
  flat: `CREATE TABLE orders (order_id INTEGER, product TEXT);
    INSERT INTO orders VALUES (1, 'Mug'), (1, 'Pan'), (2, 'Mug')`,
  numbered: `CREATE TABLE orders ("Order" INTEGER, Total REAL, Date TEXT);
    INSERT INTO orders VALUES (501, 5, '2026-03-04'), (502, 6, '2026-03-30'), (503, 7, '2026-04-02')`,
  weather: `CREATE TABLE weather (date TEXT, temp_max REAL, temp_min REAL);
    INSERT INTO weather VALUES ('2014-07-01', 35.5, 12), ('2014-08-01', 30, 20), ('2015-01-01', 4, -2)`,
  bank: `CREATE TABLE statement (Date TEXT, Amount REAL, Balance REAL);
    INSERT INTO statement VALUES ('2025-01-01', 100, 100), ('2025-01-02', 20, 120)`,
  accounts: `CREATE TABLE accounts (name TEXT, opened_at TEXT, balance REAL);
    INSERT INTO accounts VALUES ('Ada', '2025-01-01', 100), ('Bo', '2025-01-02', 20)`,
  contacts: `CREATE TABLE contacts (id INTEGER PRIMARY KEY, email TEXT, score REAL);
    INSERT INTO contacts (email, score) VALUES ('a@x.test', 11), ('a@x.test', 19), ('b@x.test', 25), (NULL, NULL), (NULL, NULL)`,
  jobs: `CREATE TABLE jobs (client TEXT, "Amount Invoiced" REAL, "Parts Cost" REAL);
    INSERT INTO jobs VALUES ('Ada', 10, 20), ('Bo', 30, 5), ('Bo', 40, 6)`,
  small: createItems(100),
  large: createItems(200_000),
};
const { askQuestion } = await startPlanner(fixtures, "2026-05-01");

const getFirstColumn = ({ rows }) => rows?.map(([cell]) => cell);

test.each([
  ["staff", "Employees hired in 2023", ["Ada", "Cy"]],
  ["staff", "Employees with a salary of 2023", ["Cy"]],
  ["deals", "Deals created in 2025", ["Roof"]],
  ["deals", "Deals closed in 2025", ["Door"]],
  ["sales", "How many sales?", [4]],
  ["lines", "How many rows?", [3]],
  ["flat", "How many orders?", [2]],
  ["weather", "Hottest day", ["2014-07-01"]],
  ["accounts", "Total balance", [120]],
  ["contacts", "Emails used by more than one contact", ["a@x.test"]],
  ["contacts", "Distribution of scores in bins of 10", [10, 20]],
  ["jobs", "How many jobs cost us more than we charged", [1]],
  ["jobs", "How much did we invoice Bo", [70]],
])("answers on %s: %s", async (database, question, expected) => {
  expect(getFirstColumn(await askQuestion(database, question))).toEqual(expected);
});

test("orders per month counts rows when a column holds order numbers", async () => {
  expect((await askQuestion("numbered", "Orders per month")).rows).toEqual([
    ["2026-03", 2],
    ["2026-04", 1],
  ]);
});

test("the answer, or each choice, uses the date column that the verb names", async () => {
  const question = "Employees terminated in 2023";
  const { declined, choices } = await askQuestion("staff", question);
  for (const choice of declined ? choices : [question]) {
    expect(getFirstColumn(await askQuestion("staff", choice)), choice).toEqual(["Bo"]);
  }
});

test.each([
  ["deals", "Amount 2025", [[50]]],
  ["sales", "Total sales", [[330]]],
  ["sales", "Total cost", [[82]]],
  [
    "sales",
    "Top 5 customers by revenue",
    [
      ["Bo", 300],
      ["Ada", 30],
    ],
  ],
  [
    "sales",
    "Yearly revenue",
    [
      [2024, 320],
      [2025, 10],
    ],
  ],
  ["sales", "Customers who ordered in 2024 but not in 2025", [["Bo"]]],
  ["sales", "How many customers ordered in 2024 but not in 2025?", [[1]]],
  ["lines", "How many orders?", [[2]]],
  ["lines", "What percent of orders were refunded?", [[1, 50]]],
  ["weather", "Hottest month", [["2014-07", 35.5]]],
  ["bank", "Total balance", [[120]]],
])("respects what the data means on %s: %s", async (database, question, expected) => {
  expect((await askQuestion(database, question)).rows).toEqual(expected);
});

test("a hire date says nothing about age", async () => {
  expect((await askQuestion("staff", "Who is the oldest employee?")).declineCode).toBe("unparsed");
});

test.each([
  ["small", 52],
  ["large", 100_002],
])("negation on the %s table includes NULL and says so", async (database, expectedCount) => {
  const { rows, text } = await askQuestion(database, "How many items are not in Rome?");
  expect(rows).toEqual([[expectedCount]]);
  expect(text).toContain("including missing values");
});

test.each(["small", "large"])("text in a number column of the %s table does not change a ranking", async (database) => {
  expect(getFirstColumn(await askQuestion(database, "Highest price"))).toEqual([50]);
  expect(getFirstColumn(await askQuestion(database, "Cheapest item"))).toEqual([1]);
  expect(getFirstColumn(await askQuestion(database, "Highest weight"))).toEqual([950]);
});
