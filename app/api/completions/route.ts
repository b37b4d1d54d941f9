import { definitionTools } from "@/core/semantic/definitions/tools";
import { createRouteHandler } from "@/lib/auth/route";
import { callTool } from "@/lib/mcp";
import { readJson } from "@/lib/platform/http/input";

// A route, not a server action: actions run one at a time, and cannot be cancelled.
export const POST = createRouteHandler("user", async (request, actor) => {
  const input = await readJson(request, definitionTools.complete_names.input);
  return Response.json(await callTool(actor, "complete_names", input, { signal: request.signal }));
});
