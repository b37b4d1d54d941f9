import { expect, test } from "vitest";
import { startPlanner } from "@/test/planner";

const { askQuestion } = await startPlanner({
  hotel: `CREATE TABLE bookings (booking_id TEXT, room TEXT, check_in TEXT, nightly_rate REAL, total_amount REAL, review_score INTEGER);
    INSERT INTO bookings VALUES ('B1', 'Suite', '2025-01-06', 100, 100, 5), ('B2', 'Suite', '2025-01-11', 90, 900, 3),
      ('B3', 'Twin', '2025-02-03', 50, 200, 2), ('B4', 'Single', '2025-02-04', 40, 80, 1)`,
  shop: `CREATE TABLE sales (order_id INTEGER, order_date TEXT, item TEXT, quantity INTEGER, unit_price REAL);
    INSERT INTO sales VALUES (1, '2025-01-06', 'Tea', 9, 1), (2, '2025-01-11', 'Cake', 2, 10), (3, '2025-01-13', 'Tea', 1, 1)`,
  lines: `CREATE TABLE orders (order_id INTEGER, order_date TEXT, customer TEXT, item TEXT, line_total REAL);
    WITH RECURSIVE c(n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM c WHERE n < 39)
    INSERT INTO orders SELECT n / 2, date('2025-01-01', (n / 2) || ' days'), 'Shop ' || (n / 2 % 3), 'Item ' || (n % 5), 10 + n % 2 * 20 FROM c`,
  large: `CREATE TABLE sales (order_id INTEGER, channel TEXT, quantity INTEGER, unit_price REAL);
    WITH RECURSIVE c(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM c WHERE n < 30000)
    INSERT INTO sales SELECT n, iif(n % 3, 'Store', 'Online'), 2, 5 FROM c`,
  repairs: `CREATE TABLE repairs (site TEXT, opened_date TEXT, closed_date TEXT);
    INSERT INTO repairs VALUES ('North', '2025-01-06', NULL), ('North', '2025-01-13', '2025-01-14'), ('South', '2025-01-13', '2025-01-15')`,
  club: `CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT, joined_on TEXT, is_active INTEGER);
    CREATE TABLE classes (id INTEGER PRIMARY KEY, title TEXT);
    CREATE TABLE visits (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, class_id INTEGER REFERENCES classes, visited_at TEXT);
    CREATE TABLE payments (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, paid_on TEXT, amount REAL);
    INSERT INTO members VALUES (1, 'Ada', '2023-01-01', 1), (2, 'Bo', '2024-01-01', 1), (3, 'Cy', '2024-02-01', 1), (4, 'Di', '2025-01-01', 0);
    INSERT INTO classes VALUES (1, 'Yoga'), (2, 'Judo');
    INSERT INTO visits VALUES (1, 1, 1, '2024-01-01'), (2, 2, 1, '2024-01-02'), (3, 2, 2, '2025-01-01');
    INSERT INTO payments VALUES (1, 1, '2024-03-01', 10), (2, 1, '2025-03-01', 20), (3, 2, '2024-03-01', 40)`,
  films: `CREATE TABLE films (title TEXT, vote_average REAL, vote_count INTEGER);
    INSERT INTO films VALUES ('Dune', 8, 900), ('Dust', 10, 1), ('Dawn', 6, 70)`,
  games: `CREATE TABLE studios (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE games (id INTEGER PRIMARY KEY, title TEXT, studio_id INTEGER REFERENCES studios, rating REAL, popularity REAL, budget INTEGER, revenue INTEGER);
    INSERT INTO studios VALUES (1, 'Oak'), (2, 'Elm');
    INSERT INTO games VALUES (1, 'Moss', 1, 9, 1, 0, 2e8), (2, 'Fern', 1, 8, 90, 1e6, 3e8), (3, 'Reed', 1, 7, 80, 5e7, 4e8), (4, 'Bark', 2, 9.5, 70, 2e6, 1e6)`,
});

/** Confirms the reading, so that the result does not depend on the fitted confidence weights. */
const askConfirmed = (database, question) => askQuestion(database, `Yes: ${question}`);

test.each([
  ["hotel", "average rating", [[2.75]]],
  ["hotel", "total amount for suites and twins combined", [[1200]]],
  ["hotel", "how many check ins in February 2025", [[2]]],
  ["large", "how many online orders", [[10000]]],
  ["shop", "total revenue", [[30]]],
  ["lines", "how many orders", [[20]]],
  ["lines", "average order value", [[40]]],
  ["shop", "orders by month", [["2025-01", 3]]],
  ["shop", "best selling item by revenue", [["Cake", 20]]],
  ["shop", "busiest day of the week by revenue", [["Saturday", 20]]],
  [
    "shop",
    "weekend vs weekday revenue",
    [
      ["Weekday", 10],
      ["Weekend", 20],
    ],
  ],
  ["repairs", "how many repairs are still open", [[1]]],
  ["repairs", "how many were opened on a Monday", [[3]]],
  ["club", "what percent of members are active", [[3, 75]]],
  ["club", "most visited class", [["Yoga", 2]]],
  ["club", "how many members signed up in 2024", [[2]]],
  ["club", "total income", [[70]]],
])("%s: %s", async (database, question, expected) => {
  expect((await askConfirmed(database, question)).rows).toEqual(expected);
});

test.each([
  ["hotel", "most expensive booking", "B2"],
  ["club", "members who paid in 2024 but not in 2025", "Bo"],
  ["films", "highest rated film", "Dune"],
  ["games", "find hidden gems", "Moss"],
  ["games", "which indie games became blockbusters", "Fern"],
  ["games", "which studios are consistently highly rated", "Oak"],
])("%s: %s selects one row", async (database, question, label) => {
  expect((await askConfirmed(database, question)).rows).toEqual([expect.arrayContaining([label])]);
});

test("an ordinal skips the leading rows, and the answer states it", async () => {
  const { rows, text } = await askConfirmed("shop", "which item has the second highest revenue");
  expect(rows).toEqual([["Tea", 10]]);
  expect(text).toContain("Tea has the second highest revenue");
});

test("the choices for an unknown grouping are not quantities", async () => {
  const { choices } = await askQuestion("shop", "total quantity by gizmo");
  expect(choices).toContain("total quantity by item");
  expect(choices.join()).not.toMatch(/by (revenue|unit price)/);
});

test("a date is never a dimension beside periods of that date", async () => {
  const { sql = "" } = await askQuestion(
    "shop",
    "total quantity per month as a rolling 3 month average, use order date",
  );
  expect(sql).not.toMatch(/GROUP BY .*, order_date/);
});
