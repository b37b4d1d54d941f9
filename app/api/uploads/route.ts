import { createRouteHandler } from "@/lib/auth/route";
import { receiveUpload } from "@/lib/sources/files/uploads";

// Exempt from the rate limit, since uploading a directory takes one request per file.
export const POST = createRouteHandler(
  "user",
  async (request, actor) => Response.json({ id: await receiveUpload(actor, request) }),
  { isRateLimited: false },
);
