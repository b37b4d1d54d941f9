import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

const { askQuestion } = await startPlanner({
  claims: `CREATE TABLE claims (claim_date TEXT, amount_usd REAL, distance_km REAL, weight REAL, tax_percent REAL);
    INSERT INTO claims VALUES ('2025-01-05', 100, 120, 1, 10), ('2025-01-06', 2000, 170, 3, 20), ('2025-02-01', 50, 0.4, 5, 30),
      ('2025-02-02', 10, NULL, 5, 20)`,
  charges: `CREATE TABLE charges (id INTEGER PRIMARY KEY, amount_cents INTEGER);
    INSERT INTO charges VALUES (1, 900), (2, 2900), (3, 9900)`,
  invoices: `CREATE TABLE invoices (id INTEGER PRIMARY KEY, amount REAL, currency TEXT);
    INSERT INTO invoices VALUES (1, 10, 'USD'), (2, 200, 'EUR'), (3, 300, 'USD')`,
});

test.each([
  ["claims", "How many claims over 100 miles?", "1"],
  ["claims", "How many claims with distance over 100 km?", "2"],
  ["claims", "How many claims under 500 m?", "1"],
  ["claims", "How many claims with distance under 500m?", "1"],
  ["claims", "How many claims with weight under 1m?", "4"],
  ["invoices", "How many invoices with amount over 100 USD?", "1"],
  ["claims", "How many claims between 300 m and 150km?", "2"],
  ["claims", "total distance in metres", "290400"],
  ["claims", "How many claims over $60?", "2"],
  ["claims", "How many claims with amount over USD 60?", "2"],
  ["charges", "How many charges with amount over $50?", "1"],
  ["charges", "How many charges over 20 dollars?", "2"],
  ["charges", "How many charges over 1000 cents?", "2"],
  ["charges", "How many charges between $5 and $30?", "2"],
])("on %s, converts the unit of: %s", async (database, question, expected) => {
  expect(formatRows(await askQuestion(database, question))).toBe(expected);
});

test("states the conversion", async () => {
  expect((await askQuestion("claims", "How many claims over 100 miles?")).text).toContain("1 mi = 1.609344 km");
});

test.each([
  ["claims", "How many claims with amount over €1000?", "currency_conflict", "in EUR and amount_usd is in USD"],
  ["claims", "How many claims over 1000 euros?", "currency_conflict", "in EUR and amount_usd is in USD"],
  ["invoices", "How many invoices with amount over €100?", "currency_conflict", "several currencies"],
  ["claims", "How many claims with weight over 2 kg?", "unit_conflict", "kg and the unit of weight"],
  ["claims", "How many claims with distance over 2 kg?", "unparsed", "not how they fit together"],
])("on %s, declines: %s", async (database, question, declineCode, cause) => {
  expect(await askQuestion(database, question)).toMatchObject({ declineCode, text: expect.stringContaining(cause) });
});

test("a sum of percentages is declined, with the average and the amount as choices", async () => {
  const { declineCode, choices } = await askQuestion("claims", "total tax");
  const answers = await Promise.all(choices.map(async (choice) => formatRows(await askQuestion("claims", choice))));
  expect([declineCode, answers]).toEqual(["summed_rate", ["20", "427"]]);
});

test.each([
  ["total amount in March 2024", /^No rows match\.\s(?!No rows)/],
  ["total distance on 2025-02-02", /^No rows match that have a value for the total distance km\./],
])("a total of nothing says so: %s", async (question, expected) => {
  expect((await askQuestion("claims", question)).text).toMatch(expected);
});
