import type { Limits } from "@/core/contract/limits";
import type { ColumnReference, Lineage } from "@/core/contract/lineage";
import type { Column } from "@/core/contract/rows";
import type { ColumnProfile, Join, TableProfile } from "@/core/contract/schema";
import type { Dialect } from "@/core/sql/dialect";
import type { RowKey, SqlValue, TableId } from "@/core/sql/select-query";

/** A file that DuckDB reads. `name` is a Parquet file's table name, or a DuckDB file's catalog name. */
export interface DuckdbLocation {
  engine: "duckdb";
  path: string;
  format: "duckdb" | "parquet";
  name: string;
}

/** Several databases that are queried as one. A member's tables are named `id.table`. */
export interface FederationLocation {
  engine: "federation";
  members: { id: string; location: DatabaseLocation }[];
}

/** Where a database is. `url` may hold credentials: never log it or return it to a caller. */
export type DatabaseLocation =
  | { engine: "sqlite"; path: string; cacheDirectory?: string }
  | DuckdbLocation
  | FederationLocation
  | { engine: "postgres" | "mysql" | "trino"; url: string };

/**
 * A value with every digit. An integer is a bigint only beyond 2^53, a decimal that a double cannot hold is a string,
 * and dates and JSON are text.
 */
export type EngineValue = null | number | bigint | string | Uint8Array;

export interface CompiledQuery {
  sql: string;
  params?: SqlValue[] | Record<string, SqlValue>;
}

export interface RowBatch {
  /** A later batch may refine the type of an expression column. */
  columns: Column[];
  rows: EngineValue[][];
  isFromColumnarCache?: boolean;
}

export interface ReadOptions {
  maxRows?: number;
  /** Asklite built this SQL from the schema, so the `sqlBytes` limit on a caller's SQL does not apply. */
  isGenerated?: boolean;
  signal?: AbortSignal;
}

/** What a database declares about a table or view. Reading it touches no row. */
export interface TableSchema extends Pick<TableProfile, "name" | "kind" | "indexes" | "comment" | "error"> {
  /** `name` is the public form of this: `table`, or `schema.table` outside the default schema. */
  id: TableId;
  columns: (Pick<ColumnProfile, "name" | "type" | "notNull" | "allowed" | "comment"> & {
    /** The table columns that a view's column or a generated column may be computed from. */
    dependsOn?: ColumnReference[];
    /** The table column whose type a view's column has. In a UNION, it is that of one operand only. */
    typeOrigin?: ColumnReference;
  })[];
  primaryKey: string[];
  /** A pseudo-column that identifies a row, such as SQLite's rowid. */
  rowId?: string;
  foreignKeys: Join[];
  /** Reading it runs a query, which may never end: a view, or a full-text table over another table. */
  isComputed: boolean;
  /** A view's SELECT statement, if its result columns have the view's column names. The checks look inside it. */
  definition?: string;
}

export interface RowSample extends RowBatch {
  /** The table's row count; null when it is unknown. The sample is the whole table if this equals its length. */
  rowCount: number | null;
  isCountEstimated: boolean;
}

export interface QueryPlan {
  plan: string[];
  full_scans: string[];
  indexes: string[];
  /** Set if the statement would run on the columnar cache, and `plan` is only the fallback. */
  columnar_cache?: boolean;
}

export interface DatabaseVersion {
  schema: string;
  data?: string;
}

export interface TableVersions {
  /** Changes with the schema, and not with the rows. */
  schema: string;
  /** A table's version changes whenever its rows do. A table that is absent changes with the `data` version. */
  tables: [name: string, version: string][];
}

/** Read-only access to one database. Every feature that reads a user's data is written once, above this interface. */
export interface Connection extends AsyncDisposable {
  readonly dialect: Dialect;
  /** Runs one reading statement, and refuses any other. It yields at least one batch, so that the columns are known. */
  executeRead(query: CompiledQuery, options?: ReadOptions): AsyncIterable<RowBatch>;
  listTables(): Promise<TableSchema[]>;
  /** The same tables as `listTables`, without the cost of reading their structure. */
  listTableNames(): Promise<Pick<TableSchema, "name" | "id">[]>;
  /**
   * About `rowCount` rows spread over the table, read without a scan, or every row if there are at most
   * `fullScanRowLimit` (by default `rowCount`). Long text and binary values are truncated.
   */
  sampleRows(table: TableSchema, columns: string[], rowCount: number, fullScanRowLimit?: number): Promise<RowSample>;
  /** Each changes whenever its subject may have. With no `data` version, no result is cached. */
  getVersion(): Promise<DatabaseVersion>;
  /** Lets the catalog profile only the tables that changed. Absent or undefined where the engine cannot tell. */
  getTableVersions?(): Promise<TableVersions | undefined>;
  /** The key that finds a row fastest. Absent on an engine where that is the primary key. */
  findUniqueKey?(table: TableId): Promise<RowKey | undefined>;
  explainQuery(query: CompiledQuery): Promise<QueryPlan>;
  /** The columns that a statement reads and the origin of each result column, found without running it. */
  traceLineage(query: CompiledQuery): Promise<Lineage>;
  /** The schemas of a database server that a source could include. */
  listSchemas?(): Promise<string[]>;
  /** Whether a statement gives the same rows until the `data` version changes. Absent where there is none. */
  isRepeatable?(query: CompiledQuery): Promise<boolean>;
}

export interface ConnectOptions {
  dataDir: string;
  allowWrites: boolean;
  limits: Limits;
  /** Aborts when the job is cancelled or times out, which must stop whatever the connection is running. */
  signal: AbortSignal;
  /** The job's time limit, which a database server then enforces too. */
  timeoutMs?: number;
}

/** A connector's entry point. The connection lasts for one job; disposing of it returns it to the connector's pool. */
export type Connect<Location> = (location: Location, options: ConnectOptions) => Promise<Connection>;
