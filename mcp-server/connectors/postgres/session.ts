import { type DatabaseError, escapeIdentifier, escapeLiteral, type QueryResultRow } from "pg";
import type { CompiledQuery, QueryPlan, RowBatch, TableSchema } from "../connection";
import type { CatalogRows } from "../network/build-catalog";
import { listParameters } from "../network/parameters";
import { createUnknownDatabaseError } from "../network/server-errors";
import type { OutputColumn, SamplePlan, Session, SessionOptions, SessionReadOptions } from "../network/session";
import { buildCatalogSql, buildSchemaVersionSql, buildTableSizeSql, userSchemasSql } from "./catalog-queries";
import { PostgresClient } from "./client";
import {
  buildResolutionSql,
  buildRoleDependenceSql,
  checkResolvedNames,
  type ResolvedName,
  reducedRole,
} from "./guard";
import { parseStatement } from "./parse-statement";
import { type PlanNode, toQueryPlan } from "./plans";

/** They are set in each transaction, since a pooler such as PgBouncer keeps no session state. */
const transactionSettings = {
  standard_conforming_strings: "on",
  timezone: "UTC",
  datestyle: "ISO",
  intervalstyle: "iso_8601",
  extra_float_digits: "3",
  bytea_output: "hex",
};

/** In planner cost units: about that of reading 100,000 rows. */
const maxViewSampleCost = 5_000;

interface ServerProperties {
  hasReducedRole: boolean;
  searchPath: string[];
}

/** Runs each statement in a guarded, read-only transaction. */
export class PostgresSession implements Session {
  private isInTransaction = false;
  private properties: ServerProperties = { hasReducedRole: false, searchPath: [] };
  private schemas: string[] = [];

  private constructor(
    private readonly client: PostgresClient,
    private readonly options: SessionOptions,
  ) {}

  get isOpen(): boolean {
    return this.client.isOpen;
  }

