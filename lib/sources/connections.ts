import type { ToolInput, ToolOutput } from "@/core/contract/tools";
import type { Actor } from "@/lib/auth/actor";
import { invalidateSourceList } from "@/lib/auth/source-list";
import { callTool } from "@/lib/mcp";

export type ConnectionTest = ToolOutput<"test_connection">;

/** The caller must have checked that `actor` is an administrator. */
export function testConnection(actor: Actor, url: string): Promise<ConnectionTest> {
  return callTool(actor, "test_connection", { url });
}

/** The caller must have checked that `actor` is an administrator. */
export async function addConnection(actor: Actor, request: ToolInput<"add_connection">): Promise<void> {
  await callTool(actor, "add_connection", request);
  invalidateSourceList();
}
