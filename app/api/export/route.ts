import { createRouteHandler } from "@/lib/auth/route";
import { readJsonOrForm } from "@/lib/platform/http/input";
import { exportRequestSchema, exportRows } from "@/lib/sources/files/downloads";

export const POST = createRouteHandler("mcp.sql", async (request, actor) =>
  exportRows(actor, await readJsonOrForm(request, exportRequestSchema), request.signal),
);
