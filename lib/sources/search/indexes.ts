import { setTimeout as sleep } from "node:timers/promises";
import { AskliteError } from "@/core/contract/errors";
import type { IndexCommand, IndexStatus } from "@/core/contract/tools/search-admin";
import type { Actor } from "@/lib/auth/actor";
import { listManagedSources } from "@/lib/auth/grants";
import { callTool } from "@/lib/mcp";

const pollIntervalMs = 400;
/** Bounds each stream: closing the page does not end it, and access is checked only when it starts. */
const maxPollCount = 25;

export async function listIndexes(actor: Actor): Promise<IndexStatus[]> {
  return (await callTool(actor, "search_indexes", {})).indexes;
}

/** Polls and yields the index statuses while any index is building. */
export async function* watchIndexes(actor: Actor): AsyncGenerator<IndexStatus[]> {
  for (let pollCount = 0; pollCount < maxPollCount; pollCount++) {
    const indexes = await listIndexes(actor);
    yield indexes;
    if (!indexes.some(({ state }) => state === "building")) return;
    await sleep(pollIntervalMs);
  }
}

export async function runIndexCommand(actor: Actor, command: IndexCommand): Promise<void> {
  const managed = await listManagedSources(actor);
  if (!managed.some(({ id }) => id === command.database))
    throw new AskliteError("not_found", "You manage no such database.");
  await callTool(actor, "manage_index", command);
}
