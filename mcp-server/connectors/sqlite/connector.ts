import Database from "better-sqlite3";
import { createCancelledError } from "@/core/contract/errors";
import { type Limits, readLimits } from "@/core/contract/limits";
import { sqliteDialect } from "@/core/sql/dialects/sqlite";
import type { Connection, ConnectOptions, RowBatch } from "../connection";
import { listDeclaredColumns } from "../declared-columns";
import { getStatSignature } from "../file-signature";
import { getReadConnection } from "./connection-cache";
import { prepareRead } from "./prepare";
import { readBatches } from "./read-batches";
import { translateSqliteError } from "./sqlite-errors";
import { listTables } from "./tables";
import { findUniqueKey } from "./unique-key";

/** For runners only: the driver blocks, so a statement in progress is cancelled by killing the process. */
export async function connect({ path }: { path: string }, options: ConnectOptions): Promise<Connection> {
  return createConnection(getReadConnection(path, options), path, options.limits);
}

/** Wraps an open database. Use it directly only for a file of Asklite's own. */
export function createConnection(database: Database.Database, path: string, limits: Limits): Connection {
  async function translateErrors<Result>(read: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await read();
    } catch (error) {
      throw translateSqliteError(error, limits);
    }
  }

  return {
    dialect: sqliteDialect,
    async *executeRead(query, { maxRows, isGenerated, signal } = {}): AsyncGenerator<RowBatch> {
      try {
        for (const batch of readBatches(
          prepareRead(database, query, isGenerated ? { ...limits, sqlBytes: Infinity } : limits),
          maxRows,
        )) {
          if (signal?.aborted) throw createCancelledError();
          yield batch;
        }
      } catch (error) {
        throw translateSqliteError(error, limits);
      }
    },
    listTables: () => translateErrors(async () => (await import("./table-schemas")).readTableSchemas(database)),
    listTableNames: () => translateErrors(() => listTables(database).map(({ name }) => ({ name, id: { name } }))),
    sampleRows: (table, columns, ...rowCounts) =>
      translateErrors(async () => ({
        columns: listDeclaredColumns(table, columns),
        ...(await import("./sample-rows")).sampleRows(database, table, columns, ...rowCounts),
      })),
    getVersion: async () => {
      const signature = getStatSignature(path);
      return { schema: signature, data: signature };
    },
    getTableVersions: () => translateErrors(async () => (await import("./table-versions")).readTableVersions(database)),
    findUniqueKey: ({ name }) => translateErrors(() => findUniqueKey(database, name)),
    explainQuery: (query) =>
      translateErrors(async () => (await import("./explain")).explainQuery(database, query, limits)),
    traceLineage: ({ sql }) =>
      translateErrors(async () => (await import("./lineage")).traceLineage(database, sql, limits)),
    isRepeatable: (query) =>
      translateErrors(async () => (await import("./repeatable")).isRepeatable(database, query, limits)),
    // `runWithConsistentReads` releases the file, after it has verified the job's reads.
    [Symbol.asyncDispose]: async () => {},
  };
}

/** Runs one query, so that the driver is loaded and the query code is compiled before the first job. */
export function warmUpDriver(): void {
  const database = new Database(":memory:");
  Array.from(readBatches(prepareRead(database, { sql: "SELECT 1" }, readLimits({}))));
  database.close();
}
