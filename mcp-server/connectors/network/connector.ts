import { AskliteError } from "@/core/contract/errors";
import type { Lineage } from "@/core/contract/lineage";
import { parseServerUrl } from "@/core/contract/server-address";
import { type Dialect, quoteTableId } from "@/core/sql/dialect";
import type {
  CompiledQuery,
  Connect,
  Connection,
  ConnectOptions,
  QueryPlan,
  ReadOptions,
  RowBatch,
  RowSample,
  TableSchema,
} from "../connection";
import { listDeclaredColumns } from "../declared-columns";
import { validateSqlText } from "../statement-errors";
import { buildCatalog, formatTableName } from "./build-catalog";
import { findColumnReads, type ServerCatalog } from "./column-reads";
import { addNameHint } from "./name-hints";
import type { Driver } from "./session";
import { SessionPool } from "./session-pool";

const maxSampleValueLength = 1_000;
const maxBufferedCellCount = 20_000;

/** What the connections to one URL share. */
interface ServerDatabase {
  driver: Driver;
  pool: SessionPool;
  cachedCatalog?: { version: string; catalog: ServerCatalog };
}

/** Creates a connector that keeps one session pool for each URL. */
export function createConnector(driver: Driver): Connect<{ url: string }> {
  const databases = new Map<string, ServerDatabase>();
  return async ({ url }, options) => {
    if (!url) {
      const hint = "An administrator can add the connection again, which keeps its threads, notes and grants.";
      throw new AskliteError(
        "unavailable",
        "The stored URL of this source cannot be decrypted with the current key.",
        hint,
      );
    }
    const database = databases.getOrInsertComputed(url, () => {
      const sessionOptions = { address: parseServerUrl(url), limits: options.limits };
      return { driver, pool: new SessionPool(() => driver.openSession(sessionOptions)) };
    });
    return new ServerConnection(database, options);
  };
}

/** Each call borrows a session from the pool, so the connection itself holds none. */
class ServerConnection implements Connection {
  readonly dialect: Dialect;

  constructor(
    private readonly database: ServerDatabase,
    private readonly options: ConnectOptions,
  ) {
    this.dialect = database.driver.dialect;
  }

  async *executeRead(
    query: CompiledQuery,
    { maxRows, isGenerated, signal }: ReadOptions = {},
  ): AsyncIterable<RowBatch> {
    validateSqlText(query.sql, this.options.limits, isGenerated);
    const { timeoutMs } = this.options;
    const combinedSignal = signal ? AbortSignal.any([signal, this.options.signal]) : this.options.signal;
    try {
      yield* this.database.pool.stream(combinedSignal, (session) => session.read(query, { maxRows, timeoutMs }));
    } catch (error) {
      throw await addNameHint(error, query.sql, this.dialect, () => this.listTables());
    }
  }

  async listTables(): Promise<TableSchema[]> {
    return (await this.loadCatalog()).tables;
  }

  async listTableNames(): Promise<Pick<TableSchema, "name" | "id">[]> {
    return (await this.listTables()).map(({ name, id }) => ({ name, id }));
  }

  listSchemas(): Promise<string[]> {
    return this.database.pool.run(this.options.signal, (session) => session.listSchemas());
  }

  async sampleRows(
    table: TableSchema,
    columnNames: string[],
    rowCount: number,
    fullScanRowLimit = rowCount,
  ): Promise<RowSample> {
    const { driver, pool } = this.database;
    const { quoteIdentifier } = this.dialect;
    const columns = listDeclaredColumns(table, columnNames);
    const items = columns.map(({ name, type }) =>
      driver.compileSampleColumn(quoteIdentifier(name), type, maxSampleValueLength),
    );
    const relation = quoteTableId(this.dialect, table.id);
    const select = `SELECT ${items.join(", ") || "1"} FROM ${relation}`;
    // One extra row shows whether the table has more.
    let plan = await pool.run(this.options.signal, (session) => session.planSample(table, select, rowCount + 1));
    let rowLimit = rowCount;
    if (plan.estimatedRowCount !== undefined && plan.estimatedRowCount <= fullScanRowLimit) {
      rowLimit = Math.max(rowCount, fullScanRowLimit);
      plan = { ...plan, sql: `${select} LIMIT ${rowLimit + 1}`, isSequential: true };
    }
    const { sql } = plan;
    const { signal, timeoutMs } = this.options;
    const options = {
      timeoutMs,
      isTableSample: !table.isComputed && columns.length * rowLimit <= maxBufferedCellCount,
    };
    const batches = sql ? await Array.fromAsync(pool.stream(signal, (session) => session.read({ sql }, options))) : [];
    const rows = batches.flatMap((batch) => batch.rows);
    if (sql && plan.isSequential && rows.length <= rowLimit) {
      return { columns, rows, rowCount: rows.length, isCountEstimated: false };
    }
    const sample = rows.slice(0, rowCount);
    const estimate = plan.estimatedRowCount;
    const tableRowCount = estimate === undefined ? null : Math.max(Math.round(estimate), rows.length + 1);
    return { columns, rows: sample, rowCount: tableRowCount, isCountEstimated: true };
  }

  async getVersion(): Promise<{ schema: string }> {
    return { schema: await this.database.pool.run(this.options.signal, (session) => session.readSchemaVersion()) };
  }

  async explainQuery(query: CompiledQuery): Promise<QueryPlan> {
    validateSqlText(query.sql, this.options.limits);
    return await this.database.pool.run(this.options.signal, (session) => session.explain(query));
  }

  async traceLineage(query: CompiledQuery): Promise<Lineage> {
    validateSqlText(query.sql, this.options.limits);
    const { database } = this;
    const outputs = await database.pool.run(this.options.signal, (session) => session.describe(query));
    const catalog = await this.loadCatalog();
    return {
      reads: findColumnReads(database.driver.findNameUses(query.sql), catalog),
      outputs: outputs.map(({ name, origin }) => ({
        name,
        origin: origin && {
          table: formatTableName({ schema: origin.table.schema, table: origin.table.name }, catalog.defaultSchema),
          column: origin.column,
        },
      })),
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {}

  private loadCatalog(): Promise<ServerCatalog> {
    const { database } = this;
    return database.pool.run(this.options.signal, async (session) => {
      const version = await session.readSchemaVersion();
      if (database.cachedCatalog?.version !== version) {
        database.cachedCatalog = {
          version,
          catalog: buildCatalog(await session.readCatalog(), database.driver.findNameUses),
        };
      }
      return database.cachedCatalog.catalog;
    });
  }
}
