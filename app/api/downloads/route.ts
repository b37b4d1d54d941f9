import { createRouteHandler } from "@/lib/auth/route";
import { readJson } from "@/lib/platform/http/input";
import { exportRequestSchema, prepareExport } from "@/lib/sources/files/downloads";

export const POST = createRouteHandler("user", async (request, actor) =>
  Response.json({ url: await prepareExport(actor, await readJson(request, exportRequestSchema), request.signal) }),
);
