import { distance } from "fastest-levenshtein";
import { AskliteError } from "./errors";

const normalizeName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
const sortLetters = (name: string): string => [...name].sort().join("");

function getNameDistance(requested: string, candidate: string): number {
  const edits = distance(requested, candidate);
  // Count a transposition as one edit, although its Levenshtein distance is 2.
  if (edits === 2 && sortLetters(requested) === sortLetters(candidate)) return 1;
  if (edits <= Math.max(1, Math.floor(requested.length / 3))) return edits;
  const [shorter, longer] = requested.length < candidate.length ? [requested, candidate] : [candidate, requested];
  return shorter.length >= 3 && longer.includes(shorter) ? requested.length + edits : Number.POSITIVE_INFINITY;
}

/** Returns up to three `names` closest to `requested`. */
export function findSimilarNames(requested: string, names: Iterable<string>): string[] {
  const scored = [...new Set(names)].map((name) => ({
    name,
    cost: getNameDistance(normalizeName(requested), normalizeName(name)),
  }));
  const minCost = scored.reduce((minimum, { cost }) => Math.min(minimum, cost), Number.MAX_VALUE);
  return scored.flatMap(({ name, cost }) => (cost === minCost ? [name] : [])).slice(0, 3);
}

/** "Did you mean orders?", or undefined if none of `names` is similar to `requested`. */
export function suggestSimilarNames(requested: string, names: Iterable<string>): string | undefined {
  const similarNames = findSimilarNames(requested, names);
  return similarNames.length > 0 ? `Did you mean ${similarNames.join(" or ")}?` : undefined;
}

export function formatNameList(names: string[], maxCount = 40): string {
  const listed = names.slice(0, maxCount).join(", ");
  return names.length > maxCount ? `${listed} and ${names.length - maxCount} more` : listed;
}

/** Creates "No table named ordrs.", with similar names, or else all `names`, as the hint. */
export function createUnknownNameError(
  kind: "database" | "table" | "column",
  requested: string,
  names: string[],
): AskliteError {
  const allNamesHint = names.length > 0 ? `The ${kind}s are ${formatNameList([...new Set(names)])}.` : undefined;
  const hint = suggestSimilarNames(requested, names) ?? allNamesHint;
  return new AskliteError(`unknown_${kind}`, `No ${kind} named ${requested}.`, hint);
}

/** Finds a name as SQLite would, preferring the exact spelling to another letter case. */
export function findName(requested: string, names: string[]): string | undefined {
  const lower = requested.toLowerCase();
  return names.includes(requested) ? requested : names.find((name) => name.toLowerCase() === lower);
}

export function findByName<Item extends { name: string }>(items: Item[], requested: string): Item | undefined {
  const lower = requested.toLowerCase();
  return items.find(({ name }) => name === requested) ?? items.find(({ name }) => name.toLowerCase() === lower);
}

/** Like `findByName`, but throws `createUnknownNameError`. */
export function getByName<Item extends { name: string }>(
  kind: "table" | "column",
  items: Item[],
  requested: string,
): Item {
  const item = findByName(items, requested);
  if (item) return item;
  const names = items.map(({ name }) => name);
  throw createUnknownNameError(kind, requested, names);
}
