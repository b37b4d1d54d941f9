import { expect, test } from "vitest";
import type { FieldReference, SemanticQuery } from "@/core/semantic/semantic-query";
import { describeQuery } from "./describe-query";
import { removeOutput, setOutput, splitStages, updateStages } from "./edit-query";
import { operatorLabels, toFieldFilter, toPredicate } from "./field-filter";

const createField = (name: string): FieldReference => ({ type: "field", entity: "sales", name });
const query: SemanticQuery = {
  dimensions: [{ name: "month", expression: { type: "timeBucket", unit: "month", args: [createField("sold_at")] } }],
  measures: [{ name: "revenue", expression: { type: "metric", name: "revenue" } }],
  filter: { type: "inPeriod", period: { type: "calendar", unit: "year", offset: -1 }, args: [createField("sold_at")] },
  stages: [
    { type: "share", name: "revenue share", measure: "revenue", partitionBy: [] },
    { type: "sort", keys: [{ name: "revenue share", descending: true }, { name: "month" }] },
    { type: "limit", count: 3 },
  ],
};

test("replacing a measure renames it in every stage, and keeps the relative period", () => {
  const edited = setOutput(query, "measures", 0, { type: "metric", name: "cost" });
  expect(edited).toEqual(JSON.parse(JSON.stringify(query).replaceAll("revenue", "cost")));
});

test("a repeated measure gets a unique name", () => {
  const { measures } = setOutput(query, "measures", 1, { type: "metric", name: "Revenue" });
  expect(measures.map(({ name }) => name)).toEqual(["revenue", "Revenue 2"]);
});

test("removing a measure removes only the stages and sort keys that depend on it", () => {
  expect(removeOutput(query, "measures", 0).stages).toEqual([
    { type: "sort", keys: [{ name: "month" }] },
    { type: "limit", count: 3 },
  ]);
});

test("a limit before the final sort is kept when the sort is edited", () => {
  const stages = [...query.stages, { type: "sort", keys: [{ name: "month" }] }] as SemanticQuery["stages"];
  expect(splitStages(stages).limit).toBeUndefined();
  expect(updateStages({ ...query, stages }, { sortKeys: [] }).stages).toEqual(query.stages);
});

test.each(Object.keys(operatorLabels))("the %s filter round-trips through a predicate", (operator) => {
  const filter = { field: createField("city"), operator, values: /missing|present/.test(operator) ? [] : ["Oslo"] };
  expect(toFieldFilter(toPredicate(filter))).toEqual(filter);
});

test("describeQuery states every part", () => {
  expect(describeQuery(query)).toBe(
    "Revenue by month of sold_at, where sold_at is within last year, share of revenue, sorted by revenue share descending, month, first 3",
  );
});
