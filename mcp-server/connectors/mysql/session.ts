import { once } from "node:events";
import type { Duplex } from "node:stream";
import mysql, { type Connection as Client, type FieldPacket } from "mysql2";
import { AskliteError } from "@/core/contract/errors";
import type { ServerAddress } from "@/core/contract/server-address";
import { mysqlDialect } from "@/core/sql/dialects/mysql";
import { getKeyword, isIdentifier, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import type { CompiledQuery, EngineValue, QueryPlan, RowBatch, TableSchema } from "../connection";
import { convertRows } from "../exact-values";
import type { CatalogRows } from "../network/build-catalog";
import { listParameters } from "../network/parameters";
import { connectTimeoutMs, createOutsideSchemaError, createRefusalError } from "../network/server-errors";
import type { OutputColumn, SamplePlan, Session, SessionOptions, SessionReadOptions } from "../network/session";
import { findOutsideNames } from "../network/token-guard";
import { isFlatSelect } from "../network/token-lineage";
import { BatchSizer, connectWithTls } from "../network/transport";
import { translateMysqlConnectError, translateMysqlError } from "./errors";
import { guardTokens, systemSchemas } from "./guard";
import { planSample } from "./plan-sample";
import { type RunSql, readCatalog, readSchemaVersion } from "./read-catalog";
import { getTypeName, getValueConverter } from "./values";

const { formatLiteral } = mysqlDialect;

/** Warnings that mean a value was truncated, or replaced by NULL, because of its size. */
const truncationWarningCodes = [1260, 1301];

function connectClient(address: ServerAddress): Promise<Client> {
  const { host, port, user, password, database } = address;
  return connectWithTls(address, async (tls) => {
    const client = mysql.createConnection({
      ...(host.startsWith("/") ? { socketPath: host } : { host, port }),
      ...{ user, password, database },
      ...{ supportBigNumbers: true, bigNumberStrings: true, dateStrings: true, jsonStrings: true },
      ssl: tls && { ...tls, verifyIdentity: true },
      // Without TLS the server's key cannot be authenticated, so it is accepted only if TLS is off by choice.
      allowPublicKeyRetrieval: address.tls === "off",
      charset: "utf8mb4",
      flags: ["-LOCAL_FILES"],
      connectTimeout: connectTimeoutMs,
      enableKeepAlive: true,
    });
    client.on("error", () => {});
    await once(client, "connect");
    return client;
  });
}

export class MysqlSession implements Session {
  isOpen = true;
  private isDirty = false;
  private failure?: unknown;
  private onFailure?: (error: unknown) => void;
  private isMariaDb = false;
  private readonly sizer: BatchSizer;
  private readonly socket: Duplex;

  private constructor(
    private readonly client: Client,
    private readonly options: SessionOptions,
  ) {
    const fail = (error: unknown): void => {
      this.failure ??= error;
      this.onFailure?.(error);
      this.close();
    };
    this.socket = (client as unknown as { stream: Duplex }).stream;
    this.sizer = new BatchSizer(options.limits);
    this.sizer.watchSocket(this.socket, fail);
    client.on("error", fail);
  }

  static async open(options: SessionOptions): Promise<MysqlSession> {
    const client = await connectClient(options.address).catch((error) => {
      throw translateMysqlConnectError(error, options.address);
    });
    const session = new MysqlSession(client, options);
    const [row] = await session.run<{ version: string }>("SELECT version() AS version");
    session.isMariaDb = row?.version.includes("MariaDB") ?? false;
    return session;
  }

  async *read(query: CompiledQuery, { maxRows = Infinity, timeoutMs }: SessionReadOptions): AsyncIterable<RowBatch> {
    const values = listParameters(query, "?");
    const { tokens, fields: describedFields } = await this.beginGuarded(query.sql, timeoutMs);
    if (maxRows < Infinity) await this.run(`SET sql_select_limit = ${maxRows}`);
    // MySQL loses rows when it turns a subquery over a correlated JSON_TABLE into a semijoin.
    if (tokens.some((token) => getKeyword(token) === "JSON_TABLE"))
      await this.run("SET optimizer_switch = 'semijoin=off'");
    const request = { sql: query.sql, rowsAsArray: true };
    // The text protocol rounds a FLOAT to six digits, so that 12345.67 would read as 12345.7.
    const hasFloat = describedFields.some(({ columnType }) => columnType === mysql.Types.FLOAT);
    const command = values.length > 0 || hasFloat ? this.client.execute(request, values) : this.client.query(request);
    let fields: FieldPacket[] = [];
    let isRunning = true;
    command.on("fields", (received: FieldPacket[]) => {
      fields = received;
    });
    command.on("end", () => {
      isRunning = false;
    });
    const stream = command.stream({ highWaterMark: 16 });
    this.onFailure = (error) => stream.destroy(error as Error);
    try {
      let rows: EngineValue[][] = [];
      let remaining = maxRows;
      for await (const row of stream) {
        // The statement's own LIMIT overrides `sql_select_limit`.
        if (remaining-- === 0) break;
        rows.push(row);
        if (rows.length < this.sizer.rowCount && !this.sizer.isFull) continue;
        this.sizer.finishBatch(rows.length);
        yield toBatch(fields, rows);
        rows = [];
      }
      if (!isRunning && tokens.some((token) => getKeyword(token) === "GROUP_CONCAT")) await this.checkTruncation();
      yield toBatch(fields, rows);
    } catch (error) {
      isRunning = false;
      throw translateMysqlError(this.failure ?? error, this.options);
    } finally {
      // The protocol has no way to skip the rest of a result.
      if (isRunning) await this.cancel().finally(() => this.close());
    }
  }

  async describe(query: CompiledQuery): Promise<OutputColumn[]> {
    const { tokens, fields } = await this.beginGuarded(query.sql);
    const hasOrigins = isFlatSelect(tokens);
    return fields.map(({ name, schema = "", orgTable, orgName }) => ({
      name,
      origin: hasOrigins && orgTable && orgName ? { table: { schema, name: orgTable }, column: orgName } : undefined,
    }));
  }

  async explain(query: CompiledQuery): Promise<QueryPlan> {
    const { tokens } = await this.beginGuarded(query.sql);
    const sql = `EXPLAIN FORMAT=TRADITIONAL ${query.sql}`;
    const steps = await this.run<Record<string, string | null>>(sql, listParameters(query, "?"));
    const plan = steps.map(({ select_type, table, type, key, rows, Extra }) =>
      [select_type, table, type && `access=${type}`, key && `key=${key}`, rows && `rows=${rows}`, Extra]
        .filter(Boolean)
        .join(" "),
    );
    const scans = steps.flatMap(({ type, table }) =>
      type === "ALL" && table && !table.startsWith("<") ? resolveAlias(table, tokens) : [],
    );
    return { plan, full_scans: [...new Set(scans)], indexes: [] };
  }

  async listSchemas(): Promise<string[]> {
    return (await this.listAllSchemas()).filter((name) => !systemSchemas.includes(name));
  }

  readSchemaVersion(): Promise<string> {
    return readSchemaVersion(this.run, this.schemas);
  }

  readCatalog(): Promise<CatalogRows> {
    return readCatalog(this.run, this.schemas);
  }

  async planSample(table: TableSchema, select: string, rowCount: number): Promise<SamplePlan> {
    await this.begin();
    return await planSample(this.run, table, select, rowCount);
  }

  async cancel(): Promise<void> {
    const client = await connectClient(this.options.address);
    await client
      .promise()
      .query(`KILL QUERY ${this.client.threadId}`)
      .finally(() => client.end());
  }

  /** Ends the transaction, and discards variables, locks and prepared statements. */
  async reset(): Promise<void> {
    if (!this.isDirty || !this.isOpen) return;
    this.isDirty = false;
    await this.client.promise().reset();
  }

  close(): void {
    this.isOpen = false;
    this.client.destroy();
    this.socket.destroy();
  }

  private get schemas(): string[] {
    return this.options.address.schemas.filter((name) => !systemSchemas.includes(name.toLowerCase()));
  }

  private async listAllSchemas(): Promise<string[]> {
    const rows = await this.run<{ name: string }>(
      "SELECT schema_name AS name FROM information_schema.schemata ORDER BY 1",
    );
    return rows.map(({ name }) => name);
  }

  /** DDL commits implicitly, so the session is read-only as well as the transaction. */
  private async begin(timeoutMs?: number): Promise<void> {
    this.isDirty = true;
    const serverTimeoutMs = timeoutMs && timeoutMs + 1_000;
    const settings = [
      "NAMES utf8mb4",
      "sql_mode = 'NO_UNSIGNED_SUBTRACTION,NO_ZERO_IN_DATE,NO_ZERO_DATE'",
      "time_zone = '+00:00'",
      "group_concat_max_len = 1073741824",
      // The reader of an export may be slow.
      "net_write_timeout = 3600",
      `lock_wait_timeout = ${Math.ceil(this.options.limits.lockWaitMs / 1_000)}`,
      serverTimeoutMs &&
        (this.isMariaDb
          ? `max_statement_time = ${serverTimeoutMs / 1_000}`
          : `max_execution_time = ${serverTimeoutMs}`),
    ];
    await this.run(`SET ${settings.filter(Boolean).join(", ")}`);
    await this.run("SET SESSION TRANSACTION READ ONLY");
    await this.run("START TRANSACTION READ ONLY");
  }

  /** Checks `sql` by its tokens and then by the server's own parser, and leaves a transaction in which it may run. */
  private async beginGuarded(sql: string, timeoutMs?: number): Promise<{ tokens: SqlToken[]; fields: FieldPacket[] }> {
    const tokens = guardTokens(sql);
    if (this.schemas.length === 0)
      throw createOutsideSchemaError(`The system database ${this.options.address.database}`);
    await this.begin(timeoutMs);
    for (const { schema, name, isCall } of await findOutsideNames(tokens, this.schemas, () => this.listAllSchemas())) {
      const condition = `table_schema = ${formatLiteral(schema)} AND lower(table_name) = lower(${formatLiteral(name)})`;
      const isRefused = isCall
        ? systemSchemas.includes(schema)
        : (await this.run(`SELECT 1 FROM information_schema.tables WHERE ${condition}`)).length > 0;
      if (isRefused) throw createOutsideSchemaError(`${schema}.${name}`);
    }
    await this.checkStoredFunctions(tokens);
    const fields = await new Promise<FieldPacket[]>((resolve, reject) => {
      this.client.prepare(sql, (error, statement) => {
        if (error) reject(translateMysqlError(error, this.options));
        else resolve((statement as unknown as { columns: FieldPacket[] }).columns);
      });
    });
    this.client.unprepare(sql);
    if (fields.length === 0) throw createRefusalError("The statement is refused: it returns no rows.");
    this.sizer.startStatement();
    return { tokens, fields };
  }

  private async checkStoredFunctions(tokens: SqlToken[]): Promise<void> {
    const names = tokens
      .filter((token, index) => isIdentifier(token) && tokens[index + 1]?.text === "(")
      .map(unquoteToken);
    if (names.length === 0) return;
    const [routine] = await this.run<{ name: string }>(`
      SELECT routine_name AS name FROM information_schema.routines
      WHERE routine_schema IN (${this.schemas.map(formatLiteral)}) AND routine_type = 'FUNCTION'
        AND sql_data_access = 'MODIFIES SQL DATA' AND routine_name IN (${[...new Set(names)].map(formatLiteral)})`);
    if (routine) throw createRefusalError(`The function ${routine.name} is refused: it is declared MODIFIES SQL DATA.`);
  }

  private async checkTruncation(): Promise<void> {
    const warnings = await this.run<{ Code: number; Message: string }>("SHOW WARNINGS");
    const warning = warnings.find(({ Code }) => truncationWarningCodes.includes(Number(Code)));
    if (warning)
      throw new AskliteError("too_large", `The result would be wrong: ${warning.Message}.`, "Filter the rows.");
  }

  private readonly run = (async (sql: string, values: unknown[] = []) => {
    try {
      this.sizer.startStatement();
      const client = this.client.promise();
      const [rows] = await (values.length > 0 ? client.execute(sql, values as string[]) : client.query(sql));
      return rows;
    } catch (error) {
      throw translateMysqlError(this.failure ?? error, this.options);
    }
  }) as RunSql;
}

function toBatch(fields: FieldPacket[], rows: EngineValue[][]): RowBatch {
  const columns = fields.map((field) => ({ name: field.name, type: getTypeName(field) }));
  return { columns, rows: convertRows(rows, fields.map(getValueConverter)) };
}

/** A plan names a table by its alias. */
function resolveAlias(alias: string, allTokens: SqlToken[]): string {
  const tokens = allTokens.filter((token) => getKeyword(token) !== "AS");
  const table = tokens.find((token, index) => {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    return (
      /^(?:FROM|JOIN|\.)$/i.test(previous?.text ?? "") &&
      isIdentifier(token) &&
      isIdentifier(next) &&
      unquoteToken(next) === alias &&
      tokens[index + 2]?.text !== "."
    );
  });
  return table ? unquoteToken(table) : alias;
}
