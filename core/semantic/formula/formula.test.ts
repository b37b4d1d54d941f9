import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toErrorBody } from "../../contract/errors";
import type { Entity, Field, SemanticModel } from "../semantic-model";
import type { Expression, Predicate } from "../semantic-query";
import { formatFormula } from "./format-formula";
import { parseCondition, parseMetricFormula } from "./parse-formula";

const createNumber = (name: string, rest = {}): Field => ({ name, role: "measure", valueType: "number", ...rest });
const createEntity = (name: string, fields: Field[]): Entity => ({
  name,
  source: { type: "table", table: { name } },
  key: [],
  fields,
});
const unusualNames = ["Unit Cost", 'a"b', "where", "数量", "2024", "x.y", "é😀"];
const price = createNumber("unit_price", { additivity: "non-additive" });
const model: SemanticModel = {
  entities: [
    createEntity("items", [
      ...["quantity", "amount", ...unusualNames].map((name) => createNumber(name)),
      price,
      { name: "status", role: "dimension", valueType: "text" },
      { name: "is_gift", role: "dimension", valueType: "boolean" },
      { name: "sold_at", role: "time", valueType: "time" },
    ]),
    createEntity("product list", [price, createNumber("stock")]),
  ],
  joins: [],
  metrics: [{ name: "net sales", expression: { type: "aggregate", name: "count", args: [], entity: "items" } }],
};

function getError(text: string): string {
  try {
    parseMetricFormula(text, model);
  } catch (error) {
    const { code, message, hint } = toErrorBody(error);
    return `${code}: ${message} ${hint ?? ""}`;
  }
  return "no error";
}

