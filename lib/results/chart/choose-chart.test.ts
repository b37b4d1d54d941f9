import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chartTypes } from "./chart-types";
import { chooseChart, fitChart } from "./choose-chart";
import { buildPlot } from "./plot";

const createTable = (names, rows) => ({ columns: names.split(",").map((name) => ({ name, type: "" })), rows });
const generateRows = (count, row) => Array.from({ length: count }, (_, index) => row(index));
const getPseudoRandomValue = (index) => (index * 37) % 101;

test.each([
  ["one number", createTable("total", [[5]]), { type: "figure", y: [0] }],
  ["one named number", createTable("name,total", [["a", 5]]), { type: "figure", x: 0, y: [1] }],
  [
    "short labels",
    createTable(
      "city,orders",
      generateRows(4, (i) => [`c${i}`, i]),
    ),
    { type: "bar", x: 0, y: [1] },
  ],
  [
    "long labels",
    createTable(
      "name,films",
      generateRows(5, (i) => [`Somebody Longname ${i}`, i]),
    ),
    { type: "horizontal_bar" },
  ],
  [
    "years",
    createTable(
      "year,orders",
      generateRows(9, (i) => [1990 + i, getPseudoRandomValue(i)]),
    ),
    { type: "line", x: 0, y: [1] },
  ],
  [
    "years as text",
    createTable(
      "y,orders",
      generateRows(9, (i) => [`199${i}`, getPseudoRandomValue(i)]),
    ),
    { type: "line", x: 0 },
  ],
  [
    "the best years",
    createTable("year,n", [
      [2004, 9],
      [1999, 8],
      [2010, 7],
      [2001, 2],
    ]),
    { type: "bar", x: 0 },
  ],
  [
    "months",
    createTable(
      "month,sum",
      generateRows(9, (i) => [`2024-0${i + 1}`, i]),
    ),
    { type: "line" },
  ],
  [
    "a long result",
    createTable(
      "team,year,wins",
      generateRows(12, (i) => [`t${i % 3}`, 2000 + Math.floor(i / 3), i]),
    ),
    { type: "line", x: 1, series: 0, y: [2] },
  ],
  [
    "two categories",
    createTable(
      "a,b,mean",
      generateRows(6, (i) => [`a${i % 3}`, `b${i % 2}`, i]),
    ),
    { type: "bar", x: 0, series: 1 },
  ],
  [
    "two measures",
    createTable(
      "budget,gross",
      generateRows(60, (i) => [getPseudoRandomValue(i), i % 7]),
    ),
    { type: "scatter", x: 0, y: [1] },
  ],
  [
    "one measure",
    createTable(
      "age",
      generateRows(60, (i) => [getPseudoRandomValue(i)]),
    ),
    { type: "histogram", x: 0 },
  ],
  [
    "numbers that name groups",
    createTable(
      "stars,count(*)",
      generateRows(5, (i) => [i, getPseudoRandomValue(i)]),
    ),
    { type: "bar", x: 0, y: [1] },
  ],
  [
    "ids alone",
    createTable(
      "CustomerId,name,order_no",
      generateRows(20, (i) => [i, `n${i}`, i]),
    ),
    { type: "none" },
  ],
  [
    "an id beside a measure",
    createTable(
      "id,name,total",
      generateRows(5, (i) => [i, `n${i}`, i]),
    ),
    { x: 1, y: [2] },
  ],
  [
    "measures far apart",
    createTable(
      "name,votes,rating",
      generateRows(5, (i) => [`n${i}`, getPseudoRandomValue(i) * 900, 9 - i]),
    ),
    { y: [2] },
  ],
  [
    "measures alike",
    createTable(
      "name,a,b",
      generateRows(5, (i) => [`n${i}`, 50 - i, getPseudoRandomValue(i)]),
    ),
    { y: [1, 2] },
  ],
  [
    "a wide listing",
    createTable(
      "a,b,c,d,e,f",
      generateRows(5, (i) => [`n${i}`, i, i, i, i, i]),
    ),
    { type: "none" },
  ],
  ["no rows", createTable("name,total", []), { type: "none" }],
])("the default chart for %s", (_, result, expected) => {
  expect(chooseChart(result)).toMatchObject(expected);
});

test("a hint applies only when the result supports that chart type", () => {
  expect(
    chooseChart(
      createTable("a,n", [
        ["x", 1],
        ["y", 2],
      ]),
      "pie",
    ).type,
  ).toBe("pie");
  expect(
    chooseChart(
      createTable("a,n", [
        ["x", -1],
        ["y", 2],
      ]),
      "pie",
    ).type,
  ).toBe("bar");
  expect(chooseChart(createTable("a", [["x"], ["y"]]), "line").type).toBe("none");
});

test("any result can be plotted as every type that fits it, with finite points", async () => {
  const kinds = [
    fc.integer({ min: 1990, max: 1999 }),
    fc.double({ min: -1e6, max: 1e6, noNaN: true }),
    fc.constantFrom("a", "b", "", "__proto__"),
    fc.constantFrom("2024-01", "2024-02-03", "2024-02-03 04:05:06", "2024-02-31 99:00"),
    fc.constantFrom(1, "Infinity", "9007199254740993"),
    fc.constant({ bytes: 1, hex: "00" }),
  ];
  const results = fc
    .array(fc.constantFrom(...kinds), { minLength: 1, maxLength: 4 })
    .chain((columns) => fc.array(fc.tuple(...columns.map((kind) => fc.option(kind))), { minLength: 1, maxLength: 20 }));
  await fc.assert(
    fc.property(results, (rows) => {
      const result = createTable(rows[0].map((_, index) => `c${index}`).join(), rows);
      for (const type of chartTypes.filter((name) => name !== "none" && name !== "figure")) {
        const spec = fitChart(result, type);
        const points = spec ? buildPlot(result, spec).series.flatMap((series) => series.points) : [];
        expect(points.filter(({ x, y }) => !Number.isFinite(x) || !Number.isFinite(y ?? 0))).toEqual([]);
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});
