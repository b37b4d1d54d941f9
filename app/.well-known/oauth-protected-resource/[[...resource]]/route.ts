import { AskliteError } from "@/core/contract/errors";
import { tokenScopes } from "@/lib/auth/actor";
import { createRouteHandler } from "@/lib/auth/route";
import { getBaseUrl, getSettings } from "@/lib/platform/settings";

/** RFC 9728: where an MCP client gets a token for this server. */
export const GET = createRouteHandler("public", (_request, _actor, { resource = [] }: { resource?: string[] }) => {
  const { jwt } = getSettings();
  if (!jwt) throw new AskliteError("not_found", "No OAuth issuer is configured.", "Send an Asklite API token.");
  const path = resource.map((part) => `/${part}`).join("");
  if (!["", "/api/mcp"].includes(path)) throw new AskliteError("not_found", "There is no such resource.");
  return Response.json({
    resource: getBaseUrl() + path,
    resource_name: "Asklite",
    authorization_servers: [jwt.issuer],
    scopes_supported: tokenScopes.filter((scope) => scope !== "mcp.write"),
    bearer_methods_supported: ["header"],
  });
});
