import { z } from "zod";
import { createRouteHandler } from "@/lib/auth/route";
import { listFilterKeys, listFilterValues } from "@/lib/boards/filter-options";
import { readJson } from "@/lib/platform/http/input";

const valuesSchema = z.object({ key: z.string(), text: z.string().max(200) });

export const GET = createRouteHandler("user", async (request, actor, { id }: { id: string }) =>
  Response.json(await listFilterKeys(actor, id, request.signal)),
);

export const POST = createRouteHandler("user", async (request, actor, { id }: { id: string }) =>
  Response.json(await listFilterValues(actor, id, await readJson(request, valuesSchema), request.signal)),
);
