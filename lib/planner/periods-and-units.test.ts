import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

const fixtures = {
  sales: `CREATE TABLE sales (order_date TEXT, revenue REAL);
    INSERT INTO sales VALUES ('2026-01-05', 1), ('2026-02-03', 2), ('2026-03-02', 4), ('2026-04-05', 8), ('2026-12-20', 1600)`,
  current: `CREATE TABLE sales (order_date TEXT, revenue REAL);
    INSERT INTO sales VALUES ('2026-01-05', 1), ('2026-02-03', 2), ('2026-04-05', 8), ('2026-12-20', 16), ('2027-01-04', 32)`,
  trips: `CREATE TABLE trips (start_time TEXT, end_time TEXT, distance_km REAL);
    WITH RECURSIVE days(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM days WHERE n < 89)
    INSERT INTO trips SELECT datetime('2026-01-01', (n * 1447) || ' minutes'),
      datetime('2026-01-01', (n * 1447 + 29 + n % 3) || ' minutes'), n FROM days`,
  rides: `CREATE TABLE drivers (id INTEGER PRIMARY KEY, name TEXT);
    INSERT INTO drivers VALUES (1, 'Ada'), (2, 'Ben');
    CREATE TABLE rides (driver_id INTEGER REFERENCES drivers, started_at TEXT, ended_at TEXT, wait_minutes INTEGER);
    INSERT INTO rides VALUES (1, '2026-01-01 09:00:00', '2026-01-01 09:20:00', 2),
      (1, '2026-01-02 09:00:00', '2026-01-02 09:30:00', 3), (2, '2026-01-03 09:00:00', '2026-01-03 11:10:00', 4)`,
  calls: `CREATE TABLE calls (city TEXT, duration INTEGER);
    INSERT INTO calls VALUES ('Oslo', 10), ('Oslo', 45), ('Lyon', 20), ('Lyon', 25)`,
};
const { askQuestion } = await startPlanner(fixtures, "2027-01-08");

test.each([
  ["sales", "Total revenue in January", "1"],
  ["sales", "Total revenue on 03.02.2026", "2"],
  ["current", "Total revenue in January", "32"],
  ["current", "Total revenue from January to September", "11"],
  ["current", "Total revenue from December to January", "48"],
  ["current", "Revenue in January vs February", "2026-01,1; 2026-02,2"],
  ["current", "Revenue in Q1 vs Q2", "2026-Q1,3; 2026-Q2,8"],
  ["current", "Revenue in December vs January", "2026-12,16; 2027-01,32"],
  ["trips", "How many trips longer than 30 minutes", "30"],
  ["trips", "How many trips lasted at least 30 minutes", "60"],
  ["trips", "How many trips lasted less than 30 minutes", "30"],
  ["trips", "How many trips with minutes between start time and end time over 30", "30"],
  ["trips", "How many trips took less than 30 minutes", "30"],
  ["trips", "How many trips under 30 minutes", "30"],
  ["rides", "How many rides took less than 30 minutes", "1"],
  ["rides", "How many rides took between 15 and 30 minutes", "2"],
  ["rides", "How many rides lasted 30 minutes", "1"],
  ["rides", "How many rides longer than 2 hours", "1"],
  ["calls", "How many calls took less than 30 minutes", "3"],
  ["calls", "How many calls in Oslo took less than 30 minutes", "1"],
  ["trips", "How many trips over 79 km", "10"],
])("on %s, answers: %s", async (database, question, expected) => {
  expect(formatRows(await askQuestion(database, question))).toBe(expected);
});

test.each([
  ["a duration that may be a recent period", "trips", "How many trips within 2 hours"],
  ["a duration after an adjective of another scale", "trips", "How many trips faster than 30 minutes"],
  ["a point that may separate thousands", "sales", "How many sales with revenue over 1.000"],
])("declines %s", async (_, database, question) => {
  expect(await askQuestion(database, question)).toMatchObject({ declined: true });
});

test("states an interval in the unit of the question", async () => {
  const { text } = await askQuestion("trips", "How many trips took less than 30 minutes");
  expect(text).toContain("minutes from start time to end time is under 30");
});
