import * as fc from "fast-check";
import { expect, test } from "vitest";
import { generateQuery } from "@/test/semantic/generate-query";
import { semanticQuerySchema } from "./query-schema";

const field = { type: "field", entity: "orders", name: "amount" };
const getMessage = (rest) =>
  semanticQuerySchema.safeParse({ dimensions: [], measures: [], stages: [], ...rest }).error?.issues[0].message;

test("a valid query is parsed unchanged", async () => {
  const property = fc.property(fc.gen(), (generate) => {
    const query = generateQuery(generate);
    expect(semanticQuerySchema.parse(query)).toEqual(query);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a deeply nested query is refused with its depth and the limit", () => {
  let filter = { type: "isMissing", args: [field] };
  for (let depth = 0; depth < 5000; depth++) filter = { type: "not", operands: [filter] };
  expect(getMessage({ filter })).toBe("The query is nested 10005 levels deep; the limit is 48.");
});

test("a large query is refused with its size and the limit", () => {
  const filter = { type: "in", args: [field], values: Array(20_000).fill(1) };
  expect(getMessage({ filter })).toBe("The query has 20012 values; the limit is 20000.");
});

test("an aggregate with the wrong number of arguments is refused", () => {
  const measures = [{ name: "total", expression: { type: "aggregate", name: "sum", args: [] } }];
  expect(getMessage({ measures })).toBe("sum has 0 arguments; it takes 1.");
});
