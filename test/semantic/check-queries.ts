import * as fc from "fast-check";
import { expect } from "vitest";
import { lowerSemanticQuery } from "@/core/semantic/lower-query";
import { compileQuery } from "@/core/sql/compile-query";
import type { Connection } from "@/mcp-server/connectors/connection";
import type { Dataset } from "./dataset";
import { evaluateQuery } from "./evaluate-query";
import { generateQuery } from "./generate-query";

/** Rounds numbers, which an engine may give as a bigint or as decimal text. */
function formatRow(row: unknown[]): string {
  const values = row.map((value) => {
    const isNumber = value !== null && /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/.test(String(value));
    // The offset keeps a short fraction such as 0.0625 away from a rounding boundary.
    return isNumber ? Math.round(Number(value) * 1e3 + 0.123) / 1e3 + 0 : value;
  });
  return JSON.stringify(values);
}

/** Asserts that random queries give the naive evaluator's rows. `connection` must hold the tables of `dataset`. */
export async function checkRandomQueries(
  connection: Pick<Connection, "dialect" | "executeRead">,
  dataset: Dataset,
  options: { seed: number; numRuns: number },
): Promise<void> {
  const property = fc.property(fc.gen(), async (generate) => {
    const query = generateQuery(generate);
    const sql = compileQuery(lowerSemanticQuery(dataset.model, query, dataset.calendar).query, connection.dialect);
    const description = `${JSON.stringify(query)}\n${sql}\n`;
    const batches = await Array.fromAsync(connection.executeRead({ sql })).catch((cause) => {
      throw new Error(`${description}${cause.message}`);
    });
    const actual = batches.flatMap(({ rows }) => rows.map(formatRow));
    const { columns, rows, isSorted } = evaluateQuery(dataset, query);
    const expected = rows.map((row) => formatRow(columns.map(({ name }) => row[name])));
    expect(isSorted ? actual : actual.sort(), description).toEqual(isSorted ? expected : expected.sort());
  });
  await fc.assert(property, { ...options, endOnFailure: true });
}
