import { createRouteHandler } from "@/lib/auth/route";
import { downloadDatabase } from "@/lib/sources/files/downloads";

export const GET = createRouteHandler("user", (request, actor, { id }: { id: string }) =>
  downloadDatabase(actor, id, request.signal),
);
