import type { Source } from "@/core/contract/sources";
import { listSources } from "@/lib/mcp";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { localActor } from "./actor";

const state = getProcessSingleton<{ pending?: Promise<Source[]>; latest?: Source[] }>("source-list", () => ({}));

/** Lists every served source. Concurrent requests share one tool call. */
export function fetchAllSources(): Promise<Source[]> {
  state.pending ??= listSources(localActor)
    .then((sources) => {
      state.latest = sources;
      return sources;
    })
    .finally(() => {
      state.pending = undefined;
    });
  return state.pending;
}

/**
 * Returns the latest fetched list if it contains all of `keys`, and otherwise fetches it. A key's origin and owner
 * never change, so the cached entries are sufficient to evaluate current grants.
 */
export async function getSourcesContaining(keys: string[]): Promise<Source[]> {
  const { latest } = state;
  const cachedKeys = new Set(latest?.map(({ key }) => key));
  return latest && keys.every((key) => cachedKeys.has(key)) ? latest : fetchAllSources();
}

/** Call after removing a source, so that running answers lose access to it. */
export function invalidateSourceList(): void {
  state.latest = undefined;
}
