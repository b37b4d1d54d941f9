import { ProtocolError, ProtocolErrorCode, Server, type Tool } from "@modelcontextprotocol/server";
import { toolSpecs } from "@/core/contract/tools";
import { type Actor, hasScope, type TokenScope } from "@/lib/auth/actor";
import { callToolRaw } from "@/lib/mcp";
import { getMcpConnection } from "@/lib/mcp/connection";
import { reportError } from "@/lib/platform/log";

/** The allow-list: each tool that a remote client may call, with the scope that it needs. */
export const remoteToolScopes = new Map<unknown, TokenScope>(
  Object.entries(toolSpecs).flatMap(([name, { access }]) => (access === "internal" ? [] : [[name, access]])),
);

/** An MCP server for one request. It forwards the tools that `actor` may call, and `signal` cancels the call. */
export async function createActorServer(actor: Actor, signal: AbortSignal): Promise<Server> {
  const { client, listTools } = await getMcpConnection();
  const server = new Server(client.serverInfo, { capabilities: { tools: {} }, instructions: client.instructions });
  server.setRequestHandler("tools/list", async () => ({
    tools: (await listTools()).tools.filter(({ name }) => canCallTool(actor, name)) as Tool[],
  }));
  server.setRequestHandler("tools/call", ({ params: { name, arguments: args = {} } }) => {
    if (!canCallTool(actor, name)) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No tool named ${name}.`);
    return callToolRaw(actor, name, args, { signal, remote: true }).catch((error) => {
      throw new ProtocolError(ProtocolErrorCode.InternalError, reportError(error).message);
    });
  });
  return server;
}

function canCallTool(actor: Actor, name: string): boolean {
  const scope = remoteToolScopes.get(name);
  return scope !== undefined && hasScope(actor, scope);
}
