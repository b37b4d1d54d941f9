import { existsSync } from "node:fs";
import type { Connection, DatabaseLocation, QueryPlan, RowBatch } from "../connectors/connection";
import type { DatabaseJobContext } from "../connectors/job-context";
import { getReadConnection } from "../connectors/sqlite/connection-cache";
import { mayAggregate } from "./may-aggregate";

/** Like `job.connect`, but aggregates run on the columnar cache where they can. Their rows are read all at once. */
export async function connectWithCache(job: DatabaseJobContext, location: DatabaseLocation): Promise<Connection> {
  const connection = await job.connect(location);
  if (location.engine !== "sqlite" || !location.cacheDirectory || !existsSync(location.cacheDirectory))
    return connection;
  const source = {
    database: getReadConnection(location.path, job),
    path: location.path,
    cacheDirectory: location.cacheDirectory,
  };
  return {
    ...connection,
    async *executeRead(query, options = {}): AsyncGenerator<RowBatch> {
      const { maxRows = Infinity, isGenerated } = options;
      const setup = isGenerated ? { ...job, limits: { ...job.limits, sqlBytes: Infinity } } : job;
      const readCached = async (): Promise<RowBatch[] | undefined> =>
        (await import("./read-cached")).readCachedBatches(source, query, setup, maxRows);
      // SQLite reports any error of the statement itself.
      const batches = mayAggregate(query.sql) ? await readCached().catch(() => undefined) : undefined;
      yield* batches ?? connection.executeRead(query, options);
    },
    async explainQuery(query): Promise<QueryPlan> {
      const plan = await connection.explainQuery(query);
      if (!mayAggregate(query.sql)) return plan;
      const { findCachePlan } = await import("./read-cached");
      if (!findCachePlan(source, query, job, job.limits.maxRows)) return plan;
      return { ...plan, columnar_cache: true };
    },
  };
}
