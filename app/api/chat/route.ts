import { createUIMessageStreamResponse } from "ai";
import { z } from "zod";
import { semanticQuerySchema } from "@/core/semantic/query-schema";
import { idSchema } from "@/lib/agent/request-fields";
import { startRun } from "@/lib/agent/start-run";
import { createRouteHandler } from "@/lib/auth/route";
import { parseInput, readJson } from "@/lib/platform/http/input";
import { timeZoneSchema } from "@/lib/platform/http/time-zone";

const messageSchema = z.object({
  id: idSchema.optional(),
  role: z.literal("user"),
  parts: z.array(z.object({ type: z.literal("text"), text: z.string() })),
});

const bodySchema = z.object({
  id: idSchema,
  message: z.unknown().optional(),
  /** What an AI SDK client sends by default. Only the last is read: the history comes from the store. */
  messages: z.array(z.unknown()).optional(),
  database: z.string().optional(),
  databases: z.array(z.string()).optional(),
  /** A browser can report a zone that the server does not know, which must not stop its questions. */
  timeZone: timeZoneSchema.optional().catch(undefined),
  lastQuestionId: idSchema.optional(),
  lastAnswerId: idSchema.optional(),
  query: semanticQuerySchema.optional(),
});

export const POST = createRouteHandler("ask", async (request, actor) => {
  const { id: threadId, message, messages, ...rest } = await readJson(request, bodySchema);
  const userMessage = parseInput(z.object({ message: messageSchema }), {
    message: message ?? messages?.at(-1),
  }).message;
  const text = userMessage.parts.map((part) => part.text).join("\n");
  const run = await startRun(actor, { ...rest, threadId, id: userMessage.id, text });
  return createUIMessageStreamResponse({ stream: run.createStream() });
});
