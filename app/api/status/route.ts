import { after } from "next/server";
import { readStatus } from "@/lib/agent/status";
import { createRouteHandler } from "@/lib/auth/route";

export const GET = createRouteHandler("public", async (_request, actor) => {
  // The page asks for the status as it opens, so the first question does not wait for the agent's code to load.
  after(() => import("@/lib/agent/start-run"));
  const status = await readStatus();
  const body = actor ? status : { ok: status.ok };
  return Response.json(body, { status: status.ok ? 200 : 503, headers: { "Cache-Control": "no-store" } });
});
