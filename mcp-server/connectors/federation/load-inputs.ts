import type { DuckDBConnection } from "@duckdb/node-api";
import { quoteIdentifier } from "@/core/sql/quote";
import { quoteTableId } from "../duckdb/session";
import { toEngineValue } from "../duckdb/values";
import type { InputTable } from "./input-table";
import { type Condition, combineWithAnd, compileMembership } from "./push-down";
import type { Scan } from "./scan-plan";

const maxJoinKeyCount = 2_000;
/** The assumed share of a table's rows that pass its filters. It affects only the order of fetching. */
const filterSelectivity = 0.01;

/** Fetches the smaller inputs first, so that their join keys can restrict the rows of the larger ones. */
export async function loadInputs(duckdb: DuckDBConnection, inputs: InputTable[]): Promise<void> {
  const sized = await Array.fromAsync(inputs, async (input) => {
    const rowCount = (await input.estimateRowCount()) ?? Number.MAX_SAFE_INTEGER;
    return { input, size: rowCount * (input.compileCondition() ? filterSelectivity : 1) };
  });
  for (const { input } of sized.sort((first, second) => first.size - second.size)) {
    const keyConditions = new Map<Scan, Condition>();
    for (const scan of input.scans) {
      const conditions = await Array.fromAsync(scan.joinKeys, async ({ column, other }) => {
        const otherInput = inputs.find(({ scans, isLoaded }) => isLoaded && scans.includes(other.scan));
        const keys = otherInput && (await readKeys(duckdb, otherInput, other.column));
        return keys && compileMembership(keys, input.getColumn(column));
      });
      keyConditions.set(scan, combineWithAnd(conditions));
    }
    await input.load(input.compileCondition(keyConditions));
  }
}

/** Undefined if there are too many. */
async function readKeys(duckdb: DuckDBConnection, input: InputTable, column: string): Promise<unknown[] | undefined> {
  const key = quoteIdentifier(column);
  const result = await duckdb.runAndReadAll(
    `SELECT DISTINCT ${key} FROM ${quoteTableId(input.table.id)} WHERE ${key} IS NOT NULL LIMIT ${maxJoinKeyCount + 1}`,
  );
  const keys = result.getRows().map(([value = null]) => toEngineValue(value));
  return keys.length > maxJoinKeyCount ? undefined : keys;
}
