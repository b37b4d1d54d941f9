import { JsonToSseTransformStream } from "ai";
import { createRouteHandler } from "@/lib/auth/route";
import { boardRequestSchema } from "@/lib/boards/board-request";
import { runBoard } from "@/lib/boards/run-board";
import { readJson } from "@/lib/platform/http/input";

// Neither Next's compression nor a proxy may buffer the events.
const headers = { "content-type": "text/event-stream", "cache-control": "no-transform", "x-accel-buffering": "no" };

/** One request for all tiles, so that a filter change counts once towards the rate limit. */
export const POST = createRouteHandler("user", async (request, actor, { id }: { id: string }) => {
  const updates = await runBoard(actor, id, await readJson(request, boardRequestSchema), request.signal);
  const events = updates.pipeThrough(new JsonToSseTransformStream()).pipeThrough(new TextEncoderStream());
  return new Response(events, { headers });
});
