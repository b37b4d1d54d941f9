import { expect, test } from "vitest";
import { startPlanner } from "@/test/planner";

const { askQuestion } = await startPlanner({
  sales: `CREATE TABLE sales (sold_on TEXT, region TEXT, amount REAL);
    INSERT INTO sales VALUES ('2024-11-04', 'West', 1), ('2025-01-04', 'West', 20), ('2025-03-03', 'East', 300)`,
});
const previousSql = "SELECT region, sum(amount) FROM sales GROUP BY 1 ORDER BY 1";
const ask = (question, overrides) => askQuestion("sales", question, overrides);

test.each([previousSql, "SELECT 'a', 1"])("a chart is requested for %s", async (sql) => {
  expect(await ask("As a pie chart", { previousSql: sql })).toMatchObject({ sql, chart: "pie" });
});

test.each([previousSql, "SELECT s.region, sum(s.amount) FROM sales s GROUP BY 1 ORDER BY 1"])(
  "a filter applies to the table of %s",
  async (sql) => {
    expect((await ask("only 2025", { previousSql: sql })).rows).toEqual([
      ["East", 300],
      ["West", 20],
    ]);
  },
);

test("a second period replaces the first", async () => {
  const { plan } = await ask("only 2025", { previousSql });
  expect((await ask("only 2024", { previousPlan: plan })).rows).toEqual([["West", 1]]);
});

test("a follow-up that would change the statement's grouping is declined", async () => {
  const { plan } = await ask("only 2025", { previousSql });
  expect((await ask("top 1 instead", { previousPlan: plan })).declined).toBe(true);
});
