import { expect, test } from "vitest";
import { buildPlot } from "./plot";
import { resolveChartHint } from "./resolve-chart-hint";

const createTable = (names: string, ...rows) => ({
  columns: names.split(" ").map((name) => ({ name, type: "" })),
  rows,
});
const sales = createTable(
  "region product units profit",
  ["North", "Tea", 4, 1],
  ["North", "Rice", 2, 9],
  ["South", "Tea", 7, 3],
  ["South", "Rice", 5, 4],
);

test.each([
  [{}, { type: "bar", x: 0, y: [2], series: 1 }],
  [{ chart_y: ["Profit"] }, { type: "bar", x: 0, y: [3], series: 1 }],
  [{ chart_x: "product" }, { type: "bar", x: 1, y: [2], series: 0 }],
  [{ chart_series: "region" }, { type: "bar", x: 1, y: [2], series: 0 }],
  [{ chart_y: ["units", "profit"] }, { type: "bar", x: 0, y: [2, 3] }],
  [
    { chart: "pie", chart_x: "product" },
    { type: "pie", x: 1, y: [2] },
  ],
  [
    { chart: "scatter", chart_x: "profit" },
    { type: "scatter", x: 3, y: [2] },
  ],
  [
    { chart_x: "nope", chart_y: ["region"] },
    { type: "bar", x: 0, y: [2], series: 1 },
  ],
])("resolves hint %j to %j", (hint, chart) => {
  expect(resolveChartHint(sales, hint)).toEqual(chart);
});

test("years and month numbers become a line for each year, in the months' order", () => {
  const table = createTable("year month sales", [2023, 12, 5], [2024, 1, 4], [2024, 2, 6]);
  const chart = resolveChartHint(table);
  expect(chart).toEqual({ type: "line", x: 1, y: [2], series: 0 });
  expect(buildPlot(table, chart).categories).toEqual(["1", "2", "12"]);
});

test("a skipped month breaks the line, and a weekend does not", () => {
  const getPlottedValues = (...times: string[]) => {
    const table = createTable("time n", ...times.map((time) => [time, 1]));
    return buildPlot(table, resolveChartHint(table)).series[0].points.map(({ y }) => y);
  };
  expect(getPlottedValues("2024-01", "2024-02", "2024-03", "2024-09", "2024-10")).toEqual([1, 1, 1, null, 1, 1]);
  expect(getPlottedValues("2024-03-07", "2024-03-08", "2024-03-11", "2024-03-12")).toEqual([1, 1, 1, 1]);
});

test("empty text in a column of numbers is a missing value", () => {
  expect(resolveChartHint(createTable("item price", ["a", 1], ["b", ""], ["c", 3]))).toMatchObject({
    type: "bar",
    y: [1],
  });
});

test("a pie chart reports that it omits negative values", () => {
  const table = createTable("shop sales profit", ["a", 5, 2], ["b", 4, -1], ["c", 3, 1]);
  const plot = buildPlot(table, resolveChartHint(table, { chart: "pie", chart_y: ["profit"] }));
  expect(plot).toMatchObject({ categories: ["a", "c"], notes: ["Not drawn: 1 row below zero."] });
});
