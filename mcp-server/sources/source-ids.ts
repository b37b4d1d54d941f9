import type { SourceRecord } from "./registry";

/** In the order in which they are offered. */
export const sampleIds = ["movies", "tickets"];

/** Whether the app serves the source on every launch, whatever the command line names. */
export function isAddedInApp({ origin }: SourceRecord): boolean {
  return origin === "upload" || origin === "connection";
}

/** The id itself or, if that is taken in any letter case, the first free one of `id-2`, `id-3` and so on. */
export function findAvailableId(id: string, usedIds: Iterable<string>): string {
  const lowered = new Set([...usedIds].map((other) => other.toLowerCase()));
  let candidate = id;
  for (let number = 2; lowered.has(candidate.toLowerCase()); number += 1) candidate = `${id}-${number}`;
  return candidate;
}

/**
 * Maps each source key to a unique id. Files registered in separate runs may share an id; an upload keeps it, or else
 * the oldest file, so the result is stable across restarts.
 */
export function resolveSourceIds(oldestFirst: SourceRecord[]): Map<string, string> {
  const storedIds = oldestFirst.map(({ id }) => id);
  const ids = new Map<string, string>();
  for (const { key, id } of oldestFirst.toSorted((a, b) => Number(isAddedInApp(b)) - Number(isAddedInApp(a)))) {
    const isFree = findAvailableId(id, ids.values()) === id;
    ids.set(key, isFree ? id : findAvailableId(id, [...storedIds, ...ids.values()]));
  }
  return ids;
}
