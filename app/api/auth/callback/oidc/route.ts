import { handleProviderCallback } from "@/lib/auth/accounts/oidc";
import { createRouteHandler } from "@/lib/auth/route";

export const GET = createRouteHandler("public", handleProviderCallback);
