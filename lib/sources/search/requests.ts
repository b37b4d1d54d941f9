import type { LoggedRequest } from "@/core/contract/tools/search-admin";
import type { Actor } from "@/lib/auth/actor";
import { listUsers } from "@/lib/auth/users";
import { callTool } from "@/lib/mcp";

/** Returns the request log with user ids replaced by names. Only an administrator gets other users' requests. */
export async function listRequests(actor: Actor): Promise<LoggedRequest[]> {
  const { requests } = await callTool(actor, "request_log", { everyone: actor.role === "admin" });
  const names = new Map(listUsers().map(({ id, name }) => [id, name]));
  return requests.map((request) => ({ ...request, actor: names.get(request.actor) ?? request.actor }));
}
