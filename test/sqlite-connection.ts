import { readLimits } from "@/core/contract/limits";
import type { Connection } from "@/mcp-server/connectors/connection";
import { openConnection } from "@/mcp-server/connectors/registry";
import { createTempDirectory, makeDatabase } from "./temp-files";

/** A connection, in this process, to a new SQLite file that `sql` has filled. */
export function createSqliteConnection(sql: string): Promise<Connection> {
  const options = {
    dataDir: createTempDirectory(),
    allowWrites: false,
    limits: readLimits({}),
    signal: new AbortController().signal,
  };
  return openConnection({ engine: "sqlite", path: makeDatabase(sql) }, options);
}

export async function readAllRows(connection: Connection, sql: string): Promise<unknown[][]> {
  return (await Array.fromAsync(connection.executeRead({ sql }))).flatMap(({ rows }) => rows);
}
