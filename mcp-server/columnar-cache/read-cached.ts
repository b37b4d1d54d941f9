import { rmSync } from "node:fs";
import { parse } from "node:path";
import type { Database } from "better-sqlite3";
import type { CompiledQuery, RowBatch } from "../connectors/connection";
import { readBatches } from "../connectors/sqlite/read-batches";
import type { RunnerSetup } from "../runner-pool/job";
import { type CachePlan, planQuery } from "./plan-query";
import { getSourceVersion } from "./source-version";
import { cacheTableName, getCacheName, getManifestPath, markAsUsed, readManifest } from "./store";
import { rejectQuery, tryUnlessRejected } from "./syntax/syntax-tree";

/** A SQLite file that is open for reading, and the directory of its copies. */
export interface CachedSource {
  database: Database;
  path: string;
  cacheDirectory: string;
}

/** The plan for a statement whose columns all have current copies, with each copy's file by its manifest's path. */
export function findCachePlan(
  { database, path, cacheDirectory }: CachedSource,
  query: CompiledQuery,
  { limits }: RunnerSetup,
  maxRows: number,
): (CachePlan & { files: Map<string, string> }) | undefined {
  const version = getSourceVersion(path);
  const files = new Map<string, string>();
  const plan = tryUnlessRejected(() =>
    planQuery(database, query, {
      limits,
      maxRows,
      describeCopy({ name: table }) {
        const manifestPath = getManifestPath(cacheDirectory, table);
        const manifest = readManifest(manifestPath);
        if (manifest?.version !== version || !manifest.file) return rejectQuery(`${table} has no current copy.`);
        files.set(manifestPath, manifest.file);
        return {
          rowCount: manifest.rowCount,
          cacheTable: `${parse(manifest.file).name}.${cacheTableName}`,
          findCachedColumn(expression) {
            const name = getCacheName(expression);
            const { type = "unusable", magnitude = 0 } = manifest.columns[name] ?? {};
            return type === "unusable" ? undefined : { name, type, magnitude };
          },
        };
      },
    }),
  );
  return plan && { ...plan, files };
}

/** The batches that SQLite would give, or undefined if the statement has to run on SQLite. */
export async function readCachedBatches(
  source: CachedSource,
  query: CompiledQuery,
  setup: RunnerSetup,
  maxRows: number,
): Promise<RowBatch[] | undefined> {
  const plan = findCachePlan(source, query, setup, maxRows);
  if (!plan) return undefined;
  const { runOnCopies, closeEngine } = await import("./query-engine");
  try {
    const rows = plan.toResultRows(await runOnCopies(plan.sql, source.cacheDirectory, [...plan.files.values()], setup));
    for (const manifestPath of plan.files.keys()) markAsUsed(manifestPath);
    const statement = { iterate: () => rows, columns: () => plan.statement.columns() };
    return Array.from(readBatches({ statement, bindings: [] }), (batch) => ({ ...batch, isFromColumnarCache: true }));
  } catch (error) {
    // A damaged or missing copy is rebuilt. After any other error, such as an overflow, the statement runs on SQLite.
    if (/^(?:IO|Serialization|Data Corruption|INTERNAL|FATAL) Error/.test((error as Error).message)) {
      closeEngine();
      for (const manifestPath of plan.files.keys()) rmSync(manifestPath, { force: true });
    }
    return undefined;
  }
}
