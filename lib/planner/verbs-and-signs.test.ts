import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

const { askQuestion } = await startPlanner({
  shop: `CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, units_on_order INTEGER);
    INSERT INTO products VALUES (1, 'Lamp', 0), (2, 'Desk', 50);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, product_id INTEGER REFERENCES products, quantity INTEGER,
      ship_city TEXT, shipped_date TEXT);
    INSERT INTO orders VALUES (1, 1, 5, 'Oslo', '2025-01-02'), (2, 1, 4, 'Oslo', NULL), (3, 2, 1, 'Lyon', '2025-01-03')`,
  billing: `CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
    INSERT INTO customers VALUES (1, 'Ada'), (2, 'Ben'), (3, 'Cy');
    CREATE TABLE payments (payment_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, amount REAL);
    INSERT INTO payments VALUES (1, 1, 30), (2, 1, 30), (3, 1, 30), (4, 2, 60), (5, 3, 10)`,
  invoicing: `CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
    INSERT INTO customers VALUES (1, 'Ada'), (2, 'Ben'), (3, 'Cy');
    CREATE TABLE bills (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, spend REAL);
    INSERT INTO bills VALUES (1, 1, 30), (2, 1, 30), (3, 1, 30), (4, 2, 60), (5, 3, 10)`,
  bank: `CREATE TABLE bank_statement (date TEXT, category TEXT, amount REAL, balance REAL);
    INSERT INTO bank_statement VALUES ('2025-01-01', 'Income', 100, 100), ('2025-01-02', 'Rent', -30, 70),
      ('2025-01-03', 'Food', -5, 65), ('2025-02-01', 'Rent', -30, 35), ('2025-02-02', 'Income', 20, 55)`,
  ledger: `CREATE TABLE ledger (type TEXT, amount REAL);
    INSERT INTO ledger VALUES ('charge', 50), ('charge', 70), ('charge', 90), ('refund', -5), ('refund', -60)`,
});

test.each([
  ["shop", "How many orders shipped to Oslo", "2"],
  ["shop", "Which product was ordered the most", "Lamp,9"],
  ["invoicing", "Yes: How many customers spent more than 50", "2"],
  ["billing", "Yes: How many customers have a payment over 50", "1"],
  ["bank", "Amount spent by month", "2025-01,35; 2025-02,30"],
  ["ledger", "What was the highest amount for charge", "90"],
])("on %s, answers: %s", async (database, question, expected) => {
  expect(formatRows(await askQuestion(database, question))).toBe(expected);
});

test('does not read the verb "paid" as the table of payments or as its key', async () => {
  const { text } = await askQuestion("billing", "How many customers paid more than 20");
  expect(text).not.toMatch(/number of payments|id is over/);
});

test.each(["What was the largest refund", "How many refunds over 10"])(
  "asks first where refunds are negative: %s",
  async (question) => {
    expect((await askQuestion("ledger", question)).declineCode).toBe("low_confidence");
  },
);
