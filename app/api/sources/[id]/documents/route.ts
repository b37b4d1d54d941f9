import { createRouteHandler } from "@/lib/auth/route";
import { downloadDocument } from "@/lib/sources/files/downloads";

export const GET = createRouteHandler("user", (request, actor, { id }: { id: string }) =>
  downloadDocument(actor, id, new URL(request.url).searchParams.get("file") ?? "", request.signal),
);
