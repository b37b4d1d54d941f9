import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { AskliteError, toErrorBody } from "@/core/contract/errors";
import type { Limits } from "@/core/contract/limits";
import { quoteIdentifier, quoteText } from "@/core/sql/quote";
import type { TableId } from "@/core/sql/select-query";
import { formatNumber } from "@/core/text/format-text";
import type { ConnectOptions, DuckdbLocation } from "../connection";
import { translateDuckdbError } from "./errors";
import { registerFunctions } from "./functions";
import { openSandbox } from "./sandbox";
import type { ParquetTable, Session } from "./session";

const lockRetryMs = 100;
const reservedCatalogNames = /^(?:main|memory|system|temp|information_schema|pg_catalog)$/i;

/** Opens a Parquet or DuckDB file for reading. A DuckDB file stays locked against writers until it is disposed of. */
export async function openFile(
  location: DuckdbLocation,
  options: Pick<ConnectOptions, "dataDir" | "limits">,
): Promise<Session> {
  const { path, format, name } = location;
  const parquetTables = format === "parquet" ? [describeParquetTable(path, { name })] : [];
  const [parquetTable] = parquetTables;
  if (!existsSync(path)) throw new AskliteError("bad_file", `The file of ${name} no longer exists.`);
  try {
    const allowedPaths = parquetTable ? [path, parquetTable.pattern] : [];
    const sandbox = await openSandbox(options, allowedPaths, async (connection) => {
      registerFunctions(connection);
      if (!parquetTable) return attachDatabase(connection, location, options.limits);
      // The session outlives its job, and must not retain the file's bytes.
      await connection.run(`SET enable_external_file_cache = false;
        CREATE VIEW ${quoteIdentifier(name)} AS FROM ${parquetTable.scan}`);
    });
    return { ...sandbox, paths: [path], parquetTables };
  } catch (error) {
    const { code, message } = toErrorBody(translateDuckdbError(error, options.limits, [path]));
    if (code !== "sql_error" && code !== "bad_file") throw translateDuckdbError(error, options.limits, [path]);
    const formatName = parquetTable ? "Parquet" : "DuckDB";
    throw new AskliteError("bad_file", `${name} cannot be read as a ${formatName} file: ${message}`, "Copy it again.");
  }
}

function describeParquetTable(path: string, id: TableId): ParquetTable {
  // The argument is a glob, and a directory named `key=value` would add a column.
  const pattern = path.replace(/[[*?]/g, "[$&]");
  return { id, pattern, scan: `read_parquet(${quoteText(pattern)}, hive_partitioning = false)` };
}

/** The catalog is named after the file, as in DuckDB itself, since views may refer to it by that name. */
async function attachDatabase(connection: DuckDBConnection, location: DuckdbLocation, limits: Limits): Promise<void> {
  const { path, name } = location;
  const attach = (catalog: string): Promise<unknown> =>
    retryWhileLocked(location, limits, () =>
      connection.run(`ATTACH ${quoteText(path)} AS ${quoteIdentifier(catalog)} (TYPE duckdb, READ_ONLY);
        USE ${quoteIdentifier(catalog)}.main`),
    );
  if (!reservedCatalogNames.test(name)) {
    await attach(name);
    // With a schema of the catalog's own name, `schema.table` would be ambiguous.
    const findSchema = "FROM duckdb_schemas() WHERE lower(schema_name) = lower($1)";
    if ((await connection.runAndReadAll(findSchema, [name])).currentRowCount === 0) return;
    await connection.run(`USE memory; DETACH ${quoteIdentifier(name)}`);
  }
  await attach(`${name}_database`);
}

async function retryWhileLocked(
  { name }: DuckdbLocation,
  limits: Limits,
  open: () => Promise<unknown>,
): Promise<unknown> {
  const deadline = Date.now() + limits.lockWaitMs;
  do {
    try {
      return await open();
    } catch (error) {
      if (!/Could not set lock|used by another process|already open in/.test((error as Error).message)) throw error;
      await sleep(lockRetryMs);
    }
  } while (Date.now() < deadline);
  throw new AskliteError(
    "locked",
    `Another program has ${name} open for writing, and DuckDB allows no reader meanwhile. It was still locked after ${formatNumber(limits.lockWaitMs)} ms.`,
    "Close it in that program, or open it there as read-only. ASKLITE_LOCK_WAIT_MS sets the wait.",
  );
}
