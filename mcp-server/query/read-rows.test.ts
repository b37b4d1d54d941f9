import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readLimits } from "@/core/contract/limits";
import { RowCollector } from "./read-rows";

function collectRows(rows: (string | number | null)[][], resultBytes: number) {
  const collector = new RowCollector(rows.length, { ...readLimits({}), resultBytes });
  collector.add({ columns: [], rows: structuredClone(rows) });
  return collector.getRows();
}

test("a result of resultBytes is complete, and one more byte omits its last row", async () => {
  const cell = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.constant(null),
  );
  await fc.assert(
    fc.property(fc.array(fc.array(cell, { minLength: 1 }), { minLength: 2 }), (rows) => {
      const bytes = Buffer.byteLength(JSON.stringify(rows));
      expect(collectRows(rows, bytes)).toMatchObject({ rows, truncated: false });
      expect(collectRows(rows, bytes - 1)).toMatchObject({ rows: rows.slice(0, -1), truncated: true });
    }),
    { seed: 1 },
  );
});

test("a first row over resultBytes is an error", () => {
  expect(() => collectRows([["abc"]], 8)).toThrow("The first row is 9 bytes, over the limit of 8 bytes.");
});
