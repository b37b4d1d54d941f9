import type { DuckDBDataChunk } from "@duckdb/node-api";
import { createCancelledError } from "@/core/contract/errors";
import type { Lineage } from "@/core/contract/lineage";
import { duckdbDialect } from "@/core/sql/dialects/duckdb";
import type {
  CompiledQuery,
  Connection,
  ConnectOptions,
  DatabaseVersion,
  DuckdbLocation,
  EngineValue,
  QueryPlan,
  ReadOptions,
  RowBatch,
  RowSample,
  TableSchema,
} from "../connection";
import { getStatSignature } from "../file-signature";
import { validateSqlText } from "../statement-errors";
import { translateDuckdbError } from "./errors";
import { parseExplainOutput } from "./explain";
import { guardRead, parseSelect, type SyntaxNode } from "./guard";
import { summarizePlan, unknownColumn } from "./logical-plan";
import { bindParameters, replaceParameters } from "./parameters";
import { sampleRows } from "./sample-rows";
import type { Session } from "./session";
import { acquireSession } from "./session-cache";
import { readTableNames, readTableSchemas } from "./table-schemas";
import { toEngineValue } from "./values";

/** The total length of text and BLOB values at which a batch ends. */
const maxBatchLength = 4 * 1024 * 1024;

/** For runners only: a statement in progress is cancelled by killing the process. */
export async function connect(location: DuckdbLocation, options: ConnectOptions): Promise<Connection> {
  return new DuckdbConnection(await acquireSession(location, options), options);
}

/** Serves the tables and views of the session's current database, and closes the session when it is disposed of. */
export class DuckdbConnection implements Connection {
  readonly dialect = duckdbDialect;
  private tableNames?: ReturnType<typeof readTableNames>;
  /** A second statement on a DuckDB connection would end the first one's result. */
  private lockReleased: Promise<void> = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly options: Pick<ConnectOptions, "limits">,
  ) {}

  async *executeRead(
    query: CompiledQuery,
    { maxRows = Infinity, isGenerated, signal }: ReadOptions = {},
  ): AsyncGenerator<RowBatch> {
    using _lock = await this.acquireLock();
    try {
      await this.guardStatement(query.sql, isGenerated);
      using statement = await this.session.connection.prepare(query.sql);
      bindParameters(statement, query.params);
      using result = await statement.stream();
      const types = result.columnTypes();
      const columns = types.map((type, index) => ({
        name: result.columnName(index),
        type: type.alias ?? String(type),
      }));
      let remainingRows = maxRows;
      for await (const chunk of result) {
        if (signal?.aborted) throw createCancelledError();
        const rowCount = Math.min(chunk.rowCount, remainingRows);
        for (const rows of convertChunk(chunk, rowCount)) yield { columns, rows };
        remainingRows -= rowCount;
        if (remainingRows === 0) return;
      }
      if (remainingRows === maxRows) yield { columns, rows: [] };
    } catch (error) {
      throw this.translateError(error);
    }
  }

  listTables(): Promise<TableSchema[]> {
    return this.runExclusively(() => readTableSchemas(this.session, (error) => this.translateError(error)));
  }

  listTableNames(): Promise<Pick<TableSchema, "name" | "id">[]> {
    return this.runExclusively(() => this.loadTableNames());
  }

  sampleRows(table: TableSchema, columns: string[], rowCount: number, fullScanRowLimit?: number): Promise<RowSample> {
    return this.runExclusively(() => sampleRows(this.session, table, columns, rowCount, fullScanRowLimit));
  }

  async getVersion(): Promise<DatabaseVersion> {
    const signature = this.session.paths.map(getStatSignature).join();
    return { schema: signature, data: signature };
  }

  explainQuery({ sql, params }: CompiledQuery): Promise<QueryPlan> {
    return this.runExclusively(async () => {
      await this.guardStatement(sql);
      using statement = await this.session.connection.prepare(`EXPLAIN (FORMAT json) ${sql}`);
      bindParameters(statement, params);
      return parseExplainOutput(this.session, String((await statement.runAndReadAll()).value(1, 0)));
    });
  }

  traceLineage({ sql }: CompiledQuery): Promise<Lineage> {
    return this.runExclusively(async () => {
      const boundSql = replaceParameters(sql, await this.guardStatement(sql));
      using statement = await this.session.connection.prepare(boundSql);
      const names = Array.from({ length: statement.columnCount }, (_, index) => statement.columnName(index));
      const { reads = [unknownColumn], origins = [] } = (await summarizePlan(this.session, boundSql)) ?? {};
      return { reads, outputs: names.map((name, index) => ({ name, origin: origins[index] })) };
    });
  }

  isRepeatable({ sql }: CompiledQuery): Promise<boolean> {
    return this.runExclusively(async () => {
      const nodes = await this.guardStatement(sql);
      // A parameter that is replaced by NULL would remove the function calls around it from the plan.
      if (nodes.some((node) => node.class === "PARAMETER")) return false;
      return (await summarizePlan(this.session, sql))?.isRepeatable ?? false;
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.session[Symbol.dispose]();
  }

  private async guardStatement(sql: string, isGenerated = false): Promise<SyntaxNode[]> {
    validateSqlText(sql, this.options.limits, isGenerated);
    const nodes = await parseSelect(this.session.connection, sql);
    guardRead(nodes, await this.loadTableNames());
    return nodes;
  }

  private loadTableNames(): ReturnType<typeof readTableNames> {
    this.tableNames ??= readTableNames(this.session);
    return this.tableNames;
  }

  private async acquireLock(): Promise<Disposable> {
    const previousRelease = this.lockReleased;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.lockReleased = promise;
    await previousRelease;
    return { [Symbol.dispose]: resolve };
  }

  private async runExclusively<Result>(read: () => Promise<Result>): Promise<Result> {
    using _lock = await this.acquireLock();
    try {
      return await read();
    } catch (error) {
      throw this.translateError(error);
    }
  }

  private translateError(error: unknown): unknown {
    return translateDuckdbError(error, this.options.limits, this.session.paths);
  }
}

/** Converts the first `rowCount` rows in batches, so that a reader that stops early does not copy every long value. */
function* convertChunk(chunk: DuckDBDataChunk, rowCount: number): Generator<EngineValue[][]> {
  let rows: EngineValue[][] = [];
  let batchLength = 0;
  for (let rowIndex = 0; rowIndex < rowCount; rowIndex++) {
    const row = chunk.convertRowValues<EngineValue>(rowIndex, toEngineValue);
    rows.push(row);
    for (const value of row) if (typeof value === "string" || value instanceof Uint8Array) batchLength += value.length;
    if (batchLength < maxBatchLength) continue;
    yield rows;
    [rows, batchLength] = [[], 0];
  }
  if (rows.length > 0) yield rows;
}
