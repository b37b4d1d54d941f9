import { createRouteHandler } from "@/lib/auth/route";
import { createRejectionError } from "@/lib/platform/http/request-filter";

/** The request filter routes every rejected request here. */
export const GET = createRouteHandler("public", (request) => {
  throw createRejectionError(request.headers);
});
