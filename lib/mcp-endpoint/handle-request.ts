import { randomUUID } from "node:crypto";
import {
  createMcpHandler,
  isLegacyRequest,
  ProtocolErrorCode,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Actor } from "@/lib/auth/actor";
import { authorize } from "@/lib/auth/authorize";
import { readText } from "@/lib/platform/http/input";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { createActorServer, remoteToolScopes } from "./actor-server";

/** The fields that authorization and cancellation read. A batch is refused, since it would evade the rate limit. */
const envelopeSchema = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string(),
  params: z.object({ name: z.unknown().optional(), requestId: z.unknown().optional() }).optional(),
});

/** A client of a 2025 revision cancels with a separate request; later revisions close the connection. */
const pendingRequests = getProcessSingleton("remote-calls", () => new Map<string, AbortController>());

/** MCP over Streamable HTTP. No state outlives a request, so clients continue across a restart. */
export async function handleMcpRequest(request: Request, actor: Actor): Promise<Response> {
  if (actor.scopes?.every((scope) => scope === "ask")) authorize(actor, "mcp.sql");
  const text = await readText(request);
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
    return createErrorResponse(ProtocolErrorCode.ParseError, `The body is not JSON: ${(error as Error).message}.`);
  }
  const envelope = envelopeSchema.safeParse(body).data;
  if (!envelope) {
    return createErrorResponse(ProtocolErrorCode.InvalidRequest, "The body must be one JSON-RPC 2.0 message.");
  }
  const { id, method, params } = envelope;
  const scope = method === "tools/call" && remoteToolScopes.get(params?.name);
  if (scope) authorize(actor, scope);

  // The session id only distinguishes two clients that share a token and use the same request ids.
  const keyPrefix = `${actor.id} ${request.headers.get("mcp-session-id")} `;
  if (method === "notifications/cancelled") pendingRequests.get(keyPrefix + params?.requestId)?.abort();
  const controller = new AbortController();
  if (request.signal.aborted) controller.abort();
  request.signal.addEventListener("abort", () => controller.abort());
  pendingRequests.set(keyPrefix + id, controller);
  try {
    const response = await dispatchMessage(await createActorServer(actor, controller.signal), request, body);
    if (method === "initialize") response.headers.set("Mcp-Session-Id", randomUUID());
    return response;
  } finally {
    pendingRequests.delete(keyPrefix + id);
  }
}

async function dispatchMessage(server: Server, request: Request, parsedBody: unknown): Promise<Response> {
  // The SDK requires two headers that curl omits by default. The body is JSON, and so is the response.
  request.headers.set("content-type", "application/json");
  request.headers.set("accept", "application/json, text/event-stream");
  if (!(await isLegacyRequest(request, parsedBody)))
    return createMcpHandler(() => server).fetch(request, { parsedBody });
  // `createMcpHandler` would answer a 2025 revision with an event stream instead of plain JSON.
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody });
}

function createErrorResponse(code: ProtocolErrorCode, message: string): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status: 400 });
}
