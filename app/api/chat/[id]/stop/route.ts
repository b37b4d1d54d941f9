import { createRouteHandler } from "@/lib/auth/route";
import { findRun } from "@/lib/threads/runs";
import { getThread } from "@/lib/threads/threads";

export const POST = createRouteHandler(
  "ask",
  async (_request, actor, { id }: { id: string }) => {
    await findRun(getThread(actor, id))?.stop();
    return new Response(null, { status: 204 });
  },
  { isRateLimited: false },
);
