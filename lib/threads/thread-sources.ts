import { getMemberKeys } from "@/core/contract/federation";
import type { Actor } from "@/lib/auth/actor";
import { prepareStatement } from "../platform/history/database";
import type { Thread } from "./threads";

/** The keys of the sources that a thread's results can come from, or undefined if they were not recorded. */
export function findThreadSourceKeys(thread: Thread): string[] | undefined {
  if (thread.source) return getMemberKeys(thread.source.key);
  const row = prepareStatement<{ keys: string }>(
    "SELECT source_keys AS keys FROM thread_sources WHERE thread_key = ?",
  ).get(thread.key);
  return row && JSON.parse(row.keys);
}

/** Call before a question is stored. A search hit does not identify its source, so all of `actor.sources` are recorded. */
export function recordThreadSources(actor: Actor, thread: Thread): void {
  if (thread.source || !actor.sources) return;
  const recordedKeys = findThreadSourceKeys(thread);
  // Earlier messages with no record, as in a copied thread, can come from any source.
  if (!recordedKeys && prepareStatement("SELECT 1 FROM messages WHERE thread_key = ?").get(thread.key)) return;
  const keys = [...new Set(recordedKeys).union(new Set(actor.sources))];
  prepareStatement("INSERT OR REPLACE INTO thread_sources VALUES (?, ?)").run(thread.key, JSON.stringify(keys));
}
