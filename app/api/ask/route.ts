import { z } from "zod";
import { askQuestion } from "@/lib/agent/ask";
import { idSchema } from "@/lib/agent/request-fields";
import { createRouteHandler } from "@/lib/auth/route";
import { readJson } from "@/lib/platform/http/input";
import { timeZoneSchema } from "@/lib/platform/http/time-zone";

/** Many clients send null for a field that they leave out. */
const toOptionalSchema = <Value>(
  schema: z.ZodType<Value, Value>,
): z.ZodType<Value | undefined, Value | null | undefined> => schema.nullish().transform((value) => value ?? undefined);

const bodySchema = z.object({
  question: z.string(),
  database: toOptionalSchema(z.string()),
  databases: toOptionalSchema(z.array(z.string())),
  threadId: toOptionalSchema(idSchema),
  timeZone: toOptionalSchema(timeZoneSchema),
});

export const POST = createRouteHandler("ask", async (request, actor) => {
  return Response.json(await askQuestion(actor, await readJson(request, bodySchema)));
});
