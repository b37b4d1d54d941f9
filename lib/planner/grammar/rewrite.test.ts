import { expect, test } from "vitest";
import { Catalog } from "../schema/catalog";
import { testRules } from "./value-rules";

const catalog = Catalog.of({
  database: "empty",
  tables: [],
  joins: [],
  matches: [],
  omitted: [],
  model: { entities: [], joins: [], metrics: [] },
});
const number = (value) => ({ kind: "number", value });

function applyTestRules(...terms) {
  for (const apply of testRules) apply(terms, catalog);
  return terms;
}

test("a range becomes one test, whichever end comes first", () => {
  expect(applyTestRules({ kind: "between" }, number(9), { kind: "and" }, number(2))).toEqual([
    { kind: "test", test: { type: "between", low: 2, high: 9 } },
  ]);
});

test("two numbers with only an and between them are no range", () => {
  expect(applyTestRules(number(2), { kind: "and" }, number(9))).toHaveLength(3);
});

test("after a year starts when the year ends", () => {
  const period = { from: "1995-01-01", until: "1996-01-01", label: "1995" };
  const [term] = applyTestRules({ kind: "compare", comparison: ">" }, { kind: "period", period });
  expect(term.test).toEqual({ type: "period", from: "1996-01-01", label: "after 1995" });
});
