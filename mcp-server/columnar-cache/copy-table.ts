import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import type { Database } from "better-sqlite3";
import { quoteText } from "@/core/sql/quote";
import { openSandbox } from "../connectors/duckdb/sandbox";
import type { RunnerSetup } from "../runner-pool/job";
import { listPages, type Page, readColumnPage } from "./read-column";
import { type ColumnStatistics, cacheTableName, getCacheName, getFileBytes, type Manifest } from "./store";

interface CopyRequest {
  database: Database;
  table: string;
  /** The SQLite expressions to copy. */
  expressions: string[];
  directory: string;
  /** A copy of the same version of the table, whose columns are retained. */
  previous?: Manifest;
  budgetBytes: number;
  /** Called after each page is read. It throws to abandon the copy. */
  verifyPage(): void;
}

interface NewColumn extends ColumnStatistics {
  name: string;
  expression: string;
}

/** One of DuckDB's row groups. */
const pageSize = 122_880;
const duckdbTypes = { integer: "BIGINT", real: "DOUBLE", text: "VARCHAR" };
const target = `target.${cacheTableName}`;

/** Writes a new DuckDB file, and returns the fields of its manifest. */
export async function copyTable(request: CopyRequest, setup: RunnerSetup): Promise<Omit<Manifest, "version">> {
  const { database, table, directory, previous, budgetBytes } = request;
  const file = `${getCacheName(randomUUID())}.duckdb`;
  const path = join(directory, file);
  using sandbox = await openSandbox(setup, [], async (connection) => {
    // One thread leaves the other cores to queries. An incomplete file is discarded, so it needs no WAL.
    await connection.run(
      `SET threads = 1; ATTACH ${quoteText(path)} AS target (TYPE duckdb, BLOCK_SIZE 65536, RECOVERY_MODE no_wal_writes)`,
    );
    if (previous?.file)
      await connection.run(`ATTACH ${quoteText(join(directory, previous.file))} AS previous (READ_ONLY)`);
  });
  const { connection } = sandbox;
  const columns = request.expressions.map(
    (expression): NewColumn => ({ name: getCacheName(expression), expression, type: "null", magnitude: 0 }),
  );
  const template = previous?.file ? `FROM previous.${cacheTableName}` : "SELECT 0::BIGINT AS position";
  await connection.run(`CREATE TABLE ${target} AS ${template} LIMIT 0`);

  let rowCount = 0;
  for (const page of listPages(database, table, pageSize)) {
    await appendPage(connection, request, columns, page, rowCount);
    rowCount += page.rowCount;
    if (getFileBytes(path) > budgetBytes) break;
  }
  await connection.run("CHECKPOINT target");
  if (getFileBytes(path) > budgetBytes) return { rowCount, columns: {}, exceededBudgetBytes: budgetBytes };

  for (const column of columns.filter(({ type }) => type === "integer" || type === "real")) {
    const select = `SELECT max(abs(${column.name}::DOUBLE)) FROM ${target}`;
    column.magnitude = Number((await connection.runAndReadAll(select)).value(0, 0));
  }
  const statistics = Object.fromEntries(columns.map(({ name, type, magnitude }) => [name, { type, magnitude }]));
  return { file, rowCount, columns: { ...previous?.columns, ...statistics } };
}

/** A column is added at its first value that is not NULL, which decides its type. */
async function appendPage(
  connection: DuckDBConnection,
  request: CopyRequest,
  columns: NewColumn[],
  page: Page,
  start: number,
): Promise<void> {
  const end = start + page.rowCount;
  const items = [`unnest(range(${start}, ${end})) AS position`];
  const arrays: string[] = [];
  for (const column of columns) {
    if (column.type === "unusable") continue;
    const { type, json } = readColumnPage(request.database, column.expression, page);
    if (type === "null") continue;
    if (type === "unusable" || (column.type !== "null" && column.type !== type)) {
      column.type = "unusable";
      continue;
    }
    if (column.type === "null")
      await connection.run(`ALTER TABLE ${target} ADD COLUMN ${column.name} ${duckdbTypes[type]}`);
    column.type = type;
    items.push(
      `unnest(from_json_strict($${arrays.push(json)}::VARCHAR, '["${duckdbTypes[type]}"]')) AS ${column.name}`,
    );
  }
  request.verifyPage();
  const retainedRows = `(FROM previous.${cacheTableName} WHERE position >= ${start} AND position < ${end})`;
  const join = request.previous?.file ? `JOIN ${retainedRows} USING (position) ORDER BY position` : "";
  await connection.run(`INSERT INTO ${target} BY NAME FROM (SELECT ${items.join(", ")}) ${join}`, arrays);
}
