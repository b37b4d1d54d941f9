import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createNumberFormatter } from "@/lib/results/format-value";
import { renderMarkdown } from "@/lib/threads/markdown";
import { firstSet } from "@/test/figures/first-set";
import { scoreAnswers } from "@/test/figures/score-answers";
import { secondSet } from "@/test/figures/second-set";
import { indexEvidence } from "./evidence";
import { markFigures } from "./mark-figures";

const createEvidence = (rows) =>
  indexEvidence({
    tables: [{ step: 0, columns: ["city", "revenue"].map((name) => ({ name, type: "" })), rows }],
    texts: [],
  });

test.each([
  ["first", firstSet],
  ["second", secondSet],
])("the %s set has at least 95 of 100 caught and at most 2 false alarms", (_, set) => {
  const { answerCount, falseAlarms, misses } = scoreAnswers(set);
  expect(answerCount).toBe(100);
  expect(misses.length, misses.join("\n")).toBeLessThanOrEqual(5);
  expect(falseAlarms.length, falseAlarms.join("\n")).toBeLessThanOrEqual(2);
});

test("of two equal cells, a figure refers to the one in the row that its sentence names", () => {
  const evidence = createEvidence([
    ["Oslo", 500],
    ["Rome", 500],
  ]);
  expect(markFigures(renderMarkdown("Rome made 500."), evidence).html).toContain('data-cells="0,1,1"');
});

test.each([
  "Oslo has about 1 in 4 of all sales.",
  "Oslo has one in four.",
  "Oslo占2.5成。",
  "Oslo is rated 125.0 out of 100, and Rome 375.0/100.",
  "1、Oslo\n2、Rome",
  "Together they make up 100%.",
])("%j has no untraced figure", (text) => {
  const evidence = createEvidence([
    ["Oslo", 125],
    ["Rome", 375],
  ]);
  expect(markFigures(renderMarkdown(text), evidence).untracedFigures).toEqual([]);
});

test.each([
  "Oslo has about {a quarter|a third} of the total.",
  "Rome makes up {three-quarters|half} of all sales.",
  "Oslo约占{四分之一|三分之一}。",
  "Rome超过{七|八}成。",
  "| City | Revenue (thousands) |\n|---|---|\n| Rome | {0.375|0.357} |",
  "Rome used {0.375|0.357} MWh.",
  "In the first half of the year, half an hour a quarter made {125|152}.",
])("only the wrong figure of %j is untraced", (answer) => {
  const rows = [
    ["Oslo", 125],
    ["Rome", 375],
  ];
  const group = { question: "", sql: "", columns: ["city", "revenue"], rows, answers: [answer] };
  expect(scoreAnswers([group])).toEqual({ answerCount: 1, falseAlarms: [], misses: [] });
});

test.each([
  "Conversion rose by {1.6|1.2} points from 2021 to 2024.",
  "From 2021 to 2024, visitors grew at a compound {26.0|29.0}% a year.",
  "The profitable years made {1,240|1,420}.",
  "Weighted by buyers, a visit lasts {381|318} seconds.",
  "Visits in 2024 were {2.5|3.5} minutes longer than in 2021.",
])("only the wrong calculation of %j is untraced", (answer) => {
  const columns = ["year", "visitors", "buyers", "profit", "mean_seconds"];
  const rows = [
    [2021, 10_000, 400, -310, 290],
    [2022, 12_700, 530, 450, 335],
    [2023, 16_100, 720, -170, 372],
    [2024, 20_000, 1_120, 790, 440],
  ];
  const group = { question: "", sql: "", columns, rows, answers: [answer] };
  expect(scoreAnswers([group])).toEqual({ answerCount: 1, falseAlarms: [], misses: [] });
});

