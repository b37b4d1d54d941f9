import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { readLimits } from "@/core/contract/limits";
import { copyColumns } from "@/mcp-server/columnar-cache/populate-cache";
import { closeEngine } from "@/mcp-server/columnar-cache/query-engine";
import { findCachePlan, readCachedBatches } from "@/mcp-server/columnar-cache/read-cached";
import { getSourceVersion } from "@/mcp-server/columnar-cache/source-version";
import type { CompiledQuery, RowBatch } from "@/mcp-server/connectors/connection";
import { openForReading } from "@/mcp-server/connectors/sqlite/open";
import { prepareRead } from "@/mcp-server/connectors/sqlite/prepare";
import { readBatches } from "@/mcp-server/connectors/sqlite/read-batches";

export interface Comparison {
  /** The statements that ran on the cache, and those of them in which a real differed in its last digits. */
  cachedCount: number;
  inexactCount: number;
  /** Translated, but then left to SQLite because of a tie or an overflow. */
  fallbackCount: number;
  mismatches: { sql: string; expected: unknown; actual: unknown }[];
}

const maxRows = 1_001;

function mergeBatches(batches: RowBatch[]): RowBatch {
  return {
    columns: batches.at(-1)?.columns ?? [],
    rows: batches.flatMap(({ rows }) => rows.map((row) => row.map((cell) => (cell === 0 ? 0 : cell)))),
  };
}

function isClose(expected: RowBatch, actual: RowBatch): boolean {
  const isCellClose = (a: unknown, b: unknown): boolean =>
    a === b || (typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= Math.abs(a) * 1e-14);
  return (
    isDeepStrictEqual(expected.columns, actual.columns) &&
    expected.rows.length === actual.rows.length &&
    expected.rows.every((row, index) => row.every((cell, column) => isCellClose(cell, actual.rows[index]?.[column])))
  );
}

/** Copies what `queries` need of the SQLite file at `path`, and runs each on the cache and on SQLite. */
export async function compareWithSqlite(path: string, dataDir: string, queries: CompiledQuery[]): Promise<Comparison> {
  const limits = readLimits({ ASKLITE_COLUMNAR_CACHE_MIN_ROWS: "1" });
  const job = { dataDir, limits, allowWrites: false, progress: () => {} };
  // The version of a file that was just written differs on every call.
  while (new Set([path, path].map(getSourceVersion)).size > 1) await sleep(10);
  using resources = new DisposableStack();
  const database = resources.adopt(openForReading(path, limits), (opened) => opened.close());
  resources.defer(closeEngine);
  const sourceDirectory = join(dataDir, "sources", crypto.randomUUID());
  mkdirSync(sourceDirectory, { recursive: true });
  const source = { database, path, cacheDirectory: join(sourceDirectory, "columnar-cache") };
  await copyColumns(source, getSourceVersion(path), queries, job);

  const comparison: Comparison = { cachedCount: 0, inexactCount: 0, fallbackCount: 0, mismatches: [] };
  for (const query of queries) {
    const batches = await readCachedBatches(source, query, job, maxRows).catch(() => undefined);
    if (!batches) {
      comparison.fallbackCount += await Promise.try(() => findCachePlan(source, query, job, maxRows)).then(
        (plan) => Number(Boolean(plan)),
        () => 0,
      );
      continue;
    }
    comparison.cachedCount++;
    const actual = mergeBatches(batches);
    const expected = await Promise.try(() =>
      mergeBatches([...readBatches(prepareRead(database, query, limits), maxRows)]),
    ).catch(String);
    if (isDeepStrictEqual(expected, actual)) continue;
    if (typeof expected !== "string" && isClose(expected, actual)) comparison.inexactCount++;
    else comparison.mismatches.push({ sql: query.sql, expected, actual });
  }
  return comparison;
}
