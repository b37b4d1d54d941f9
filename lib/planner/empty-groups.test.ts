import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

const shop = `CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
  INSERT INTO customers VALUES (1, 'Ada', 'Oslo'), (2, 'Ben', 'Oslo'), (3, 'Cy', 'Lyon'), (4, 'Di', 'Oslo');
  CREATE TABLE orders (order_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, order_date TEXT, amount REAL);
  INSERT INTO orders VALUES (1, 1, '2024-01-05', 10), (2, 1, '2025-01-05', 20), (3, 1, '2025-02-05', 30),
    (4, 2, '2024-03-05', 5), (5, 4, '2025-03-05', 7), (6, 4, '2025-03-06', 8)`;
// Each customer has a stored order, so the profile alone does not show an empty group.
const deleted = `CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
  INSERT INTO customers VALUES (1, 'Ada'), (2, 'Ben');
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, deleted_at TEXT);
  INSERT INTO orders VALUES (1, 1, NULL), (2, 1, NULL), (3, 1, NULL), (4, 2, '2025-01-01')`;
const { askQuestion } = await startPlanner({ shop, deleted });

test.each([
  ["shop", "Which customer has the fewest orders?", "Cy,0"],
  ["shop", "Which customer ordered the least?", "Cy,0"],
  ["shop", "哪个客户的订单最少", "Cy,0"],
  ["shop", "Bottom 2 customers by number of orders", "Cy,0; Ben,1"],
  ["shop", "Which city has the fewest orders?", "Lyon,0"],
  ["shop", "Yes: Which customer in Oslo has the fewest orders in 2025?", "Ben,0"],
  ["shop", "Yes: How many customers have fewer than 2 orders?", "2"],
  ["shop", "Which customer has the fewest orders, leaving out those with none", "Ben,1"],
  ["shop", "Average number of orders per customer", "2"],
  ["shop", "Yes: Average number of orders per customer, counting those with none", "1.5"],
  ["deleted", "Which customer has the fewest orders?", "Ben,0"],
])("on %s, answers: %s", async (database, question, expected) => {
  expect(formatRows(await askQuestion(database, question))).toBe(expected);
});

test.each([
  "Which customer has the lowest total amount?",
  "Average number of orders per customer",
  "Yes: Which customer has the fewest orders in each year?",
  "Yes: Customer id of orders with the lowest total amount",
])("states that empty groups are left out: %s", async (question) => {
  expect((await askQuestion("shop", question)).text).toContain("Customers with none are left out.");
});

test("offers a follow-up that leaves out the empty groups", async () => {
  const { choices, plan } = await askQuestion("shop", "Which customer has the fewest orders?");
  expect(formatRows(await askQuestion("shop", choices[0], { previousPlan: plan }))).toBe("Ben,1");
});

test("asks before it tests a count whose empty groups it cannot include", async () => {
  const { declineCode } = await askQuestion("shop", "Customers with fewer than 2 orders in each year");
  expect(declineCode).toBe("empty_groups");
});
