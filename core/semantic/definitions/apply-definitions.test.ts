import { expect, test } from "vitest";
import { formatFormula } from "../formula/format-formula";
import type { Field, SemanticModel } from "../semantic-model";
import type { Expression } from "../semantic-query";
import { applyDefinitions } from "./apply-definitions";

const createSum = (entity: string, name: string): Expression => ({
  type: "aggregate",
  name: "sum",
  args: [{ type: "field", entity, name }],
});
const table = { name: "lines" };
const orderId: Field = { name: "order_id", role: "identifier", valueType: "number" };
const shipping: Field = { name: "shipping", role: "measure", valueType: "number" };
const model: SemanticModel = {
  entities: [
    {
      name: "lines",
      source: { type: "table", table },
      key: ["rowid"],
      timeField: "serial",
      fields: [
        orderId,
        shipping,
        {
          name: "serial",
          role: "time",
          valueType: "time",
          encoding: { type: "time", formats: ["excelSerial"] },
          assumption: { message: "A date." },
        },
      ],
      defaultFilter: {
        predicate: { type: "isMissing", args: [{ type: "field", entity: "lines", name: "serial" }] },
        assumption: { message: "Live rows." },
      },
    },
    { name: "orders", source: { type: "grouped", table }, key: ["order_id"], fields: [orderId, shipping] },
  ],
  joins: [
    { from: { table: "lines", columns: ["order_id"] }, to: { table: "orders", columns: ["order_id"] }, inferred: true },
  ],
  metrics: [
    { name: "freight", expression: createSum("orders", "shipping") },
    { name: "postage", expression: { type: "metric", name: "freight" } },
  ],
};

function applyValid(...definitions) {
  const snapshot = structuredClone(model);
  const applied = applyDefinitions(model, definitions);
  expect([...applied.problems.values()]).toEqual([]);
  expect(model).toEqual(snapshot);
  return applied.model;
}

test("rejecting a grain moves its metrics to the stored table", () => {
  const { entities, joins, metrics } = applyValid({ type: "rejection", table: "orders" });
  expect([entities.map(({ name }) => name), joins]).toEqual([["lines"], []]);
  expect(formatFormula(metrics[0].expression)).toBe("sum(lines.shipping)");
});

test("a date read as an identifier loses its encoding, and the filter that relied on it", () => {
  const [lines] = applyValid({ type: "column", table: "lines", column: "serial", role: "identifier" }).entities;
  expect(lines.fields[2]).toEqual({ name: "serial", role: "identifier", valueType: "number" });
  expect([lines.timeField, lines.defaultFilter]).toEqual([undefined, undefined]);
});

test("a unit applies at both grains", () => {
  const unit = { type: "currency", code: "EUR" };
  const { entities } = applyValid({ type: "column", table: "lines", column: "shipping", unit });
  expect(entities.map(({ fields }) => fields[1].unit)).toEqual([unit, unit]);
});

test("a null formula switches an inferred filter off", () => {
  expect(applyValid({ type: "filter", table: "lines", formula: null }).entities[0].defaultFilter).toBeUndefined();
});

test("removing a metric removes the inferred metrics that are built on it", () => {
  expect(applyValid({ type: "metric", name: "Freight", formula: null }).metrics).toEqual([]);
});

test("a metric may use one that is defined after it", () => {
  const { metrics } = applyValid(
    { type: "metric", name: "a", formula: "b * 2" },
    { type: "metric", name: "b", formula: "freight + 1" },
  );
  expect(metrics.slice(2).map(({ expression }) => formatFormula(expression))).toEqual(["b * 2", "freight + 1"]);
});

test("a synonym of a value is added to its field", () => {
  const { entities } = applyValid({ type: "synonym", name: "free", table: "lines", column: "shipping", value: 0 });
  expect(entities[0].fields[1].valueSynonyms).toEqual([{ synonym: "free", value: 0 }]);
});
