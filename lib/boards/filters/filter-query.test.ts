import { expect, test } from "vitest";
import { parseFilters } from "./board-filters";
import { filterSql } from "./filter-query";

test.each([
  ["a native real", { type: "number", isNative: true }, "SELECT 0.1"],
  ["numeric text", { type: "number" }, "SELECT '0.1'"],
])("a filter on %s has the type that the column stores", (_, encoding, expected) => {
  const fields = [{ name: "weight", role: "measure", valueType: "number", encoding }];
  const entity = { name: "parcels", source: { type: "table", table: { name: "parcels" } }, key: [], fields };
  const model = { entities: [entity], joins: [], metrics: [] };
  const context = { filters: parseFilters("parcels.weight=0.1"), model, today: "2026-06-15", timeZone: "UTC" };
  expect(filterSql("SELECT :weight", "trino", context).sql).toBe(expected);
});
