import { createRouteHandler } from "@/lib/auth/route";
import { handleMcpRequest } from "@/lib/mcp-endpoint/handle-request";

export const POST = createRouteHandler("authenticated", handleMcpRequest);

/** In MCP, a 405 for GET means that the server offers no stream of server-initiated messages. */
export const GET = createRouteHandler(
  "authenticated",
  () => new Response(null, { status: 405, headers: { Allow: "POST" } }),
);
