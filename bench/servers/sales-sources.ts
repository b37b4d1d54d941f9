import { join } from "node:path";
import { DuckDBConnection } from "@duckdb/node-api";
import Database from "better-sqlite3";
import { quoteText } from "@/core/sql/quote";
import { createDatabase, executeAsSuperuser } from "@/test/servers/databases";
import type { ServerName } from "@/test/servers/programs";
import type { BenchmarkContext } from "../harness/suite";
import { startServer } from "./start-server";

export type EngineName = "sqlite" | "parquet" | ServerName;

/** Creates the source `name` with a table of `rowCount` sales, a power of ten. Returns its file or URL. */
export type SalesSourceFactory = (name: string, rowCount: number) => Promise<string>;

const mysqlDate = "DATE '2024-01-01' + INTERVAL (n % 701) DAY";
const dateExpressions: Record<EngineName, string> = {
  sqlite: "date('2024-01-01', (n % 701) || ' days')",
  parquet: "DATE '2024-01-01' + n % 701",
  postgres: "DATE '2024-01-01' + n % 701",
  mysql: mysqlDate,
  mariadb: mysqlDate,
  trino: "date_add('day', n % 701, DATE '2024-01-01')",
};

function buildCaseSql(labels: string[]): string {
  return `CASE n % ${labels.length} ${labels.map((label, index) => `WHEN ${index} THEN '${label}'`).join(" ")} END`;
}

function buildSalesSelect(engine: EngineName, rowCount: number): string {
  const digits = Array.from({ length: 10 }, (_, digit) => `SELECT ${digit} AS digit`).join(" UNION ALL ");
  const powers = [...Array(Math.log10(rowCount)).keys()];
  const sum = powers.map((power) => `d${power}.digit * ${10 ** power}`).join(" + ");
  return `SELECT n AS id, n % 997 AS customer_id, ${dateExpressions[engine]} AS sale_date,
      ${buildCaseSql(["North", "South", "East", "West", "Central"])} AS region,
      ${buildCaseSql(["Online", "Store", "Phone"])} AS channel, n % 9973 / 4e0 AS revenue
    FROM (SELECT 1 + ${sum} AS n FROM ${powers.map((power) => `(${digits}) AS d${power}`)}) AS numbers`;
}

/** Starts the engine's server, if it has one. */
export async function prepareSalesSources(bench: BenchmarkContext, engine: EngineName): Promise<SalesSourceFactory> {
  const server = engine === "sqlite" || engine === "parquet" ? undefined : await startServer(bench, engine);
  return async (name, rowCount) => {
    const select = buildSalesSelect(engine, rowCount);
    // A Parquet file's table has the file's name.
    const createTable = `CREATE TABLE ${name} AS ${select}${engine === "trino" ? "" : " ORDER BY n"}`;
    const path = join(bench.createTempDirectory(), `${name}.${engine}`);
    if (!server) {
      if (engine === "sqlite") new Database(path).exec(createTable).close();
      else await (await DuckDBConnection.create()).run(`COPY (${select}) TO ${quoteText(path)} (FORMAT parquet)`);
      return path;
    }
    const url = await createDatabase(server.url, name);
    const analyze = engine === "postgres" ? "ANALYZE" : `ANALYZE TABLE ${name}`;
    const keyStatements = engine === "trino" ? [] : [`ALTER TABLE ${name} ADD PRIMARY KEY (id)`, analyze];
    await executeAsSuperuser(url, createTable, ...keyStatements);
    return url;
  };
}
