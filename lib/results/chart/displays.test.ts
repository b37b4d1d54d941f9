import { describe, expect, test } from "vitest";
import { changeChartType } from "./change-chart-type";
import { chooseChart } from "./choose-chart";
import { toChartLayout, toChartSpec } from "./column-keys";
import { buildPivot } from "./pivot";
import { buildPlot } from "./plot";
import { buildTrend } from "./trend";

const createTable = (names, rows, columnInfo?) => ({
  columns: names.split(",").map((name) => ({ name, type: "" })),
  rows,
  columnInfo,
});
const key = { isGroupKey: true };
const sales = createTable(
  "month,region,revenue,rating",
  [
    ["2025-01", "north", 10, 4],
    ["2025-01", "south", 20, 2],
    ["2025-02", "north", 30, 5],
    ["2025-02", null, 40, 1],
  ],
  [key, key, { isAdditive: true }, {}],
);
const listValues = ({ series }) => series.map(({ name, points }) => [name, points.flatMap(({ y }) => y ?? [])]);

describe("a stored chart", () => {
  const layout = { type: "bar", x: 0, y: [2] };
  const table = createTable("a,n,n", [
    ["x", 1, 2],
    ["y", 3, 4],
  ]);

  test("follows its columns when they move", () => {
    const moved = createTable("id,n,a,n", [
      [7, 1, "x", 2],
      [8, 3, "y", 4],
    ]);
    expect(toChartLayout(moved, toChartSpec(table, layout))).toEqual({ type: "bar", x: 2, y: [3] });
  });

  test("with column indexes keeps its meaning", () => {
    expect(toChartLayout(table, layout)).toEqual(layout);
  });

  test.each([["gone"], [4]])("is discarded when column %s does not exist", (column) => {
    expect(toChartLayout(table, { ...layout, y: [column] })).toBeUndefined();
  });
});

test.each(["line", "area", "horizontal_bar", "pivot"])("changing the type to %s keeps the chosen columns", (type) => {
  const layout = { type: "bar", x: 1, y: [3], series: 0 };
  expect(changeChartType(sales, changeChartType(sales, layout, "none"), type)).toEqual({ ...layout, type });
});

describe("without a split", () => {
  test("sums are added up", () => {
    expect(listValues(buildPlot(sales, { type: "bar", x: 0, y: [2] }))).toEqual([["revenue", [30, 70]]]);
  });

  test.each(["bar", "line", "pie", "stacked_bar"])("averages are not added up in a %s chart", (type) => {
    const plot = buildPlot(sales, { type, x: 0, y: [3] });
    expect(
      listValues(plot)
        .flatMap(([, values]) => values)
        .sort(),
    ).toEqual([1, 2, 4, 5]);
    expect([plot.isStacked, plot.notes[0]]).toEqual([
      false,
      "Values of rating cannot be added up, so each region is drawn separately.",
    ]);
  });

  test("amounts in different currencies are not added up", () => {
    const table = {
      ...sales,
      columnInfo: sales.columnInfo.with(2, { isAdditive: true, format: { type: "currency", codeColumn: 1 } }),
    };
    expect(buildPlot(table, { type: "bar", x: 0, y: [2] }).series).toHaveLength(3);
  });
});

test("quarters are a time axis, and bars keep the newest", () => {
  const rows = Array.from({ length: 24 }, (_, index) => [
    `${2020 + Math.floor(index / 4)}-Q${(index % 4) + 1}`,
    index % 5,
  ]);
  const table = createTable("quarter,n", rows);
  const layout = chooseChart(table);
  expect([layout.type, buildPlot(table, layout).scale]).toEqual(["line", "time"]);
  expect(buildPlot(table, { ...layout, type: "horizontal_bar" }).categories.at(-1)).toBe("2025-Q4");
});

test("the merged slice of a pie has the rows that add up to it", () => {
  const table = createTable(
    "name,n",
    Array.from({ length: 10 }, (_, index) => [`p${index}`, 10 - index]),
  );
  const { y, rows } = buildPlot(table, { type: "pie", x: 0, y: [1] }).series[0].points.at(-1);
  expect([y, rows]).toEqual([6, table.rows.slice(7)]);
});

test("the line over bars has its own axis if its format differs", () => {
  const table = createTable(
    "a,n,rate",
    [
      ["x", 10, 20],
      ["y", 15, 30],
    ],
    [key, {}, { format: { type: "percent", scale: 100 } }],
  );
  expect(buildPlot(table, chooseChart(table, "bar_line")).series.map(({ axis }) => axis)).toEqual([0, 1]);
});

describe("a pivot table", () => {
  const listCells = (table, column) =>
    buildPivot(table, { type: "pivot", x: 0, series: 1, y: [column] }).cells.map((line) =>
      line.map(({ value }) => value),
    );

  test("has totals of a sum", () => {
    expect(listCells(sales, 2)).toEqual([
      [10, 20, undefined, 30],
      [30, undefined, 40, 70],
      [40, 20, 40, 100],
    ]);
  });

  test("has no totals of an average, or of a truncated result", () => {
    expect(listCells(sales, 3)).toEqual([
      [4, 2, undefined],
      [5, undefined, 1],
    ]);
    expect(listCells({ ...sales, truncated: true }, 2)).toHaveLength(2);
  });
});

test("a cohort is a heatmap, with its periods in order", () => {
  const table = createTable(
    "cohort,months_since,users",
    [
      ["2025-02", 1, 3],
      ["2025-01", 0, 9],
      ["2025-01", 1, 5],
      ["2025-02", 0, 6],
    ],
    [key, key, {}],
  );
  const layout = chooseChart(table);
  expect(layout).toEqual({ type: "heatmap", x: 0, y: [2], series: 1 });
  expect(buildPivot(table, layout).cells.map((line) => line.map(({ value }) => value))).toEqual([
    [9, 5],
    [6, 3],
  ]);
});

describe("a trend", () => {
  const rows = [
    ["2025-03", 30],
    ["2025-01", 10],
    ["2025-02", 20],
  ];
  const complete = { unit: "month", today: "2025-06-01", latestDate: "2025-03-31" };

  test.each([
    [{}, undefined],
    [{ today: "2025-03-31" }, "2025-03 is not over, so it is a partial month."],
    [{ until: "2025-03-20" }, "The filter covers only part of 2025-03."],
    [{ from: "2025-02-10" }, "The filter covers only part of 2025-02."],
    [{ latestDate: "2025-03-12" }, "2025-03 may be a partial month: the latest date found is 2025-03-12."],
  ])("states a partial period for %j", (period, expected) => {
    const { latest, previous, caveat } = buildTrend(
      createTable("month,n", rows, [{ period: { ...complete, ...period } }, {}]),
      0,
      1,
    );
    expect([latest.value, previous.value, caveat]).toEqual([30, 20, expected]);
  });

  test("does not compare across a period with no row, or assume that the last one is complete", () => {
    const { previous, caveat } = buildTrend(createTable("month,n", rows.slice(0, 2)), 0, 1);
    expect([previous, caveat]).toEqual([undefined, "2025-03 may be a partial month."]);
  });
});
