import { ResourceNotFoundError, Server, type ServerContext } from "@modelcontextprotocol/server";
import { describeTool, serverInstructions } from "@/core/contract/tools/listing";
import { version } from "@/package.json";
import type { Services } from "../services";
import { callTool, type ToolCall } from "../tools/call-tool";
import { listVisibleSources, readCaller } from "../tools/context";
import { listEnabledTools } from "../tools/registry";
import type { ToolResult } from "../tools/tool-result";

const serverInfo = { name: "asklite", title: "Asklite", version };

function getSchemaUri(id: string): string {
  return `asklite://schema/${encodeURIComponent(id)}`;
}

/** The MCP server: the enabled tools, and each database's schema as a resource. */
export function createServer(services: Services, ready: Promise<void>): Server {
  const server = new Server(serverInfo, {
    capabilities: { tools: {}, resources: {} },
    instructions: serverInstructions,
  });
  const listDatabaseIds = async (meta?: Record<string, unknown>): Promise<string[]> => {
    await ready;
    const sources = listVisibleSources(services, readCaller(services, meta));
    return sources.flatMap(({ id, kind }) => (kind === "database" ? [id] : []));
  };
  const runTool = async (call: ToolCall, { mcpReq }: ServerContext): Promise<ToolResult<unknown>> => {
    const progressToken = mcpReq._meta?.progressToken;
    await ready;
    return callTool(call, services, {
      signal: mcpReq.signal,
      progress: (update) => {
        if (progressToken === undefined) return;
        // Sending fails only after the connection has closed, when no client is left to notify.
        mcpReq.notify({ method: "notifications/progress", params: { ...update, progressToken } }).catch(() => {});
      },
    });
  };

  server.setRequestHandler("tools/list", () => ({
    tools: listEnabledTools(services.launch).map(({ name, spec }) => describeTool(name, spec)),
  }));

  server.setRequestHandler("tools/call", ({ params }, context) => runTool(params, context));

  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));

  server.setRequestHandler("resources/list", async ({ params }) => ({
    resources: (await listDatabaseIds(params?._meta)).map((id) => ({
      uri: getSchemaUri(id),
      name: `${id} schema`,
      description: `The tables, joins and sample values of ${id}.`,
      mimeType: "text/plain",
    })),
  }));

  server.setRequestHandler("resources/read", async ({ params: { uri, _meta } }, context) => {
    const database = (await listDatabaseIds(_meta)).find((id) => getSchemaUri(id) === uri);
    if (!database) throw new ResourceNotFoundError(uri, `No resource at ${uri}.`);
    const { content, isError } = await runTool({ name: "get_schema", arguments: { database }, _meta }, context);
    if (isError) throw new Error(content[0].text);
    return { contents: [{ uri, mimeType: "text/plain", text: content[0].text }] };
  });

  return server;
}