describe("parseMetricFormula", () => {
  test.each([
    ["sum(quantity * unit_price) where status = 'paid'", "sum(quantity * unit_price) where status = 'paid'"],
    ["Quantity × Unit Price", "sum(quantity * unit_price)"],
    ["amount / quantity * 100", "sum(amount) / sum(quantity) * 100"],
    ["amount where is_gift", "sum(amount) where is_gift in (true)"],
    ["SUM([Unit Cost] where status != ‘void’)", `sum("Unit Cost") where status <> 'void'`],
    ["net sales * 20%", '"net sales" * 0.2'],
    ["count(product list)", 'count("product list".*)'],
    ["count(status = 'won') / count(*)", "(count(*) where status = 'won') / count(*)"],
    ["average(status = 'won')", "avg(if(status = 'won', 1, 0))"],
    ["sum(amount) where sold_at <= '2025-03'", "sum(amount) where sold_at in range(null, '2025-04-01')"],
    ["sum(amount) where quantity between 1 and 5", "sum(amount) where quantity >= 1 and quantity <= 5"],
    ["sum(stock * unit_price)", 'sum("product list".stock * "product list".unit_price)'],
  ])("reads %s", (text, expected) => {
    expect(formatFormula(parseMetricFormula(text, model), "items")).toBe(expected);
  });

  test.each([
    ["sum(quantty)", "No column or metric named quantty. Did you mean quantity?"],
    ["summ(quantity)", "No function named summ. Did you mean sum?"],
    ["sum(itms.amount)", "No table named itms. Did you mean items?"],
    ["avg(unit_price)", 'Use one of items.unit_price, "product list".unit_price.'],
    ["sum(status)", "sum needs a number value, but status has type text."],
    ["sum(quantity) * amount", "The column amount is used outside an aggregate."],
    ["sum(sum(amount))", "inside another aggregate"],
    ["sum(amount", "The formula is incomplete."],
    ["sum(amount) ; drop", "Unexpected “; drop” at character 13"],
    ["sum(amount) where status = paid", "Text goes in single quotes."],
    ["sum(amount) where sold_at > 'March'", "March is not a date."],
    ["sum(amount) where quantity = 9007199254740993", "cannot be represented exactly"],
    ["items.unit_price", "The formula needs an aggregate."],
    [`${"(".repeat(990)}amount${")".repeat(990)}`, "nested too deeply"],
    ["a".repeat(2001), "has 2001 characters; the limit is 2000."],
  ])("rejects invalid formula %#", (text, expected) => {
    expect(getError(text)).toContain(expected);
  });

  test("in a strict scope, never binds a name to another table", () => {
    expect(() => parseMetricFormula("sum(stock)", model, { table: "items", isStrict: true })).toThrow(
      "items has no column named stock.",
    );
  });

  test("gives only its own errors for arbitrary text", () => {
    const tokens = fc.constantFrom(
      ..."sum count if ( ) ( ) * , amount status where in not = 'a' 1 - . constructor per".split(" "),
    );
    const text = fc.array(tokens, { maxLength: 8 }).map((items) => items.join(" "));
    void fc.assert(
      fc.property(text, (formula) => !getError(formula).startsWith("internal")),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe("formatFormula", () => {
  const createField = (name: string, entity = "items") => ({ type: "field", entity, name });
  const createNode = (type: string, parts: object) =>
    fc.record({ type: fc.constant(type), ...parts }, { noNullPrototype: true });
  const numberField = fc.constantFrom(
    createField("stock", "product list"),
    ...unusualNames.map((name) => createField(name)),
  );
  const number = fc.oneof(fc.integer(), fc.double({ min: 1e-9, max: 1e30, noNaN: true }));
  const literal = createNode("literal", { value: number });
  const text = fc.oneof(fc.string({ unit: "grapheme", maxLength: 4 }), fc.constantFrom("'", "''", "a\nb"));
  const [status, time] = [fc.constant([createField("status")]), fc.constant([createField("sold_at")])];
  const unit = fc.constantFrom("day", "quarter");
  const options = { maxDepth: 2, depthIdentifier: "formula" };
  const { group, predicate } = fc.letrec((tie) => {
    const createArithmetic = (name: string) =>
      createNode("arithmetic", {
        operator: fc.constantFrom("+", "-", "*", "/"),
        args: fc.tuple(tie(name), fc.oneof(tie(name), literal)),
      });
    const filter = fc.option(tie("predicate"), { nil: undefined });
    return {
      row: fc.oneof(
        options,
        numberField,
        createArithmetic("row"),
        createNode("function", { name: fc.constant("coalesce"), args: fc.tuple(tie("row"), literal) }),
        createNode("conditional", { condition: tie("predicate"), args: fc.tuple(tie("row"), literal) }),
        createNode("timePart", { part: fc.constant("weekday"), args: time }),
        createNode("timeBucket", { unit, args: time }),
        createNode("bin", { width: fc.integer({ min: 1 }), args: fc.tuple(tie("row")) }),
        fc.constant({ type: "dateDifference", args: [{ type: "today" }, createField("sold_at")] }),
      ),
      test: fc.oneof(
        createNode("compare", { operator: fc.constantFrom("=", "<>", "<", ">="), args: fc.tuple(tie("row"), literal) }),
        createNode("in", {
          values: fc.array(fc.oneof(text, number, fc.boolean()), { minLength: 1, maxLength: 3 }),
          args: status,
        }),
        createNode("isMissing", { args: status }),
        createNode("matchText", {
          pattern: fc.record({ text, position: fc.constantFrom("anywhere", "start", "end") }),
          args: status,
        }),
        createNode("inPeriod", {
          args: time,
          period: fc.oneof(
            createNode("trailing", { unit, count: fc.integer({ min: 1, max: 99 }) }),
            createNode("calendar", {
              unit,
              offset: fc.integer({ min: -9, max: 0 }),
              endsToday: fc.constantFrom(true, undefined),
            }),
            fc.constant({ type: "range", from: "2024-02-29" }),
          ),
        }),
      ),
      conjunction: createNode("and", { operands: fc.tuple(tie("test"), fc.oneof(tie("test"), tie("negation"))) }),
      negation: createNode("not", { operands: fc.tuple(tie("predicate")) }),
      predicate: fc.oneof(
        options,
        tie("test"),
        tie("negation"),
        tie("conjunction"),
        createNode("or", { operands: fc.tuple(tie("conjunction"), tie("test")) }),
        createNode("hasRelated", { entity: fc.constant("product list"), related: fc.constant("items"), filter }),
      ),
      group: fc.oneof(
        options,
        createNode("aggregate", {
          name: fc.constantFrom("sum", "median", "countDistinct"),
          args: fc.tuple(tie("row")),
          filter,
        }),
        createNode("aggregate", {
          name: fc.constant("count"),
          args: fc.constant([]),
          entity: fc.constantFrom("items", "product list"),
          filter,
        }),
        createNode("metric", { name: fc.constant("net sales"), filter }),
        createArithmetic("group"),
      ),
    };
  });
  const table = fc.constantFrom("items", "product list", undefined);

  test("round-trips any metric", () => {
    const property = fc.property(group, table, (node, table) => {
      expect(parseMetricFormula(formatFormula(node as Expression, table), model, { table, isStrict: true })).toEqual(
        node,
      );
    });
    void fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test("round-trips any condition", () => {
    const property = fc.property(predicate, table, (node, table) => {
      expect(parseCondition(formatFormula(node as Predicate, table), model, { table, isStrict: true })).toEqual(node);
    });
    void fc.assert(property, { seed: 1, numRuns: 150 });
  });
});
