import { expect, test } from "vitest";
import { buildPlot } from "./plot";

const createTable = (names, rows) => ({ columns: names.split(",").map((name) => ({ name, type: "" })), rows });
const getSeriesValues = (plot, series = 0) => plot.series[series].points.map(({ y }) => y);
const bar = { type: "bar", x: 0, y: [1] };

test("bars in alphabetical order are sorted by size, and any other order is kept", () => {
  expect(
    buildPlot(
      createTable("a,n", [
        ["ant", 1],
        ["bee", 3],
        ["cat", 2],
      ]),
      bar,
    ).categories,
  ).toEqual(["bee", "cat", "ant"]);
  expect(
    buildPlot(
      createTable("a,n", [
        ["Mon", 1],
        ["Tue", 3],
        ["Fri", 2],
      ]),
      bar,
    ).categories,
  ).toEqual(["Mon", "Tue", "Fri"]);
});

test("a NULL group is labelled as in sentences, apart from the text NULL", () => {
  const table = createTable("region,n", [
    [null, 2],
    ["NULL", 1],
    ["West", 3],
  ]);
  expect(buildPlot(table, bar).categories).toEqual(["West", "(not recorded)", "NULL"]);
});

test("time is spaced to scale, and a missing value is a gap", () => {
  const plot = buildPlot(
    createTable("day,n", [
      ["2024-01-11", 5],
      ["2024-01-01", 1],
      ["2024-01-02", null],
    ]),
    { ...bar, type: "line" },
  );
  expect(plot.series[0].points.map(({ x }) => (x - Date.UTC(2024, 0, 1)) / 86_400_000)).toEqual([0, 1, 10]);
  expect(getSeriesValues(plot)).toEqual([1, null, 5]);
});

test("a series has a gap at a year that only other series have", () => {
  const rows = [
    ["a", 2001, 1],
    ["a", 2002, 2],
    ["a", 2003, 3],
    ["b", 2001, 4],
    ["b", 2003, 5],
  ];
  expect(
    getSeriesValues(buildPlot(createTable("team,year,n", rows), { type: "line", x: 1, y: [2], series: 0 }), 1),
  ).toEqual([4, null, 5]);
});

test("measures of very different size never share an axis", () => {
  const plot = buildPlot(
    createTable("a,small,big,huge", [
      ["x", 1, 1e3, 1e9],
      ["y", 2, 2e3, 2e9],
    ]),
    { ...bar, y: [1, 2, 3] },
  );
  expect(plot.series.map(({ name, axis }) => [name, axis])).toEqual([
    ["small", 0],
    ["big", 1],
  ]);
  expect(plot.notes).toEqual(["Not drawn, being of a very different size: huge."]);
});

test("every aggregation and truncation is reported in the notes", () => {
  const many = createTable(
    "a,n",
    Array.from({ length: 30 }, (_, index) => [`n${index}`, 30 - index]),
  );
  expect(buildPlot(many, { ...bar, type: "horizontal_bar" }).notes).toEqual(["Shows the first 20 of 30 values."]);
  const pie = buildPlot(many, { ...bar, type: "pie" });
  expect(pie.notes).toEqual(["The 23 smallest slices are drawn as one."]);
  expect(getSeriesValues(pie).reduce((a, b) => a + b)).toBe(465);
  const repeated = buildPlot(
    createTable("a,n", [
      ["x", 1],
      ["x", 2],
      ["y", 1],
      ["y", 1],
    ]),
    bar,
  );
  expect([getSeriesValues(repeated), repeated.notes]).toEqual([[3, 2], ["Rows with the same a are added up."]]);
});

test("a histogram counts every value once", () => {
  const plot = buildPlot(createTable("n", [[null], ...Array.from({ length: 100 }, (_, index) => [index])]), {
    type: "histogram",
    x: 0,
    y: [],
  });
  expect(getSeriesValues(plot).reduce((a, b) => a + b)).toBe(100);
  expect(plot.notes).toContain("Not drawn: 1 row with no value.");
});

test.each([
  ["2025-02-03", ["2025-02 is not over, so it is a partial month."]],
  ["2025-03-01", []],
])("on %s, a monthly line has the notes %j", (today, expected) => {
  const table = {
    columns: [{ name: "month" }, { name: "revenue" }],
    columnInfo: [{ period: { unit: "month", today } }, {}],
    rows: [
      ["2025-01", 90],
      ["2025-02", 9],
    ],
  };
  expect(buildPlot(table, { type: "line", x: 0, y: [1] }).notes).toEqual(expected);
});
