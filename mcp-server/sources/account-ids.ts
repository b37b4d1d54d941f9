import type { SourceRegistry } from "./registry";
import { findAvailableId, resolveSourceIds, sampleIds } from "./source-ids";

/**
 * Maps source keys to one account's ids. Each of `visibleKeys` gets an id on first access, suffixed only on a collision
 * within that account, so an id never reveals another account's source.
 */
export function assignAccountSourceIds(
  registry: SourceRegistry,
  account: string,
  servedKeys: Set<string>,
  visibleKeys: Set<string>,
): Map<string, string> {
  const ids = resolveSourceIds(registry.listForAccount(account).filter(({ key }) => servedKeys.has(key)));
  const unassigned = registry.listAll().filter(({ key }) => visibleKeys.has(key) && !ids.has(key));
  for (const { key, stem, origin } of unassigned) {
    const id = findAvailableId(stem, [...(origin === "upload" ? sampleIds : []), ...ids.values()]);
    registry.setAccountSourceId(account, key, id);
    ids.set(key, id);
  }
  return ids;
}
