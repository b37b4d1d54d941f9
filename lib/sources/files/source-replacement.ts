import type { Actor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import { prepareStatement, runInTransaction } from "@/lib/platform/history/database";
import { getManagedSource } from "./sources";

/** The records that refer to a source by its key, alone or within the key of a federation. */
const referencingTables = ["threads", "tiles", "notes", "examples", "grants"];

/**
 * If `isNewVersion`, reassigns the records of previous files at the same path to `source`. Clears the previous keys
 * either way.
 */
export async function resolveSourceReplacement(actor: Actor, source: string, isNewVersion: boolean): Promise<void> {
  const { key } = await getManagedSource(actor, source);
  const { previousKeys = [] } = await callTool(actor, "source_details", { source: key });
  runInTransaction(() => {
    for (const previousKey of isNewVersion ? previousKeys : []) {
      // On a unique conflict (grants, or examples for one question), the newer file's row is kept.
      for (const table of referencingTables) {
        prepareStatement(
          `UPDATE OR IGNORE ${table} SET source_key = replace(source_key, @previousKey, @key) WHERE instr(source_key, @previousKey)`,
        ).run({ key, previousKey });
      }
      // Token sources are JSON. Text replacement is safe because keys are UUIDs.
      prepareStatement("UPDATE api_tokens SET sources = replace(sources, ?, ?)").run(previousKey, key);
      prepareStatement("UPDATE thread_sources SET source_keys = replace(source_keys, ?, ?)").run(previousKey, key);
      prepareStatement(`
        UPDATE shares SET snapshot = json_set(snapshot, '$.source.key', replace(snapshot ->> '$.source.key', @previousKey, @key))
        WHERE kind = 'thread' AND instr(snapshot ->> '$.source.key', @previousKey)`).run({ key, previousKey });
    }
  });
  await callTool(actor, "clear_previous_keys", { source: key, isNewVersion });
}
