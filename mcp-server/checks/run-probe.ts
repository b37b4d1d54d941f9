import type { Cell } from "@/core/contract/rows";
import { connectWithCache } from "../columnar-cache/connect";
import type { DatabaseLocation } from "../connectors/connection";
import type { DatabaseJobContext } from "../connectors/job-context";
import { encodeCell, truncateCellText } from "../query/cells";

const maxCellChars = 500;

/** Reports progress on start, so that the caller can start its timeout. */
export async function runProbe(
  { location, sql, maxRows }: { location: DatabaseLocation; sql: string; maxRows: number },
  job: DatabaseJobContext,
): Promise<{ names: string[]; rows: Cell[][]; elapsedMs: number; isCached: boolean }> {
  const connection = await connectWithCache(job, location);
  job.progress({ progress: 0 });
  const started = performance.now();
  const toCell = (value: unknown): Cell =>
    typeof value === "string" && value.length > maxCellChars
      ? truncateCellText(value, maxCellChars)
      : encodeCell(value);
  const rows: Cell[][] = [];
  let isCached = false;
  let names: string[] = [];
  for await (const batch of connection.executeRead({ sql }, { maxRows, isGenerated: true })) {
    isCached = batch.isFromColumnarCache === true;
    names = batch.columns.map(({ name }) => name);
    rows.push(...batch.rows.map((row) => row.map(toCell)));
  }
  return { names, rows, isCached, elapsedMs: performance.now() - started };
}
