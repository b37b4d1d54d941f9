import { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import { callTool } from "@/lib/mcp";
import type { QueryContext } from "@/lib/sources/checked-select";
import type { WriteRecord } from "@/lib/threads/chat-message";
import { type ChatTool, type ChatToolUpdate, toInputSchema } from "./chat-tool";

export const runExecTool: ChatTool<{ sql: string }> = {
  description: "Propose one statement that changes data or tables. It runs only if the person approves it.",
  input: toInputSchema(z.object({ sql: z.string() })),
  async *run({ sql }, turn): AsyncIterable<ChatToolUpdate> {
    yield { output: await proposeWrite(turn, sql) };
  },
};

/** Runs `sql` and rolls it back, to preview its effect. */
export async function proposeWrite({ actor, source, signal }: QueryContext, sql: string): Promise<WriteRecord> {
  if (actor.role !== "admin") throw new AskliteError("forbidden", "Only an administrator can change data.");
  return {
    state: "proposed",
    effect: await callTool(actor, "dry_run_write", { database: source?.id, sql }, { signal }),
  };
}
