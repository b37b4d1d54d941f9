import { join } from "node:path";
import { cliPath } from "@/test/programs";
import { installNpmPeer } from "../harness/peers";
import { RpcClient, type RpcToolResult } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";

/** How to start one SQLite MCP server, and how to ask it for rows and for a whole schema. */
export interface SqlServer {
  name: string;
  start(path: string): Promise<RpcClient>;
  select(client: RpcClient, sql: string): Promise<RpcToolResult>;
  fetchSchema(client: RpcClient, tables: string[]): Promise<RpcToolResult[]>;
}

/** Asklite, the `--baseline` version, and each peer that can be installed. */
export async function listSqlServers(bench: BenchmarkContext, env: Record<string, string> = {}): Promise<SqlServer[]> {
  const peers = [await bench.runOptional(installDbhubServer), await bench.runOptional(installMcpSqliteServer)];
  const createServer = (name: string, path: string): SqlServer =>
    createAskliteServer(name, path, { ASKLITE_DATA_DIR: bench.createTempDirectory(), ...env });
  const baseline = bench.baselineCliPath ? createServer("baseline", bench.baselineCliPath) : undefined;
  return [createServer("asklite", cliPath), ...peers, baseline].filter((server) => server !== undefined);
}

function createAskliteServer(name: string, commandPath: string, env: Record<string, string>): SqlServer {
  return {
    name,
    start: (path) => RpcClient.start([process.execPath, commandPath, "mcp", path], env),
    // Without `limit`, Asklite would return only the rows that fit its text, while the peers return all of them.
    select: (client, sql) => client.call("run_select", { sql, limit: 1_000 }),
    fetchSchema: async (client) => [await client.call("get_schema", {})],
  };
}

async function installDbhubServer(): Promise<SqlServer> {
  const packageDirectory = await installNpmPeer("@bytebase/dbhub", "2.1.0", ["--omit=optional", "--ignore-scripts"]);
  const script = join(packageDirectory, "dist", "index.js");
  return {
    name: "DBHub 2.1.0",
    start: (path) => RpcClient.start([process.execPath, script, "--transport", "stdio", "--dsn", `sqlite://${path}`]),
    select: (client, sql) => client.call("execute_sql", { sql }),
    fetchSchema: async (client) => [
      await client.call("search_objects", { object_type: "table", detail_level: "full" }),
    ],
  };
}

async function installMcpSqliteServer(): Promise<SqlServer> {
  const script = join(await installNpmPeer("mcp-sqlite", "1.0.9"), "mcp-sqlite-server.js");
  return {
    name: "mcp-sqlite 1.0.9",
    start: (path) => RpcClient.start([process.execPath, script, path]),
    select: (client, sql) => client.call("query", { sql }),
    fetchSchema: (client, tables) =>
      Promise.all([
        client.call("list_tables", {}),
        ...tables.map((tableName) => client.call("get_table_schema", { tableName })),
      ]),
  };
}
