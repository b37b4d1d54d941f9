import { z } from "zod";
import { createRouteHandler } from "@/lib/auth/route";
import { callTool } from "@/lib/mcp";
import { readJson } from "@/lib/platform/http/input";
import { getSettings } from "@/lib/platform/settings";

const bodySchema = z.object({ database: z.string(), sql: z.string(), limit: z.int().min(1).optional() });

/** Runs a query outside any thread. `limit` defaults to `limits.maxRows`. */
export const POST = createRouteHandler("user", async (request, actor) => {
  const { limit = getSettings().limits.maxRows, ...query } = await readJson(request, bodySchema);
  return Response.json(await callTool(actor, "run_select", { ...query, limit }, { signal: request.signal }));
});
