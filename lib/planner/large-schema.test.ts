import { expect, test, vi } from "vitest";
import { createBaseModel } from "@/core/semantic/base-model";
import { pruneLinks } from "./links/readings";
import { decideWithoutBlocking } from "./model";

vi.mock("./links/readings", { spy: true });

function createSchema(tableCount) {
  const columns = Object.entries({ id: "integer", name: "text", city: "text" }).map(([name, kind]) => {
    return { name, kind, type: kind, primaryKey: name === "id", samples: [], distinct: 2, nullShare: 0, zeroShare: 0 };
  });
  const tables = Array.from({ length: tableCount }, (_, index) => {
    return { name: `items_${index}`, kind: "table", rowCount: 10, columns, indexes: [] };
  });
  const match = { phrase: "Oslo", column: "city", value: "Oslo", match: "exact" };
  const model = createBaseModel({ tables, joins: [] });
  return { tables, model, joins: [], matches: tables.slice(0, 80).map(({ name }) => ({ ...match, table: name })) };
}

const planQuestion = (question, schema, previousPlan) =>
  decideWithoutBlocking({ question, schema, previousPlan, notes: [], examples: [], today: "2025-03-31" });

test.each([200, 2000])("an ambiguous question on %i tables is declined after bounded work", async (tableCount) => {
  pruneLinks.mockClear();
  expect((await planQuestion("How many items in Oslo?", createSchema(tableCount))).declineCode).toBe("ambiguous");
  const tableCounts = pruneLinks.mock.calls.map(([, { catalog }]) => catalog.tables.length);
  expect(tableCounts.length).toBeLessThanOrEqual(6);
  expect(Math.max(...tableCounts)).toBe(12);
});

test("a named table in a large schema is found, also by a follow-up", async () => {
  const schema = createSchema(2000);
  expect((await planQuestion("How many items_1999?", schema)).query.measures).toMatchObject([
    { expression: { entity: "items_1999" } },
  ]);
  const outputs = [{ table: "items_1999", aggregate: "count" }];
  const previousPlan = { outputs, filters: [], groups: [], mentions: [], had: [], via: [] };
  expect((await planQuestion("By city", schema, previousPlan)).query.dimensions).toMatchObject([
    { expression: { entity: "items_1999", name: "city" } },
  ]);
});
