import { existsSync, globSync, mkdirSync, statfsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Database } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import { quoteIdentifier } from "@/core/sql/quote";
import type { CompiledQuery } from "../connectors/connection";
import { getReadConnection } from "../connectors/sqlite/connection-cache";
import { makeDisposable } from "../connectors/sqlite/make-disposable";
import { openForReading } from "../connectors/sqlite/open";
import type { JobContext, RunnerSetup } from "../runner-pool/job";
import { withFileLock } from "../sources/lock";
import { planQuery } from "./plan-query";
import type { CachedSource } from "./read-cached";
import { listPages, readColumnPage } from "./read-column";
import { getSourceVersion } from "./source-version";
import {
  type ColumnStatistics,
  evictCopies,
  getCacheName,
  getManifestPath,
  readManifest,
  removeStaleCopies,
  writeManifest,
} from "./store";
import { rejectQuery } from "./syntax/syntax-tree";

interface PopulateRequest extends Omit<CachedSource, "database"> {
  queries: CompiledQuery[];
}

const sampleRowCount = 1_000;
const maxColumnsPerTable = 64;
/** The whole column may have another type than its sample, which changes what a statement needs. */
const maxRounds = 2;

/** The background job. It reports progress when it starts to copy, and fails if the database changes meanwhile. */
export function populateCache(request: PopulateRequest, job: JobContext): Promise<void> {
  return withFileLock(join(job.dataDir, "columnar-cache.lock"), async () => {
    const { path, queries } = request;
    const version = getSourceVersion(path);
    // A read under SQLite's lock shows that no transaction is half written. Any later write changes the version.
    const lockingDatabase = getReadConnection(path, job);
    lockingDatabase.pragma("schema_version");
    // In WAL mode a reader blocks no writer. In other modes it would, so the copy reads without a lock.
    const hasWal = Boolean(statSync(`${path}-wal`, { throwIfNoEntry: false })?.size);
    using unlockedDatabase = hasWal ? undefined : makeDisposable(openForReading(path, job.limits, { immutable: true }));
    await copyColumns({ ...request, database: unlockedDatabase ?? lockingDatabase }, version, queries, job);
  });
}

/** Copies what `queries` need and the cache lacks. `version` is from before `source.database` was opened. */
export async function copyColumns(
  source: CachedSource,
  version: string,
  queries: CompiledQuery[],
  job: RunnerSetup & Pick<JobContext, "progress">,
): Promise<void> {
  const { database, path, cacheDirectory: directory } = source;
  const verifyPage = (): void => {
    if (getSourceVersion(path) !== version) throw new AskliteError("conflict", "The database changed during its copy.");
  };
  const evictOverBudget = (): void => {
    const cwd = dirname(dirname(directory));
    evictCopies(
      globSync(`*/${basename(directory)}`, { cwd }).map((name) => join(cwd, name)),
      job.limits.columnarCacheBytes,
    );
  };
  verifyPage();
  removeStaleCopies(directory, version);
  evictOverBudget();
  for (let round = 0; round < maxRounds; round++) {
    // A statement may also be slow and then fail, or name a table that has been dropped since.
    const missingColumns = (
      await Array.fromAsync(queries, (query) => Promise.try(listMissingColumns, source, query, job).catch(() => []))
    ).flat();
    if (missingColumns.length === 0) return;
    // Not recursive, so that the directory of a removed source is not created again.
    if (!existsSync(directory)) mkdirSync(directory, { mode: 0o700 });
    job.progress({ progress: 0 });
    const { copyTable } = await import("./copy-table");
    for (const [table, entries] of Map.groupBy(missingColumns, (entry) => entry.table)) {
      const expressions = [...new Set(entries.flatMap((entry) => entry.expressions))];
      const manifestPath = getManifestPath(directory, table);
      const existing = readManifest(manifestPath);
      const previous =
        existing?.file && Object.keys(existing.columns).length < maxColumnsPerTable ? existing : undefined;
      const { bavail, bsize } = statfsSync(directory);
      const budgetBytes = Math.min(job.limits.columnarCacheBytes, (bavail * bsize) / 2);
      try {
        const copy = await copyTable(
          { database, table, expressions, directory, previous, budgetBytes, verifyPage },
          job,
        );
        verifyPage();
        // If the new columns exceed the budget, the previous copy stays in use.
        const overBudget = { ...(previous ?? copy), exceededBudgetBytes: job.limits.columnarCacheBytes };
        writeManifest(manifestPath, { ...(copy.file ? copy : overBudget), version });
      } finally {
        evictOverBudget();
      }
    }
  }
}

/** Translates `query` as if each missing column had the type of its first rows. */
function listMissingColumns(
  { database, cacheDirectory }: CachedSource,
  query: CompiledQuery,
  { limits }: RunnerSetup,
): { table: string; expressions: string[] }[] {
  const missingByTable = new Map<
    string,
    { hasCopy: boolean; isFull: boolean; samples: Map<string, ColumnStatistics> }
  >();
  const { sql } = planQuery(database, query, {
    limits,
    maxRows: limits.maxRows,
    describeCopy({ name: table }) {
      const manifest = readManifest(getManifestPath(cacheDirectory, table));
      const samples = new Map<string, ColumnStatistics>();
      const isFull = (manifest?.exceededBudgetBytes ?? 0) >= limits.columnarCacheBytes;
      missingByTable.set(table, { hasCopy: Boolean(manifest?.file), isFull, samples });
      return {
        cacheTable: "",
        rowCount: manifest?.file ? manifest.rowCount : countRowsUpTo(database, table, limits.columnarCacheMinRows),
        findCachedColumn(expression) {
          const name = getCacheName(expression);
          const { type, magnitude } =
            manifest?.columns[name] ??
            samples.getOrInsertComputed(expression, () => sampleColumn(database, table, expression));
          return type === "unusable" ? undefined : { name, type, magnitude };
        },
      };
    },
  });
  return [...missingByTable].flatMap(([table, { hasCopy, isFull, samples }]) => {
    // A column that is NULL so far does not appear in the translation.
    const expressions = [...samples].flatMap(([expression, { type }]) =>
      type === "null" || sql.includes(getCacheName(expression)) ? expression : [],
    );
    if (hasCopy && expressions.length === 0) return [];
    return isFull ? rejectQuery(`The copy of ${table} exceeds the budget.`) : { table, expressions };
  });
}

function countRowsUpTo(database: Database, table: string, maxCount: number): number {
  const select = `SELECT count(*) FROM (SELECT 1 FROM main.${quoteIdentifier(table)} LIMIT ${maxCount})`;
  return database.prepare<[], number>(select).pluck().get() ?? 0;
}

function sampleColumn(database: Database, table: string, expression: string): ColumnStatistics {
  const [page] = listPages(database, table, sampleRowCount);
  return { type: page ? readColumnPage(database, expression, page).type : "null", magnitude: 1 };
}
