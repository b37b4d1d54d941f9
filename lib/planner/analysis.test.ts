import { expect, test } from "vitest";
import { startPlanner } from "@/test/planner";

const { askQuestion } = await startPlanner({
  sales: `CREATE TABLE sales (order_id INTEGER, order_date TEXT, ship_date TEXT, customer TEXT, region TEXT, product TEXT,
      status TEXT, quantity INTEGER, unit_price REAL);
    INSERT INTO sales VALUES
      (1, '2024-11-04', '2024-11-06', 'Ada', 'West', 'Lamp', 'paid', 1, 10),
      (2, '2024-12-02', '2024-12-06', 'Bo', 'East', 'Lamp', 'paid', 2, 10),
      (3, '2025-01-04', '2025-01-05', 'Ada', 'West', 'Desk', 'refunded', 1, 40),
      (4, '2025-03-03', '2025-03-04', 'Cy', 'East', 'Desk', 'paid', 2, 40),
      (5, '2025-03-10', '2025-03-12', 'Ada', 'West', 'Lamp', 'paid', 5, 10)`,
});
const ask = (question, overrides) => askQuestion("sales", question, overrides);

test.each([
  [
    "month over month revenue growth in 2025",
    [
      ["2025-01", 40, 100],
      ["2025-03", 130, null],
    ],
  ],
  ["revenue growth from December 2024 to January 2025", [[20, 40, 20, 100]]],
  [
    "cumulative revenue by month in 2025",
    [
      ["2025-01", 40, 40],
      ["2025-03", 130, 170],
    ],
  ],
  [
    "2 month moving average of revenue in 2025",
    [
      ["2025-01", 40, 30],
      ["2025-03", 130, 130],
    ],
  ],
  [
    "revenue 2024 vs 2025",
    [
      [2024, 30],
      [2025, 170],
    ],
  ],
  [
    "quantity lamp vs desk",
    [
      ["Lamp", 8],
      ["Desk", 3],
    ],
  ],
  [
    "share of revenue by product",
    [
      ["Desk", 120, 60],
      ["Lamp", 80, 40],
    ],
  ],
  ["what percent of orders were refunded in 2025", [[1, 100 / 3]]],
  [
    "top 1 product by revenue in each region",
    [
      ["East", "Desk", 80],
      ["West", "Lamp", 60],
    ],
  ],
  ["median quantity", [[2]]],
  ["75th percentile unit price", [[40]]],
  [
    "orders by day of week",
    [
      ["Monday", 4],
      ["Saturday", 1],
    ],
  ],
  ["average days from order date to ship date", [[2]]],
  ["sum of quantity times unit price", [[200]]],
  [
    "unit price in bins of 25",
    [
      [0, 3],
      [25, 2],
    ],
  ],
  ["duplicate customers", [["Ada", 3]]],
  ["how many repeat customers", [[1]]],
  [
    "new customers per year",
    [
      [2024, 2],
      [2025, 1],
    ],
  ],
  ["average revenue per month", [[50]]],
  ["how many lamps were sold", [[8]]],
  ["total quantiy for the west territory", [[7]]],
])("answers: %s", async (question, expected) => {
  expect((await ask(question)).rows).toEqual(expected);
});

test("a relative period stays relative in the query", async () => {
  expect((await ask("revenue last month")).query.filter.period).toEqual({
    type: "calendar",
    unit: "month",
    offset: -1,
  });
});

test("split by adds a grouping and keeps the previous one", async () => {
  const { plan } = await ask("revenue by year in 2024");
  expect((await ask("split by region", { previousPlan: plan })).rows).toEqual([
    [2024, "East", 20],
    [2024, "West", 10],
  ]);
});

test("a follow-up amends a query from the query builder", async () => {
  const { query } = await ask("revenue by product");
  expect((await ask("only 2024", { previousQuery: query })).rows).toEqual([["Lamp", 30]]);
});

test("an unknown word gets choices with synonyms, and the rest of the query", async () => {
  const { declineCode, synonyms, partialQuery } = await ask("revenue by gizmo");
  const { choice, definition } = synonyms.find(({ definition }) => definition.column === "product");
  expect([declineCode, definition.name]).toEqual(["unknown_word", "gizmo"]);
  expect(partialQuery.measures).toMatchObject([{ expression: { type: "metric", name: "revenue" } }]);
  expect((await ask(choice)).rows).toEqual([
    ["Desk", 120],
    ["Lamp", 80],
  ]);
});

test.each(["¿Cuántos pedidos hay por región?", "Сколько заказов?"])(
  "another language needs a model: %s",
  async (question) => {
    expect((await ask(question)).declineCode).toBe("unsupported_language");
  },
);
