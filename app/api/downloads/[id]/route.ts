import { createRouteHandler } from "@/lib/auth/route";
import { createDownloadResponse } from "@/lib/sources/files/downloads";

export const GET = createRouteHandler("user", (request, actor, { id }: { id: string }) =>
  createDownloadResponse(actor, id, new URL(request.url).searchParams.get("name")),
);
