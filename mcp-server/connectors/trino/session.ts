import { hash } from "node:crypto";
import { quoteTableId } from "@/core/sql/dialect";
import { tokenizeStandardSql } from "@/core/sql/dialects/tokenizers";
import { trinoDialect } from "@/core/sql/dialects/trino";
import { getKeyword, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import type { CompiledQuery, QueryPlan, RowBatch, TableSchema } from "../connection";
import { convertRows } from "../exact-values";
import type { CatalogRows } from "../network/build-catalog";
import { listParameters } from "../network/parameters";
import { createOutsideSchemaError, createRefusalError, createUnknownDatabaseError } from "../network/server-errors";
import type { OutputColumn, SamplePlan, Session, SessionOptions, SessionReadOptions } from "../network/session";
import { findOutsideNames, listQualifiedNames, requireSingleQuery } from "../network/token-guard";
import { isFlatSelect, listPlainColumns } from "../network/token-lineage";
import { type ResultPage, TrinoClient } from "./client";
import { getValueConverter } from "./values";

const { formatLiteral, quoteIdentifier } = trinoDialect;

/** A view with one of these may read all of its tables before it returns a row. */
const blockingClauses =
  /\b(?:GROUP\s+BY|ORDER\s+BY|JOIN|DISTINCT|OVER|UNION|INTERSECT|EXCEPT|WHERE|(?:count|sum|avg|min|max)\s*\()/i;

export class TrinoSession implements Session {
  isOpen = true;
  private readonly client: TrinoClient;
  private readonly schemas: string[];

  private constructor(private readonly options: SessionOptions) {
    this.client = new TrinoClient(options);
    this.schemas = options.address.schemas.map((name) => name.toLowerCase());
  }

  static async open(options: SessionOptions): Promise<TrinoSession> {
    const session = new TrinoSession(options);
    const [defaultSchema = ""] = session.schemas;
    try {
      if ((await session.listSchemas()).includes(defaultSchema)) return session;
      throw createUnknownDatabaseError(options.address, "schema", defaultSchema);
    } catch (error) {
      session.close();
      throw error;
    }
  }

  async *read(query: CompiledQuery, { maxRows = Infinity, timeoutMs }: SessionReadOptions): AsyncIterable<RowBatch> {
    const { sql } = await this.guardStatement(query.sql);
    await this.run("START TRANSACTION READ ONLY");
    const headers = timeoutMs ? { "X-Trino-Session": `query_max_run_time=${timeoutMs + 1_000}ms` } : undefined;
    let remaining = maxRows;
    let columns: ResultPage["columns"] = [];
    for await (const page of this.client.execute(bindParameters(sql, query), headers)) {
      columns = page.columns ?? columns;
      const rows = (page.data ?? []).slice(0, remaining);
      remaining -= rows.length;
      const isLast = !page.nextUri || (remaining === 0 && columns.length > 0);
      if (rows.length > 0 || isLast) yield toBatch(columns, rows);
      if (isLast) return;
    }
  }

  async describe(query: CompiledQuery): Promise<OutputColumn[]> {
    const { sql, tokens } = await this.guardStatement(query.sql);
    const headers = { "X-Trino-Prepared-Statement": `described=${encodeURIComponent(sql)}` };
    const rows = await this.run<[string, string, string, string, string, number, boolean]>(
      "DESCRIBE OUTPUT described",
      headers,
    );
    const hasOrigins = isFlatSelect(tokens);
    // The server names the table of an aliased column, but not the column.
    const plainColumns = listPlainColumns(tokens);
    return rows.map(([name, , schema, table, , , isAliased], index) => {
      const column = isAliased ? plainColumns.length === rows.length && plainColumns[index] : name.toLowerCase();
      return { name, origin: hasOrigins && table && column ? { table: { schema, name: table }, column } : undefined };
    });
  }

  async explain(query: CompiledQuery): Promise<QueryPlan> {
    const { sql } = await this.guardStatement(query.sql);
    const [[text] = [""]] = await this.run<[string]>(bindParameters(`EXPLAIN ${sql}`, query));
    const lines = text.split("\n");
    const plan = lines.filter((line) => /^Fragment|^[\s│├└─]*\w+\[/.test(line));
    // A plan names a table by a handle, which only some connectors print readably.
    const [[json] = ["{}"]] = await this.run<[string]>(bindParameters(`EXPLAIN (TYPE IO, FORMAT JSON) ${sql}`, query));
    const inputs: { table: { schemaTable: { table: string } } }[] = JSON.parse(json).inputTableColumnInfos ?? [];
    return { plan, full_scans: [...new Set(inputs.map(({ table }) => table.schemaTable.table))], indexes: [] };
  }

  async listSchemas(): Promise<string[]> {
    return (await this.run<[string]>("SHOW SCHEMAS")).flat().filter((name) => name !== "information_schema");
  }

  async readSchemaVersion(): Promise<string> {
    return hash("sha256", JSON.stringify(await this.readColumns()));
  }

  async readCatalog(): Promise<CatalogRows> {
    const columnRows = await this.readColumns();
    const views = await this.readInformationSchema<[string, string, string]>("views", "view_definition");
    const tables = await this.readInformationSchema<[string, string, string]>("tables", "table_type");
    return {
      defaultSchema: this.schemas[0] ?? "",
      tables: tables.map(([schema, table, type]) => {
        const definition = views.find((view) => view[0] === schema && view[1] === table)?.[2];
        return { schema, table, isView: type === "VIEW", isComputed: type === "VIEW", definition };
      }),
      columns: columnRows.map(([schema, table, , name, type, nullable, comment]) => ({
        schema,
        table,
        name,
        type,
        comment,
        notNull: nullable === "NO",
      })),
      indexes: [],
      foreignKeys: [],
      routines: [],
      unlistedNames: [],
    };
  }

  /** TABLESAMPLE either scans the table or returns whole splits, so the sample is the first rows to arrive. */
  async planSample({ id, isComputed }: TableSchema, select: string, rowCount: number): Promise<SamplePlan> {
    const relation = quoteTableId(trinoDialect, id);
    const sql = `${select} LIMIT ${rowCount}`;
    if (isComputed) {
      const [[definition] = [""]] = await this.run<[string]>(`SHOW CREATE VIEW ${relation}`);
      return { sql: blockingClauses.test(definition) ? undefined : sql, isSequential: true };
    }
    const statistics = await this.run<unknown[]>(`SHOW STATS FOR ${relation}`);
    const tableRowCount = statistics.find(([column]) => column === null)?.[4];
    return {
      sql,
      estimatedRowCount: typeof tableRowCount === "number" ? tableRowCount : undefined,
      isSequential: true,
    };
  }

  cancel(): Promise<void> {
    return this.client.cancel();
  }

  async reset(): Promise<void> {
    // The server has already ended the transaction of a failed statement.
    if (this.client.transactionId) await this.run("ROLLBACK").catch(() => {});
    this.client.transactionId = undefined;
  }

  close(): void {
    this.isOpen = false;
    this.client.close();
  }

  private readColumns(): Promise<[string, string, number, string, string, string, string][]> {
    return this.readInformationSchema("columns", "ordinal_position, column_name, data_type, is_nullable, comment");
  }

  private readInformationSchema<Row>(view: string, items: string): Promise<Row[]> {
    const condition = `table_schema IN (${this.schemas.map(formatLiteral)})`;
    return this.run(
      `SELECT table_schema, table_name, ${items} FROM information_schema.${view} WHERE ${condition} ORDER BY 1, 2, 3`,
    );
  }

  /** In Trino's grammar, a statement that starts as a query contains no other statement. */
  private async guardStatement(text: string): Promise<{ sql: string; tokens: SqlToken[] }> {
    const tokens = requireSingleQuery(tokenizeStandardSql(text));
    for (const [index, token] of tokens.entries()) {
      const [next, name] = [tokens[index + 1], tokens[index + 2]];
      if (getKeyword(token) !== "TABLE" || next?.text !== "(" || !name) continue;
      if (unquoteToken(name).toLowerCase() === "sequence" && tokens[index + 3]?.text === "(") continue;
      throw createRefusalError("Table functions are refused: they can pass SQL through to another database.");
    }
    await this.checkRelations(tokens);
    // The server rejects a final semicolon.
    return { sql: text.slice(0, tokens.at(-1)?.end), tokens };
  }

  private async checkRelations(tokens: SqlToken[]): Promise<void> {
    const catalog = this.options.address.database.toLowerCase();
    const longNames = listQualifiedNames(tokens).filter(({ parts }) => parts.length > 2);
    const catalogs = longNames.length > 0 ? (await this.run<[string]>("SHOW CATALOGS")).flat() : [];
    for (const { parts } of longNames) {
      const [first = "", second = ""] = parts.map((part) => part.toLowerCase());
      const isChosen = first === catalog && this.schemas.includes(second);
      if (!isChosen && catalogs.includes(first)) throw createOutsideSchemaError(parts.join("."));
    }
    const listAllSchemas = async (): Promise<string[]> => [...(await this.listSchemas()), "information_schema"];
    for (const { schema, name } of await findOutsideNames(tokens, this.schemas, listAllSchemas)) {
      const tables = await this.run<[string]>(`SHOW TABLES FROM ${quoteIdentifier(schema)}`);
      // `table$partitions` and the like are not listed.
      if (tables.flat().includes(name.toLowerCase().replace(/\$.*/, "")))
        throw createOutsideSchemaError(`${schema}.${name}`);
    }
  }

  private async run<Row>(sql: string, headers?: Record<string, string>): Promise<Row[]> {
    return (await Array.fromAsync(this.client.execute(sql, headers))).flatMap(({ data = [] }) => data as Row[]);
  }
}

/** The protocol's only way to pass values. The statement's own text is unchanged. */
function bindParameters(sql: string, query: CompiledQuery): string {
  const values = listParameters(query, "?");
  return values.length === 0 ? sql : `EXECUTE IMMEDIATE ${formatLiteral(sql)} USING ${values.map(formatLiteral)}`;
}

function toBatch(columns: NonNullable<ResultPage["columns"]>, rows: unknown[][]): RowBatch {
  const converters = columns.map(({ typeSignature }) => getValueConverter(typeSignature));
  return { columns: columns.map(({ name, type }) => ({ name, type })), rows: convertRows(rows, converters) };
}
