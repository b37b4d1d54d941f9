import { z } from "zod";
import type { StructuredQuery } from "@/core/contract/structured-query";
import { createRouteHandler } from "@/lib/auth/route";
import { callTool } from "@/lib/mcp";
import { readJson } from "@/lib/platform/http/input";

// The tool validates the fields, so that HTTP and MCP requests get the same errors and log entries.
const anyObject = z.looseObject({});

export const POST = createRouteHandler("mcp.search", async (request, actor) => {
  const query = (await readJson(request, anyObject)) as StructuredQuery;
  return Response.json(await callTool(actor, "context_query", query, { signal: request.signal, remote: true }));
});
