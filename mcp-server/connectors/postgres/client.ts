import { once } from "node:events";
import { connect } from "node:net";
import pg from "pg";
import Cursor from "pg-cursor";
import type { AskliteError } from "@/core/contract/errors";
import type { CompiledQuery, EngineValue, RowBatch } from "../connection";
import { convertRows } from "../exact-values";
import { listParameters } from "../network/parameters";
import { connectTimeoutMs } from "../network/server-errors";
import type { SessionOptions } from "../network/session";
import { BatchSizer, connectWithTls } from "../network/transport";
import { typesSql } from "./catalog-queries";
import { translatePostgresConnectError, translatePostgresError } from "./errors";
import { getValueConverter, type PostgresType } from "./values";

const cancelRequestCode = 80_877_102;
const rawText = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

async function connectClient({ address }: SessionOptions): Promise<pg.Client> {
  const { host, port, user, password = "", database } = address;
  return await connectWithTls(address, async (tls) => {
    // A function, so that the driver does not fall back to PGPASSWORD or ~/.pgpass.
    const credentials = { user, password: () => password };
    const options = { application_name: "asklite", keepAlive: true, connectionTimeoutMillis: connectTimeoutMs };
    const client = new pg.Client({ host, port, database, ssl: tls ?? false, ...credentials, ...options });
    client.on("error", () => {});
    try {
      await client.connect();
      return client;
    } catch (error) {
      client.connection.stream.destroy();
      throw error;
    }
  });
}

/** One protocol connection. It runs SQL as given, decodes values exactly, and bounds the bytes that it buffers. */
export class PostgresClient {
  isOpen = true;
  private overflowError?: AskliteError;
  private readonly sizer: BatchSizer;
  private types = new Map<number, PostgresType>();

  private constructor(
    private readonly client: pg.Client,
    private readonly options: SessionOptions,
  ) {
    this.sizer = new BatchSizer(options.limits);
    this.sizer.watchSocket(client.connection.stream, (error) => {
      this.overflowError = error;
      this.close();
    });
    for (const event of ["error", "end"] as const) client.on(event, () => this.close());
  }

  static async open(options: SessionOptions): Promise<PostgresClient> {
    const driverClient = await connectClient(options).catch((error) => {
      throw translatePostgresConnectError(error, options.address);
    });
    const client = new PostgresClient(driverClient, options);
    const types = await client.query<PostgresType & { id: number }>(typesSql).catch((error) => {
      client.close();
      throw error;
    });
    client.types = new Map(types.map(({ id, ...type }) => [id, type]));
    return client;
  }

  /** Runs the connector's own SQL, and returns the rows of its last statement. */
  async query<Row extends pg.QueryResultRow>(
    sql: string | (pg.QueryConfig & { queryMode: "extended" }),
  ): Promise<Row[]> {
    return (await this.runStatements<Row>(sql)).at(-1)?.rows ?? [];
  }

  /** Runs the connector's own statements in one round trip, and decodes the rows of the first that is a query. */
  async readBatch(text: string): Promise<RowBatch> {
    const results = await this.runStatements<EngineValue[]>({
      text,
      rowMode: "array",
      types: rawText,
    } as pg.QueryConfig);
    const result = results.find(({ command }) => command === "SELECT");
    return this.decodeBatch(result?.fields ?? [], result?.rows ?? []);
  }

  /** Throws the driver's own errors, which `translateError` converts. */
  async *readCursor(query: CompiledQuery, maxRows: number): AsyncIterable<RowBatch> {
    const values = listParameters(query, "$1, $2");
    this.sizer.startStatement();
    const cursor = this.client.query(new Cursor(query.sql, values, { rowMode: "array", types: rawText }));
    let fields: pg.FieldDef[] = [];
    const readBatch = (rowCount: number): Promise<EngineValue[][]> =>
      new Promise((resolve, reject) => {
        cursor.read(rowCount, (error, rows, result) => {
          fields = result?.fields ?? fields;
          if (error) reject(error);
          else resolve(rows);
        });
      });
    try {
      for (let remaining = maxRows, isLast = false; !isLast;) {
        const requested = Math.max(1, Math.min(remaining, this.sizer.rowCount));
        const rows: EngineValue[][] = (await readBatch(requested)).slice(0, remaining);
        this.sizer.finishBatch(rows.length);
        remaining -= rows.length;
        isLast = rows.length < requested || remaining === 0;
        yield await this.decodeBatch(fields, rows);
      }
    } finally {
      // A failed cursor has already ended its statement.
      if ((cursor as unknown as { state: string }).state !== "error" && this.isOpen) cursor.close(() => {});
    }
  }

  /** Parses and describes a statement without running it, for which the driver has no method. */
  describeStatement(text: string): Promise<pg.FieldDef[]> {
    return new Promise((resolve, reject) => {
      let fields: pg.FieldDef[] = [];
      const request = {
        submit(connection: pg.Connection): void {
          connection.parse({ name: "", text, types: [] }, true);
          connection.describe({ type: "S" }, true);
          connection.sync();
        },
        handleRowDescription(message: { fields: pg.FieldDef[] }): void {
          fields = message.fields;
        },
        handleError: (error: unknown) => reject(this.translateError(error)),
        handleReadyForQuery: () => resolve(fields),
      };
      this.client.query(request);
    });
  }

  async cancel(): Promise<void> {
    const { host, port } = this.options.address;
    const { processID, secretKey } = this.client as unknown as { processID: number; secretKey: number };
    const request = Buffer.from(Int32Array.of(16, cancelRequestCode, processID, secretKey).buffer).swap32();
    const socket = connect(host.startsWith("/") ? { path: `${host}/.s.PGSQL.${port}` } : { host, port });
    socket.setTimeout(connectTimeoutMs, () => socket.destroy());
    await once(socket.end(request).resume(), "close");
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.client.end().catch(() => {});
  }

  translateError(error: unknown): AskliteError {
    return this.overflowError ?? translatePostgresError(error, this.options);
  }

  private async runStatements<Row extends pg.QueryResultRow>(
    sql: string | pg.QueryConfig,
  ): Promise<pg.QueryResult<Row>[]> {
    try {
      this.sizer.startStatement();
      return [await this.client.query<Row>(sql)].flat();
    } catch (error) {
      throw this.translateError(error);
    }
  }

  private async decodeBatch(fields: pg.FieldDef[], rows: EngineValue[][]): Promise<RowBatch> {
    if (fields.some(({ dataTypeID }) => !this.types.has(dataTypeID))) {
      // The type is newer than this connection, which may be busy with a cursor.
      const client = await PostgresClient.open(this.options);
      this.types = client.types;
      client.close();
    }
    const converters = fields.map(({ dataTypeID }) => getValueConverter(dataTypeID, this.types.get(dataTypeID)));
    const columns = fields.map(({ name, dataTypeID }) => ({ name, type: this.types.get(dataTypeID)?.name ?? "" }));
    return { columns, rows: convertRows(rows, converters) };
  }
}
