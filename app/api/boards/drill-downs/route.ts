import { z } from "zod";
import { createRouteHandler } from "@/lib/auth/route";
import { boardRequestSchema } from "@/lib/boards/board-request";
import { runTile } from "@/lib/boards/run-tile";
import { tileQuerySchema } from "@/lib/boards/tile-query";
import { readJson } from "@/lib/platform/http/input";

const bodySchema = boardRequestSchema.extend({ database: z.string(), query: tileQuerySchema });

/** Runs a query that explains a point of a tile. The query already holds the board's filters. */
export const POST = createRouteHandler("user", async (request, actor) => {
  const { database, query, timeZone } = await readJson(request, bodySchema);
  return Response.json(await runTile(actor, { sourceId: database, sourceKey: database, query }, { timeZone }));
});
