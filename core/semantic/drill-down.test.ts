import * as fc from "fast-check";
import { expect, test } from "vitest";
import { generateDataset } from "@/test/semantic/dataset";
import { listLoadStatements } from "@/test/semantic/load-statements";
import { createSqliteConnection } from "@/test/sqlite-connection";
import { compileQuery } from "../sql/compile-query";
import { sqliteDialect } from "../sql/dialects/sqlite";
import { fixPeriods, planDrillDown } from "./drill-down";
import { lowerSemanticQuery } from "./lower-query";
import { semanticQuerySchema } from "./query-schema";

const createField = (path) => ({ type: "field", entity: path.split(".")[0], name: path.split(".")[1] });
const createBuckets = (path) =>
  ["hour", "day", "week", "month", "quarter", "year", "decade"].map((unit) => ({
    type: "timeBucket",
    unit,
    args: [createField(path)],
  }));
const isOpen = { type: "in", values: ["open"], args: [createField("orders.status")] };
const createCount = (entity, filter?) => ({ type: "aggregate", name: "count", args: [], entity, filter });

const dimensions = fc.oneof(
  fc
    .constantFrom(
      "orders.status",
      "customers.region",
      "customers.is_deleted",
      "payments.method",
      "payments.paid_at",
      "products.category",
    )
    .map(createField),
  fc.constantFrom(...createBuckets("orders.ordered_at"), ...createBuckets("payments.paid_at")),
  fc.constantFrom(
    { type: "bin", width: 7.5, args: [createField("orders.amount")] },
    { type: "timePart", part: "month", args: [createField("orders.ordered_at")] },
  ),
);
/** Each measure, with the listed column whose sum it is. A count has none. */
const measures = fc.constantFrom(
  [createCount("orders")],
  [createCount("orders", isOpen)],
  [createCount("customers")],
  [{ type: "aggregate", name: "sum", args: [createField("orders.amount")] }, "amount"],
  [{ type: "metric", name: "revenue" }, "value"],
);
const filters = fc.constantFrom(undefined, isOpen, { type: "not", operands: [isOpen] });

test.each(["unixSeconds", "dayFirst"])(
  "the rows behind a point add up to it, and so do its breakdowns, with times as %s",
  async (storage) => {
    const dataset = await generateDataset(storage.length, storage);
    const { model, calendar } = dataset;
    await using connection = await createSqliteConnection(listLoadStatements(dataset, sqliteDialect).join(";"));
    async function runQuery(query) {
      const lowered = lowerSemanticQuery(model, semanticQuerySchema.parse(query), calendar);
      const batches = await Array.fromAsync(
        connection.executeRead({ sql: compileQuery(lowered.query, sqliteDialect) }),
      );
      const rows = batches
        .flatMap((batch) => batch.rows)
        .map((row) => Object.fromEntries(lowered.columns.map(({ name }, index) => [name, row[index]])));
      return { rows, isAdditive: lowered.columns.at(-1).isAdditive };
    }
    const addValues = (rows, name) => rows.reduce((total, row) => total + (name ? Number(row[name]) : 1), 0);

    const property = fc.property(
      fc.array(dimensions, { minLength: 1, maxLength: 2 }),
      measures,
      filters,
      fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
      async (expressions, [expression, listedName], filter, picks) => {
        const query = {
          dimensions: expressions.map((item, index) => ({ name: `d${index}`, expression: item })),
          measures: [{ name: "total", expression }],
          filter,
          stages: [],
        };
        const result = await runQuery(query);
        // Several groups are the merged slice of a pie, which only an additive measure has.
        const groups = [
          ...new Set(
            picks.slice(0, result.isAdditive ? undefined : 1).map((pick) => result.rows[pick % result.rows.length]),
          ),
        ];
        const expected = addValues(groups, "total");
        const plan = planDrillDown(model, query, { measure: "total", groups });

        expect(addValues((await runQuery(plan.rows)).rows, listedName)).toBeCloseTo(expected);
        // Grouping by a default filter's field shows the rows that it leaves out.
        const breakdown = plan.breakdowns.filter(({ label }) => !label.includes("is_deleted")).at(picks[0] % 2);
        // A customer counts once in each period in which they ordered.
        if (breakdown && (result.isAdditive || breakdown.query.dimensions[0].expression.type === "field"))
          expect(addValues((await runQuery(breakdown.query)).rows, "total")).toBeCloseTo(expected);
        if (plan.filters[0])
          expect((await runQuery(plan.filters[0].query)).rows).toEqual(expect.arrayContaining(groups));
      },
    );
    await fc.assert(property, { seed: 20, numRuns: 100, endOnFailure: true });
  },
);

test("a relative period is fixed on the date of its result", () => {
  const filter = {
    type: "inPeriod",
    period: { type: "calendar", unit: "month", offset: -1 },
    args: [createField("orders.ordered_at")],
  };
  expect(fixPeriods({ dimensions: [], measures: [], filter, stages: [] }, "2025-02-12").filter.period).toEqual({
    type: "range",
    from: "2025-01-01",
    until: "2025-02-01",
  });
});
