import { LRUCache } from "lru-cache";
import type { Rows } from "@/core/contract/rows";
import { scheduleCopyIfSlow } from "../columnar-cache/copy-scheduler";
import type { CallContext } from "../services";
import { isRepeatableJob, runSelectJob } from "./jobs";
import type { SelectRequest } from "./select";

interface CacheEntry {
  version: string;
  rows: Rows;
  /** Computed on the first cache hit, since most queries are never repeated. */
  isRepeatable?: boolean;
}

/** The result of a faster query is not cached. */
const minCacheableMs = 10;
/** The memory of a cell, apart from its characters. */
const bytesPerCell = 16;

const cache = new LRUCache<string, CacheEntry>({
  max: 500,
  maxSize: 16 * 1024 * 1024,
  sizeCalculation: ({ rows }, key) => estimateBytes(rows) + key.length,
});

function estimateBytes({ columns, rows }: Rows): number {
  let bytes = (rows.length + 1) * (columns.length + 2) * bytesPerCell;
  for (const row of rows) for (const cell of row) if (typeof cell === "string") bytes += cell.length;
  return bytes;
}

/** The data version last read from each database; null if it has none, and so is never read again. */
const recentVersions = new LRUCache<string, { version: string | null; readAt: number }>({ max: 64 });

/**
 * Runs `query`, or returns its cached result if the database is unchanged and the query is deterministic. Callers share
 * the result, and must not modify it.
 */
export async function selectWithCache(query: SelectRequest, context: CallContext): Promise<Rows> {
  const runSelect = (): Promise<Rows> => scheduleCopyIfSlow(context.services, query, context.run(runSelectJob, query));
  const locationKey = JSON.stringify(query.location);
  const readVersion = async (): Promise<string | null> => {
    const { data: version = null } = await context.services.jobs.getVersion(query.location, { signal: context.signal });
    recentVersions.set(locationKey, { version, readAt: performance.now() });
    return version;
  };
  const recent = recentVersions.get(locationKey);
  if (recent?.version === null) return runSelect();

  const key = locationKey + JSON.stringify([query.sql, query.params, query.limit]);
  const entry = cache.get(key);
  // A burst of queries shares one version. It may be stale, so it is valid for storing a result (if it still matches
  // after the query, nothing changed) but never for a cache hit.
  const canReuseVersion = !entry && recent && performance.now() - recent.readAt < minCacheableMs;
  const version = canReuseVersion ? recent.version : await readVersion();
  if (entry?.version === version) {
    entry.isRepeatable ??= await context.run(isRepeatableJob, query);
    return entry.isRepeatable ? entry.rows : runSelect();
  }

  const startTime = performance.now();
  const rows = await runSelect();
  if (version !== null && performance.now() - startTime >= minCacheableMs && (await readVersion()) === version) {
    cache.set(key, { version, rows });
  }
  return rows;
}
