import { createUIMessageStreamResponse } from "ai";
import { createRouteHandler } from "@/lib/auth/route";
import { listMessages } from "@/lib/threads/messages";
import { findRun } from "@/lib/threads/runs";
import { getThread } from "@/lib/threads/threads";

export const GET = createRouteHandler("user", (_request, actor, { id }: { id: string }) => {
  const thread = getThread(actor, id);
  const run = findRun(thread);
  if (run) return createUIMessageStreamResponse({ stream: run.createStream() });
  // The run finished between the page load and this request.
  return Response.json(listMessages(thread, { limit: 1 }).messages[0] ?? null);
});
