import { semanticTools } from "@/core/semantic/tools";
import { createRouteHandler } from "@/lib/auth/route";
import { callTool } from "@/lib/mcp";
import { readJson } from "@/lib/platform/http/input";

/** Returns the queries that explain one point of a result. The caller runs the one that the user picks. */
export const POST = createRouteHandler("user", async (request, actor) => {
  const selection = await readJson(request, semanticTools.plan_drill_down.input);
  return Response.json(await callTool(actor, "plan_drill_down", selection, { signal: request.signal }));
});
