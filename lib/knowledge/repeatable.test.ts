import { expect, test } from "vitest";
import { dependsOnPreviousQuestion, isRepeatable } from "./repeatable";

test.each([
  ["Orders last month", "SELECT 1", false],
  ["Orders in the past 30 days", "SELECT 1", false],
  ["上个月的订单", "SELECT 1", false],
  ["Bestellungen vom letzten Monat", "SELECT 1 FROM orders WHERE day >= '2026-12-01'", false],
  ["Orders in March", "SELECT 1 FROM orders WHERE day LIKE '2026-03%'", false],
  ["Orders in 2025", "SELECT 1 FROM orders WHERE day >= '2025-01-01' AND day < '2026-01-01'", true],
  ["Customers by last name", "SELECT 1", true],
])("%s is repeatable: %s, %s", (question, sql, expected) => {
  expect(isRepeatable({ question, sql, savedOn: "2027-01-04" })).toBe(expected);
});

test.each([
  ["Only 1995", "SELECT * FROM movies WHERE year = 1995", true],
  ["Sort them by movie title", "SELECT * FROM movies ORDER BY title", true],
  ["How many orders?", "SELECT count(*) FROM orders WHERE city = 'Oslo'", true],
  ["How many orders in Oslo?", "SELECT count(*) FROM orders WHERE city = 'Oslo'", false],
])("%s depends on the previous question: %s, %s", (question, sql, expected) => {
  expect(dependsOnPreviousQuestion({ question, sql })).toBe(expected);
});
