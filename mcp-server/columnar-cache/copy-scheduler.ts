import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { toErrorBody } from "@/core/contract/errors";
import type { CompiledQuery, DatabaseLocation } from "../connectors/connection";
import { getFileSignature } from "../connectors/file-signature";
import type { Services } from "../services";
import { populateCacheJob } from "./jobs";
import { mayAggregate } from "./may-aggregate";

interface SourceState {
  /** The latest slow statements that await a copy, by their SQL. */
  pendingQueries: LRUCache<string, CompiledQuery>;
  isActive: boolean;
  lastCopy?: { signature: string; startedAt: number };
  /** How many copies in a row were outdated within `usefulLifetimeMs`. */
  wastedCopyCount: number;
}

const maxPendingQueries = 20;
/** A database must be unchanged for this long before it is copied. Each wasted copy multiplies the time. */
const quietPeriod = { initialMs: 2_100, factor: 3, maxMs: 3_600_000 };
const usefulLifetimeMs = 600_000;
/** A lower bound on a row's size. */
const minRowBytes = 4;

const states = new Map<string, SourceState>();

type SourceQuery = CompiledQuery & { location: DatabaseLocation };

/** Awaits the result of `query`, and calls `scheduleCopy` unless it came from the cache. */
export async function scheduleCopyIfSlow<Result extends object>(
  services: Services,
  query: SourceQuery,
  result: Promise<Result>,
): Promise<Result> {
  const startTime = performance.now();
  // A statement that timed out or was cancelled also counts as slow.
  const isCached = await result.then(
    (rows) => "columnar_cache" in rows,
    () => false,
  );
  if (!isCached) scheduleCopy(services, query, performance.now() - startTime);
  return result;
}

/** If `sql` is a slow aggregate on a SQLite file, copies its columns in the background. */
export function scheduleCopy(services: Services, { location, sql, params }: SourceQuery, elapsedMs: number): void {
  const query = { sql, params };
  if (elapsedMs < services.limits.columnarCacheSlowMs || !mayAggregate(query.sql)) return;
  if (location.engine !== "sqlite" || !location.cacheDirectory) return;
  const { path, cacheDirectory } = location;
  const state = states.getOrInsertComputed(cacheDirectory, () => ({
    pendingQueries: new LRUCache({ max: maxPendingQueries }),
    isActive: false,
    wastedCopyCount: 0,
  }));
  state.pendingQueries.set(query.sql, query);
  if (state.isActive) return;
  state.isActive = true;
  processPendingQueries(services, { path, cacheDirectory }, state)
    .catch((error) => {
      // The cache is optional, and its source may have changed, been locked or been removed.
      if (toErrorBody(error).code === "internal") console.error(`The columnar cache was not updated: ${error.message}`);
    })
    .finally(() => {
      state.isActive = false;
      state.pendingQueries.clear();
    });
}

async function processPendingQueries(
  { jobs, limits }: Services,
  source: { path: string; cacheDirectory: string },
  state: SourceState,
): Promise<void> {
  while (state.pendingQueries.size > 0) {
    const files = [source.path, `${source.path}-wal`]
      .flatMap((path) => statSync(path, { throwIfNoEntry: false }) ?? [])
      .filter(({ size }) => size > 0);
    if (files.reduce((bytes, { size }) => bytes + size, 0) < limits.columnarCacheMinRows * minRowBytes) return;
    const signature = getFileSignature(source.path);
    const quietMs = updateQuietPeriod(state, signature);
    const ageMs = Math.max(0, Date.now() - Math.max(...files.map(({ mtimeMs }) => mtimeMs)));
    await sleep(Math.max(0, quietMs - ageMs), undefined, { ref: false });
    if (getFileSignature(source.path) !== signature) return;
    const queries = [...state.pendingQueries.values()];
    state.pendingQueries.clear();
    const onProgress = (): void => {
      state.lastCopy ??= { signature, startedAt: Date.now() };
    };
    await jobs.run(populateCacheJob, { ...source, queries }, { onProgress });
  }
}

function updateQuietPeriod(state: SourceState, signature: string): number {
  if (state.lastCopy && state.lastCopy.signature !== signature) {
    state.wastedCopyCount = Date.now() - state.lastCopy.startedAt < usefulLifetimeMs ? state.wastedCopyCount + 1 : 0;
    state.lastCopy = undefined;
  }
  // The first wasted copy, such as one before an import, does not lengthen the period.
  const exponent = Math.max(0, state.wastedCopyCount - 1);
  return Math.min(quietPeriod.initialMs * quietPeriod.factor ** exponent, quietPeriod.maxMs);
}