  static async open(options: SessionOptions): Promise<PostgresSession> {
    const client = await PostgresClient.open(options);
    const session = new PostgresSession(client, options);
    try {
      await session.initialize();
      return session;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  async *read(
    query: CompiledQuery,
    { maxRows = Infinity, timeoutMs, isTableSample }: SessionReadOptions,
  ): AsyncIterable<RowBatch> {
    if (isTableSample) {
      const batch = await this.client.readBatch(`${this.buildBeginSql(timeoutMs)}; ${query.sql}; ROLLBACK`);
      this.isInTransaction = false;
      return yield batch;
    }
    await this.reduceRole(await this.beginGuarded(query.sql, timeoutMs));
    let hasYielded = false;
    try {
      for await (const batch of this.client.readCursor(query, maxRows)) {
        hasYielded = true;
        yield batch;
      }
    } catch (error) {
      if (hasYielded || (error as DatabaseError).routine !== "check_enable_rls")
        throw this.client.translateError(error);
      // Row-level security applies to the reduced role, and not to the role of the URL.
      await this.beginGuarded(query.sql, timeoutMs);
      try {
        yield* this.client.readCursor(query, maxRows);
      } catch (retryError) {
        throw this.client.translateError(retryError);
      }
    }
  }

  async describe(query: CompiledQuery): Promise<OutputColumn[]> {
    await this.beginGuarded(query.sql);
    const fields = await this.client.describeStatement(query.sql);
    const keys = fields.map(({ tableID, columnID }) => `(${tableID}, ${columnID})`);
    const origins = await this.client.query<{ key: string; schema: string; name: string; column: string }>(`
      SELECT attrelid || ':' || attnum AS key, nspname AS schema, relname AS name, attname AS "column"
      FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
      WHERE attnum > 0 AND (attrelid, attnum) IN (${keys.join(", ") || "(0, 0)"})`);
    return fields.map(({ name, tableID, columnID }) => {
      const origin = origins.find(({ key }) => key === `${tableID}:${columnID}`);
      return { name, origin: origin && { table: origin, column: origin.column } };
    });
  }

  async explain(query: CompiledQuery): Promise<QueryPlan> {
    return toQueryPlan(await this.readPlan(query));
  }

  async listSchemas(): Promise<string[]> {
    return (await this.client.query<{ nspname: string }>(`${userSchemasSql} ORDER BY 1`)).map(({ nspname }) => nspname);
  }

  async readSchemaVersion(): Promise<string> {
    await this.refreshSchemas();
    const [row] = await this.client.query<{ version: string }>(buildSchemaVersionSql(this.schemas));
    return `${this.schemas}/${row?.version}`;
  }

  async readCatalog(): Promise<CatalogRows> {
    const lists: Record<string, QueryResultRow[]> = {};
    await this.client.query(this.buildBeginSql());
    for (const [name, sql] of Object.entries(buildCatalogSql(this.schemas))) lists[name] = await this.client.query(sql);
    for (const column of lists.columns ?? []) column.allowed ??= undefined;
    const unlistedNames = lists.unlisted?.map(({ name }) => name);
    return { ...lists, defaultSchema: this.schemas[0] ?? "public", unlistedNames } as CatalogRows;
  }

  async planSample({ id, isComputed }: TableSchema, select: string, rowCount: number): Promise<SamplePlan> {
    const firstRowsSql = `${select} LIMIT ${rowCount}`;
    if (isComputed) {
      const cost = (await this.readPlan({ sql: firstRowsSql }))["Total Cost"];
      return { sql: cost <= maxViewSampleCost ? firstRowsSql : undefined, isSequential: true };
    }
    const relation = [id.schema ?? this.schemas[0] ?? "", id.name].map(escapeIdentifier).join(".");
    const [size] = await this.client.query<{ pageCount: number; rowsPerPage: number | null }>(
      buildTableSizeSql(relation),
    );
    const pageCount = size?.pageCount ?? 0;
    // For a table without statistics, the planner derives a row count from the columns' widths.
    let estimatedRowCount = pageCount * (size?.rowsPerPage ?? 0);
    if (pageCount > 0 && !size?.rowsPerPage) estimatedRowCount = (await this.readPlan({ sql: select }))["Plan Rows"];
    if (estimatedRowCount <= rowCount || pageCount < 8)
      return { sql: firstRowsSql, estimatedRowCount, isSequential: true };
    // Whole pages are read at random, and the rows of one page are alike, so a part of each page's rows is kept.
    const pageShare = Math.min(1, Math.max((4 * rowCount) / estimatedRowCount, 32 / pageCount));
    const sample = `${select} TABLESAMPLE SYSTEM (${pageShare * 100}) REPEATABLE (1)`;
    return { sql: `${sample} ORDER BY md5(ctid::text) LIMIT ${rowCount}`, estimatedRowCount, isSequential: false };
  }

  cancel(): Promise<void> {
    return this.client.cancel();
  }

  /** A rollback also undoes `set_config`. Advisory locks outlive it. */
  async reset(): Promise<void> {
    if (!this.isInTransaction) return;
    this.isInTransaction = false;
    await this.client.query("ROLLBACK; SELECT pg_catalog.pg_advisory_unlock_all()");
  }

  close(): void {
    this.client.close();
  }

  private async initialize(): Promise<void> {
    const [properties] = await this.client.query<ServerProperties>(`
      SELECT current_schemas(false)::text[] AS "searchPath",
        current_setting('is_superuser')::boolean AND to_regrole('${reducedRole}') IS NOT NULL AS "hasReducedRole"`);
    this.properties = properties ?? this.properties;
    // Ends a query whose process has been killed. Servers before 14, and those on Windows, reject the setting.
    await this.client.query("SET client_connection_check_interval = 1000").catch(() => {});
    await this.refreshSchemas();
  }

  /** The first schema of the role's own search path is the default, if it is chosen. */
  private async refreshSchemas(): Promise<void> {
    const { address } = this.options;
    const existing = await this.listSchemas();
    const missing = address.schemas.find((schema) => !existing.includes(schema));
    if (missing && !address.schemas.some((schema) => existing.includes(schema))) {
      throw createUnknownDatabaseError(address, "schema", missing);
    }
    const chosen = address.schemas.length > 0 ? address.schemas.filter((name) => existing.includes(name)) : existing;
    this.schemas = [...new Set([...this.properties.searchPath.filter((name) => chosen.includes(name)), ...chosen])];
  }

  private buildBeginSql(timeoutMs?: number): string {
    const settings = {
      ...transactionSettings,
      lock_timeout: this.options.limits.lockWaitMs,
      // Later than the client's own cancel request, whose error names the limit.
      ...(timeoutMs && { statement_timeout: timeoutMs + 1_000 }),
    };
    // The role's own path stays, for the functions and types of extensions.
    const searchPath = new Set([this.schemas[0] ?? "", ...this.properties.searchPath]);
    const statements = [
      this.isInTransaction ? "ROLLBACK; BEGIN READ ONLY" : "BEGIN READ ONLY",
      ...Object.entries(settings).map(([name, value]) => `SET LOCAL ${name} = '${value}'`),
      `SET LOCAL search_path = ${[...searchPath].map(escapeLiteral).join(", ")}`,
    ];
    this.isInTransaction = true;
    return statements.join("; ");
  }

  /** Checks `sql`, and leaves the session in a read-only transaction in which it may run. */
  private async beginGuarded(sql: string, timeoutMs?: number): Promise<ResolvedName[]> {
    const statement = parseStatement(sql);
    const resolutionSql = buildResolutionSql(statement);
    const names = await this.client.query<ResolvedName>(`${this.buildBeginSql(timeoutMs)}; ${resolutionSql}`);
    if (names.some(({ kind, schema }) => kind === "relation" && !this.schemas.includes(schema)))
      await this.refreshSchemas();
    checkResolvedNames(statement, names, this.schemas);
    return names;
  }

  /** Reduces a superuser's privileges for the transaction, unless that could change the statement's rows. */
  private async reduceRole(names: ResolvedName[]): Promise<void> {
    if (!this.properties.hasReducedRole) return;
    const objectIds = names.flatMap(({ definitionId }) => definitionId ?? []);
    if (objectIds.length > 0 && (await this.client.query(buildRoleDependenceSql(objectIds))).length > 0) return;
    // With `row_security` off, a policy that would filter rows raises an error instead.
    await this.client.query(`SET LOCAL ROLE ${reducedRole}; SET LOCAL row_security = off`);
  }

  private async readPlan(query: CompiledQuery): Promise<PlanNode> {
    await this.beginGuarded(query.sql);
    const config = { text: `EXPLAIN (FORMAT JSON) ${query.sql}`, values: listParameters(query, "$1, $2") };
    const [row] = await this.client.query<{ "QUERY PLAN": [{ Plan: PlanNode }] }>({ ...config, queryMode: "extended" });
    return row?.["QUERY PLAN"][0].Plan as PlanNode;
  }
}
