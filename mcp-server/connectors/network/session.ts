import type { Limits } from "@/core/contract/limits";
import type { ServerAddress } from "@/core/contract/server-address";
import type { Dialect } from "@/core/sql/dialect";
import type { TableId } from "@/core/sql/select-query";
import type { CompiledQuery, QueryPlan, RowBatch, TableSchema } from "../connection";
import type { CatalogRows } from "./build-catalog";
import type { NameUses } from "./column-reads";

export interface SessionOptions {
  address: ServerAddress;
  limits: Limits;
}

export interface SessionReadOptions {
  maxRows?: number;
  /** A limit that the server enforces by itself, in case this process dies before it can cancel. */
  timeoutMs?: number;
  /** The statement is the connector's own bounded sample of a stored table, so it needs neither a guard nor a cursor. */
  isTableSample?: boolean;
}

export interface SamplePlan {
  /** Absent if no sample can be read without a scan. */
  sql?: string;
  /** From the server's statistics. */
  estimatedRowCount?: number;
  /** Whether `sql` returns the whole table whenever it returns fewer rows than were requested. */
  isSequential: boolean;
}

export interface OutputColumn {
  name: string;
  origin?: { table: Required<TableId>; column: string };
}

/** One protocol connection to a database server, used by one caller at a time. Its errors are `AskliteError`s. */
export interface Session {
  readonly isOpen: boolean;
  /** Refuses any statement that does more than read the chosen schemas. Yields at least one batch. */
  read(query: CompiledQuery, options: SessionReadOptions): AsyncIterable<RowBatch>;
  describe(query: CompiledQuery): Promise<OutputColumn[]>;
  explain(query: CompiledQuery): Promise<QueryPlan>;
  /** Every schema that could be chosen. */
  listSchemas(): Promise<string[]>;
  readSchemaVersion(): Promise<string>;
  readCatalog(): Promise<CatalogRows>;
  /** `select` is a statement that reads the whole table, and ends with the table's name. */
  planSample(table: TableSchema, select: string, rowCount: number): Promise<SamplePlan>;
  /** Asks the server to end the running statement. */
  cancel(): Promise<void>;
  /** Discards everything that the last statement left in the session. */
  reset(): Promise<void>;
  close(): void;
}

export interface Driver {
  dialect: Dialect;
  openSession(options: SessionOptions): Promise<Session>;
  findNameUses(sql: string): NameUses;
  /** The expression that samples a column, with long text and binary values cut to `maxLength`. */
  compileSampleColumn(column: string, type: string, maxLength: number): string;
}
