import { expect, test } from "vitest";
import { startPlanner } from "@/test/planner";

const { askQuestion } = await startPlanner({
  jobs: `CREATE TABLE jobs ("Contract Date" TEXT, "Install Date" TEXT, Installer TEXT, "System Size" REAL, Insured TEXT,
      "Total Charge" REAL, "Parts Cost" REAL, Payment TEXT, Country TEXT, "Delay Minutes" INTEGER);
    INSERT INTO jobs VALUES ('2024-12-01', '2025-01-05', 'Ada', 12, 'Yes', 900, 10, 'Check', 'Canada', 0),
      ('2025-01-02', '2025-02-01', 'Ada', 4, 'No', 100, 80, 'Cash', 'Canada', 90),
      ('2025-01-03', NULL, 'Bo', 11, 'Yes', 500, 20, 'Check', 'Mexico', 30),
      ('2025-01-04', NULL, 'Cy', 5, 'No', 50, 60, 'Cash', 'Mexico', 0)`,
  tickets: `CREATE TABLE ticket_sales (order_id INTEGER, purchased_at TEXT, buyer TEXT, ticket_type TEXT, qty INTEGER, unit_price REAL);
    INSERT INTO ticket_sales VALUES (1, '2025-01-01 09:00', 'Ada', 'Student', 2, 10), (2, '2025-01-02 18:30', 'Ada', 'VIP', 3, 50),
      (3, '2025-01-03 11:00', 'Bo', 'VIP', 4, 50), (4, '2025-01-04 11:00', 'Cy', 'Student', 1, 10)`,
  shop: `CREATE TABLE authors (id INTEGER PRIMARY KEY, name TEXT, nationality TEXT);
    CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, author_id INTEGER REFERENCES authors, price REAL);
    CREATE TABLE order_items (id INTEGER PRIMARY KEY, book_id INTEGER REFERENCES books, quantity INTEGER);
    INSERT INTO authors VALUES (1, 'Ito', 'Japanese'), (2, 'Mori', 'Japanese'), (3, 'Dahl', 'Welsh');
    INSERT INTO books VALUES (1, 'Tide', 1, 10), (2, 'Moss', 1, 20), (3, 'Kiln', 2, 60), (4, 'Fox', 3, 5);
    INSERT INTO order_items VALUES (1, 1, 4), (2, 1, 1), (3, 3, 2)`,
  staff: `CREATE TABLE employees (name TEXT, floor INTEGER, hire_date TEXT, salary INTEGER);
    INSERT INTO employees VALUES ('Ada', 1, '2025-01-01', 50000), ('Bo', 1, '2020-01-01', 70000), ('Cy', 2, '2021-01-01', 65000)`,
  energy: `CREATE TABLE energy_usage (building TEXT, usage_kwh REAL);
    INSERT INTO energy_usage VALUES ('Gym', 1), ('Gym', 2), ('Lab', 9)`,
  nested: `CREATE TABLE orders (id INTEGER PRIMARY KEY, items TEXT);
    CREATE TABLE orders_items (orders_id INTEGER REFERENCES orders, product TEXT);
    INSERT INTO orders VALUES (1, '[{"product":"Mug"},{"product":"Pan"}]'), (2, '[{"product":"Mug"}]');
    INSERT INTO orders_items VALUES (1, 'Mug'), (1, 'Pan'), (2, 'Mug')`,
  sheets: `CREATE TABLE sales (Customer TEXT, Amount REAL); CREATE TABLE goals (Customer TEXT, Tier TEXT);
    INSERT INTO sales VALUES ('Ada', 5), ('Ada', 7), ('Bo', 1), ('Cy', 2);
    INSERT INTO goals VALUES ('Ada', 'Gold'), ('Bo', 'Basic'), ('Cy', 'Basic')`,
  batches: `CREATE TABLE harvests (Batch INTEGER, Grade TEXT);
    WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 40)
    INSERT INTO harvests SELECT i, iif(i % 4, 'Prime', 'Feed') FROM n`,
});

test.each([
  ["jobs", "How many installs in 2025?", [[2]]],
  ["jobs", "How many systems have a size over 10?", [[2]]],
  ["jobs", "How many jobs were paid by check?", [[2]]],
  ["jobs", "How many Canadian jobs?", [[2]]],
  ["jobs", "How many jobs were delayed?", [[2]]],
  ["jobs", "Total delay in hours", [[2]]],
  ["jobs", "Which installer made the most?", [["Ada", 1000]]],
  ["jobs", "How many jobs have a higher parts cost than total charge?", [[1]]],
  ["jobs", "Total margin (total charge minus parts cost)", [[1380]]],
  ["jobs", "Difference in total charge between Canada and Mexico", [[550, 1000, 450, expect.closeTo(81.8, 1)]]],
  ["tickets", "How many tickets did we sell?", [[10]]],
  ["tickets", "How many buyers have ordered more than once?", [[1]]],
  ["tickets", "How many orders after 5pm?", [[1]]],
  ["shop", "How many books were sold?", [[7]]],
  ["shop", "Average price of books by Japanese authors", [[30]]],
  ["shop", "The id and name of the author with the most books", [[1, "Ito", 2]]],
  ["energy", "Which building uses the most energy?", [["Lab", 9]]],
  ["tickets", "What is the value of VIP orders?", [[350]]],
  ["staff", "How many floors are there?", [[2]]],
  ["nested", "How many items?", [[3]]],
  ["sheets", "Total amount for the Gold tier", [[12]]],
  ["batches", "How many batches are Feed?", [[10]]],
])("answers on %s: %s", async (database, question, expected) => {
  expect((await askQuestion(database, question)).rows).toEqual(expected);
});

test.each([
  ["jobs", "How many installers are available today?", "unknown_word"],
  ["jobs", "Total insurance charge", "low_confidence"],
  ["tickets", "What will sales be next month?", "low_confidence"],
  ["tickets", "How many orders were paid in 2025?", "unknown_word"],
  ["tickets", "Orders from the same buyer", "unknown_word"],
  ["tickets", "Which buyer grew the most?", "unsupported_analysis"],
  ["jobs", "Total charge before parts cost", "unparsed"],
  ["staff", "Total salary in 2025", "low_confidence"],
  ["staff", "Which floor has the highest salary?", "average_or_single"],
])("declines on %s: %s", async (database, question, expected) => {
  expect((await askQuestion(database, question)).declineCode).toBe(expected);
});
