import { z } from "zod";
import { definitionSchema } from "@/core/semantic/definitions/definition";
import { getCalendar } from "@/lib/agent/current-date";
import { createRouteHandler } from "@/lib/auth/route";
import { callTool } from "@/lib/mcp";
import { readJson } from "@/lib/platform/http/input";
import { timeZoneSchema } from "@/lib/platform/http/time-zone";

const bodySchema = z.object({
  database: z.string(),
  definition: definitionSchema,
  timeZone: timeZoneSchema.catch("UTC"),
});

// A route, not a server action: the next keystroke must be able to cancel the query.
export const POST = createRouteHandler("user", async (request, actor) => {
  const { database, timeZone, ...input } = await readJson(request, bodySchema);
  const options = { signal: request.signal };
  const { definition, preview } = await callTool(actor, "check_definition", { database, ...input }, options);
  if (!preview) return Response.json({ definition, columns: [], rows: [] });
  const { sql } = await callTool(
    actor,
    "compile_query",
    { database, query: preview, ...getCalendar(timeZone) },
    options,
  );
  const { columns, rows } = await callTool(actor, "run_select", { database, sql, limit: 10 }, options);
  return Response.json({ definition, columns: columns.map(({ name }) => name), rows });
});
