import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

const fixtures = {
  repairs: `CREATE TABLE repairs (customer TEXT, service TEXT, status TEXT, amount REAL, created_date TEXT, date_reported TEXT, closed_on TEXT);
    INSERT INTO repairs VALUES ('Ada', 'Brakes', 'Completed', 10, '2024-01-01', '2024-02-01', '2024-03-01'),
      ('Ada', 'Tyres', 'Completed', 20, '2024-01-02', '2024-02-02', '2024-03-02'),
      ('Bo', 'Brakes', 'Completed', 40, '2024-01-03', '2024-03-01', '2024-04-01'),
      ('Bo', 'Tyres', 'Open', 1, '2024-01-04', '2024-03-09', NULL), ('Cy', 'Tyres', 'Open', 80, '2024-01-05', '2024-03-05', NULL)`,
  tickets: `CREATE TABLE tickets (status TEXT, cost REAL, due_date TEXT);
    INSERT INTO tickets VALUES ('Open', 1, '2024-01-01'), ('Open', 2, '2024-02-01'), ('Closed', 4, '2024-02-02'), ('Closed', 8, '2024-03-01')`,
  club: `CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT, signup_date TEXT);
    INSERT INTO members VALUES (1, 'Ada', '2024-01-01'), (2, 'Bo', '2024-01-02'), (3, 'Cy', '2024-01-02');
    CREATE TABLE payments (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, amount REAL);
    INSERT INTO payments VALUES (1, 1, 5), (2, 1, 5)`,
  sales: `CREATE TABLE 销售 (日期 TEXT, 销售额 REAL);
    INSERT INTO 销售 VALUES ('2024-01-05', 40), ('2024-06-05', 60), ('2025-01-05', 150)`,
};
const { askQuestion } = await startPlanner(fixtures, "2026-05-01");

test.each([
  ["repairs", "Customers who have completed both brakes and tyres", "Ada"],
  ["repairs", "Largest single repair amount", "80"],
  ["repairs", "Largest 2 repair amounts", "80; 40"],
  ["repairs", "Total amount by report month", "2024-02,30; 2024-03,121"],
  ["repairs", "Amount and date reported of the oldest open repair by date reported", "80,2024-03-05"],
  ["club", "How many members signed up but have no payments", "2"],
  ["sales", "2025年销售额同比增长百分之几", "100,150,50,50"],
])("on %s, reads every word of: %s", async (database, question, expected) => {
  expect(formatRows(await askQuestion(database, question))).toBe(expected);
});

test.each([
  ["a verb that is also a status", "repairs", "Customers who have completed brakes but not tyres"],
  ["a word one letter from an ignored verb", "repairs", "How many open repairs were appealed"],
  ["a passive verb that no column tests", "repairs", "How many open repairs were assigned"],
  ["“single” where a total would be ranked", "repairs", "Customer with the largest single repair amount"],
  ["an aggregate of a fixed value", "repairs", "Highest amount where amount is 1"],
  ["a date key beside another ranking", "repairs", "The repair with the highest amount by date reported"],
  ["a date key after an adjective of size", "repairs", "The largest repair by date reported"],
  ["a number beside “both”", "repairs", "Customers with both brakes and tyres with amount over 15"],
  ["a status before a time bucket", "tickets", "Total cost by close month"],
  ["a filler word before a time bucket", "tickets", "Total cost by report month"],
  ["a creation verb beside an Open status", "tickets", "How many tickets were filed"],
  ["a share of the period of a change", "sales", "2025年销售额同比占比"],
])("declines %s", async (_, database, question) => {
  expect(await askQuestion(database, question)).toMatchObject({ declined: true });
});