test.each([
  "Rides rose {25|20}% from June 1 to June 2.",
  "Rides on June 1 were {20|25}% lower than on June 2.",
  "The second week had {9,331|9,313} rides.",
  "Weekends had {4,760|4,670} rides.",
  "{3|5} days were over 1,400.",
  "到9日已下降{10|11}%，6月8日为1300。",
  "6月1日和6月2日合计{1800|1730}，6月3日为1111。",
  "Fares came to {1.47|1.74}亿 in total.",
])("only the wrong figure of %j about a daily series is untraced", (answer) => {
  const rides = [800, 1000, 1111, 1234, 987, 1055, 1130, 1300, 1170, 1421, 1388, 1015, 1507, 1530];
  const rows = rides.map((count, index) => [`2025-06-${String(index + 1).padStart(2, "0")}`, count, 1050]);
  const group = { question: "", sql: "", columns: ["day", "rides", "fares_万"], rows, answers: [answer] };
  expect(scoreAnswers([group])).toEqual({ answerCount: 1, falseAlarms: [], misses: [] });
});

test("a cell is traced in every form that Intl writes it", async () => {
  const options = fc.record({
    notation: fc.constantFrom("standard", "compact"),
    maximumFractionDigits: fc.integer({ min: 0, max: 3 }),
  });
  const value = fc.integer({ min: -2e9, max: 2e9 }).chain((digits) => fc.constantFrom(digits, digits / 1000));
  const property = fc.property(value, fc.constantFrom("en", "zh"), options, (cell, locale, format) => {
    const html = renderMarkdown(`Oslo: ${cell.toLocaleString(locale, format)}.`);
    expect(markFigures(html, createEvidence([["Oslo", cell]]))).toMatchObject({ figureCount: 1, untracedFigures: [] });
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("marking adds only balanced elements around text", async () => {
  const unit = fc.constantFrom(
    "1",
    "20",
    ",000",
    ".5",
    "**",
    "`",
    " ",
    "\n",
    "%",
    "$",
    "<b>",
    "&",
    '"',
    "万",
    " million",
    "May ",
    "😀",
  );
  const property = fc.property(fc.string({ unit }), (text) => {
    const html = renderMarkdown(text);
    const marked = markFigures(html, createEvidence([["Oslo", 20]])).html;
    expect(marked.replace(/<(span|mark) [^<>]*>([^<>]*)<\/\1>/g, "$2")).toBe(html);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [17169.5, { type: "currency", code: "USD" }],
  [1.459, { type: "currency" }],
  [0.25512345, { type: "percent", scale: 1 }],
  [25.512345, { type: "percent", scale: 100 }],
  [37.5, { type: "duration", unit: "hour" }],
])("%d is traced to its cell when it is written in the format %j", (value, format) => {
  const text = `Oslo has ${createNumberFormatter([value], format)(value)}.`;
  expect(markFigures(renderMarkdown(text), createEvidence([["Oslo", value]])).html).toContain('data-cells="0,0,1"');
});

test.each([
  ["Oslo: 251.243,81 €", []],
  ["Oslo : 251 243,81 €", []],
  ["Oslo : 251\u202f243,81\u00a0€, Rome : 49,2\u202f%", []],
  ["Der Umsatz von Oslo ist 251.244 €, also 0,25 Mio. €, und der von Bern ist 1.200.", []],
  ["Der Wert von Rome ist 49,2, und der von Oslo ist 251,243.81.", []],
  ["Le total de Bern est de 1 200.", []],
  ["Bern made 1,200, and the others 3,4 and 5.", []],
  ["Oslo: 251.234,81 €, Rome: 49,7 %", ["251.234,81", "49,7 %"]],
  ["Bern made 1.200.", ["1.200"]],
])("the separators of %j leave %j untraced", (text, expected) => {
  const rows = Object.entries({ Oslo: 251_243.81, Rome: 49.2, Bern: 1200, Lima: 3, Kyiv: 4, Riga: 5 });
  const columns = ["city", "share"].map((name) => ({ name, type: "" }));
  const tables = [rows, [["Rome", 49.2]]].map((tableRows, step) => ({ step, columns, rows: tableRows }));
  expect(markFigures(renderMarkdown(text), indexEvidence({ tables, texts: [] })).untracedFigures).toEqual(expected);
});
