import { join } from "node:path";
import type { ListToolsResult, MCPClient } from "@ai-sdk/mcp";
import { columnarCacheSetting } from "@/core/contract/columnar-cache";
import { AskliteError } from "@/core/contract/errors";
import { credentialsKeyVariable, launchEnvVariable } from "@/core/contract/launch";
import { limitDefinitions } from "@/core/contract/limits";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getSettings } from "@/lib/platform/settings";
import { CallerTransport } from "./transport";

export interface McpConnection {
  client: MCPClient;
  transport: CallerTransport;
  /** Cached, and fetched on first use: only `/api/mcp` needs it, and generating the schemas would delay startup. */
  listTools(): Promise<ListToolsResult>;
  startedAt: number;
}

const state = getProcessSingleton<{ connection?: Promise<McpConnection> }>("mcp", () => ({}));

/** The app's MCP server. It starts on first use, and again on the first use after it dies. */
export function getMcpConnection(): Promise<McpConnection> {
  if (state.connection) return state.connection;
  const clearConnection = (): void => {
    if (state.connection === connection) state.connection = undefined;
  };
  const connection = startServer(clearConnection).catch((cause: Error) => {
    clearConnection();
    throw new AskliteError("unavailable", `The MCP server did not start: ${cause.message}.`, "The app's log says why.");
  });
  state.connection = connection;
  return connection;
}

export async function closeMcpConnection(): Promise<void> {
  const connection = await state.connection?.catch(() => undefined);
  state.connection = undefined;
  await connection?.client.close();
}

async function startServer(onExit: () => void): Promise<McpConnection> {
  const script = join(getSettings().appRoot, "dist", "mcp-server.js");
  const transport = new CallerTransport(script, buildServerEnvironment(process.env), onExit);
  // The command connects before Next loads, so a page's copy of this module never needs the package.
  const { createMCPClient } = await import("@ai-sdk/mcp");
  const client = await createMCPClient({ clientName: "asklite", transport });
  let toolList: Promise<ListToolsResult> | undefined;
  const listTools = (): Promise<ListToolsResult> => {
    toolList ??= client.listTools();
    return toolList;
  };
  return { client, transport, listTools, startedAt: Date.now() };
}

const inheritedVariables = [
  "HOME",
  "PATH",
  "TZ",
  "TMPDIR",
  "SQLITE_TMPDIR",
  "NODE_EXTRA_CA_CERTS",
  credentialsKeyVariable,
  columnarCacheSetting,
  ...Object.values(limitDefinitions).map(({ setting }) => setting),
];

/** An allow-list, so that no model API key reaches the process that opens user files. */
export function buildServerEnvironment(environment: Record<string, string | undefined>): Record<string, string> {
  const entries = inheritedVariables.flatMap((name) => (environment[name] ? [[name, environment[name]]] : []));
  return { ...Object.fromEntries(entries), [launchEnvVariable]: JSON.stringify(getSettings().launch) };
}
