import { z } from "zod";
import { type EditorTurn, runEditorSql } from "@/lib/agent/editor";
import { idSchema } from "@/lib/agent/request-fields";
import { createRouteHandler } from "@/lib/auth/route";
import { parseInput, readJson } from "@/lib/platform/http/input";
import { findLastMessageId } from "@/lib/threads/messages";
import { getThread } from "@/lib/threads/threads";

const bodySchema = z.object({
  database: z.string().optional(),
  sql: z.string(),
  parameters: z.record(z.string(), z.string()).optional(),
});

export const POST = createRouteHandler("user", async (request, actor, { id }: { id: string }) => {
  const run = { ...(await readJson(request, bodySchema)), threadId: parseInput(idSchema, id) };
  const messages = await runEditorSql(actor, run, request.signal);
  const previousAnswerId = findLastMessageId(getThread(actor, run.threadId), messages[0]?.id);
  return Response.json({ messages, previousAnswerId } satisfies EditorTurn);
});
