import type { DuckDBConnection } from "@duckdb/node-api";
import { quoteIdentifier } from "@/core/sql/quote";
import type { TableId } from "@/core/sql/select-query";

/** A sandboxed connection, with the facts about its sources that DuckDB's catalog does not hold. */
export interface Session extends Disposable {
  connection: DuckDBConnection;
  /** The files that it reads. Errors and plans show only their names. */
  paths: string[];
  /** The views that each stand for a Parquet file, and so are presented as tables. */
  parquetTables: ParquetTable[];
}

export interface ParquetTable {
  id: TableId;
  /** The glob that matches only the file. */
  pattern: string;
  /** The `read_parquet` call. */
  scan: string;
}

export function toTableId(schema: string, name: string): TableId {
  return schema === "main" ? { name } : { schema, name };
}

export function formatTableName({ schema, name }: TableId): string {
  return schema ? `${schema}.${name}` : name;
}

export function quoteTableId({ schema = "main", name }: TableId): string {
  return `${quoteIdentifier(schema)}.${quoteIdentifier(name)}`;
}

export function findParquetTable({ parquetTables }: Session, id: TableId): ParquetTable | undefined {
  return parquetTables.find((table) => table.id.name === id.name && table.id.schema === id.schema);
}

/** Runs a statement of Asklite's own, without the guard. */
export async function readObjects<Row>({ connection }: Session, sql: string): Promise<Row[]> {
  return (await connection.runAndReadAll(sql)).getRowObjectsJS() as Row[];
}

/** The first value of a statement of Asklite's own, as text. */
export async function readText(connection: DuckDBConnection, sql: string, ...params: string[]): Promise<string> {
  return String((await connection.runAndReadAll(sql, params)).value(0, 0));
}
