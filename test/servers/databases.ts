import { randomBytes } from "node:crypto";
import mysql from "mysql2/promise";
import pg from "pg";
import type { ServerName } from "./programs";

/** Covers the start of a JVM on a busy machine. */
export const serverStartTimeoutMs = 240_000;

/** The superuser's URL of the server that all test files of this run share. */
export async function getServerUrl(server: ServerName) {
  const response = await fetch(`${process.env.TEST_SERVERS_LAUNCHER}/${server}`);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

async function executeOnTrino(url: string, sql: string) {
  const { host, pathname } = new URL(url);
  const [, catalog = "memory", schema = "default"] = pathname.split("/");
  const headers = { "X-Trino-User": "admin", "X-Trino-Catalog": catalog, "X-Trino-Schema": schema };
  const rows = [];
  let response = await fetch(`http://${host}/v1/statement`, { method: "POST", headers, body: sql });
  for (;;) {
    const { error, data = [], nextUri } = await response.json();
    if (error) throw new Error(`${error.message} in: ${sql.slice(0, 200)}`);
    rows.push(...data);
    if (!nextUri) return rows;
    response = await fetch(nextUri, { headers });
  }
}

async function openClient(url: string): Promise<{ execute(sql: string): Promise<unknown[][]>; end(): unknown }> {
  if (url.startsWith("trino:")) return { execute: (sql) => executeOnTrino(url, sql), end: () => {} };
  if (url.startsWith("mysql:")) {
    const client = await mysql.createConnection({
      uri: url,
      multipleStatements: true,
      rowsAsArray: true,
      allowPublicKeyRetrieval: true,
    });
    await client.query("SET sql_mode = '', time_zone = '+00:00'");
    return { execute: async (sql) => (await client.query(sql))[0] as unknown[][], end: () => client.end() };
  }
  const client = await new pg.Client({ connectionString: url, options: "-c timezone=UTC" }).connect();
  return { execute: async (text) => (await client.query({ text, rowMode: "array" })).rows, end: () => client.end() };
}

/** Runs statements with full privileges, bypassing the connectors, and returns the rows of the last. */
export async function executeAsSuperuser(url: string, ...statements: string[]) {
  const client = await openClient(url);
  try {
    return (await Array.fromAsync(statements, client.execute)).at(-1) ?? [];
  } finally {
    await client.end();
  }
}

/** Creates an empty database (on Trino, a schema) on the server at `serverUrl`, and returns its URL. */
export async function createDatabase(serverUrl: string, name = `db_${randomBytes(6).toString("hex")}`) {
  if (serverUrl.startsWith("trino:")) {
    await executeAsSuperuser(serverUrl, `CREATE SCHEMA memory.${name}`);
    return `${serverUrl}/memory/${name}`;
  }
  // A binary collation compares text as SQLite does.
  const options = serverUrl.startsWith("mysql:") ? "CHARACTER SET utf8mb4 COLLATE utf8mb4_bin" : "";
  await executeAsSuperuser(serverUrl, `CREATE DATABASE ${name} ${options}`);
  return `${serverUrl}/${name}`;
}

/** A new database on the shared server, filled by `statements`. Returns its URL. */
export async function createServerDatabase(server: ServerName, ...statements: string[]) {
  const url = await createDatabase(await getServerUrl(server));
  await executeAsSuperuser(url, ...statements);
  return url;
}
