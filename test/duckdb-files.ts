import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { readLimits } from "@/core/contract/limits";
import { quoteText } from "@/core/sql/quote";
import type { Connection } from "@/mcp-server/connectors/connection";
import { openConnection } from "@/mcp-server/connectors/registry";
import { createTempDirectory } from "./temp-files";

/** Runs `sql` with permission to write, and closes the file. */
export async function executeInDuckdb(path: string, sql: string): Promise<void> {
  using instance = await DuckDBInstance.create(path, { autoinstall_known_extensions: "false" });
  using connection = await instance.connect();
  await connection.run(sql);
}

export async function makeDuckdbFile(sql: string, name = "shop.duckdb"): Promise<string> {
  const path = join(createTempDirectory(), name);
  await executeInDuckdb(path, sql);
  return path;
}

export async function makeParquetFile(select: string, name = "stock.parquet"): Promise<string> {
  const path = join(createTempDirectory(), name);
  await executeInDuckdb(":memory:", `COPY (${select}) TO ${quoteText(path)} (FORMAT parquet)`);
  return path;
}

export function connectToDuckdbFile(path: string, name = "shop"): Promise<Connection> {
  const { signal } = new AbortController();
  const options = { dataDir: createTempDirectory(), allowWrites: false, limits: readLimits({}), signal };
  return openConnection(
    { engine: "duckdb", path, name, format: path.endsWith(".parquet") ? "parquet" : "duckdb" },
    options,
  );
}
