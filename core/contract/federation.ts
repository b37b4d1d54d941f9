// A federation is several databases that are queried as one. It is never registered: its key lists its members' keys.
import { AskliteError } from "./errors";
import { createUnknownNameError, findName } from "./similar-names";
import type { Source } from "./sources";

const separator = "+";

/** The keys of the sources that a caller needs a grant on in order to use the source with `key`. */
export function getMemberKeys(key: string): string[] {
  return key.split(separator).filter(Boolean);
}

export function isFederation({ key }: Pick<Source, "key">): boolean {
  return key.includes(separator);
}

/** The members of a federation, in the order of `sources`. Empty for any other source. */
export function listMembers<Member extends Source>(sources: Member[], source: Pick<Source, "key">): Member[] {
  const keys = isFederation(source) ? getMemberKeys(source.key) : [];
  return sources.filter(({ key }) => keys.includes(key));
}

/** Finds a source by its key, or by its id in any letter case. */
export function findSingleSource<Member extends Source>(sources: Member[], idOrKey: string): Member | undefined {
  const ids = sources.map(({ id }) => id);
  const id = findName(idOrKey, ids);
  return sources.find(({ key }) => key === idOrKey) ?? sources.find((source) => source.id === id);
}

/** Finds a source or a federation by its id or key. A federation is found only if `sources` has every member. */
export function findSource(sources: Source[], idOrKey: string): Source | undefined {
  const single = findSingleSource(sources, idOrKey);
  if (single) return single;
  const names = getMemberKeys(idOrKey);
  if (names.length === 0 || !names.every((name) => findSingleSource(sources, name)?.kind === "database"))
    return undefined;
  const federation = combineSources(sources, names);
  // A stored key is no longer sorted after one of its files was replaced.
  const isKey = names.every((name) => sources.some(({ key }) => key === name));
  return isKey ? { ...federation, key: idOrKey } : federation;
}

/** The federation of the databases with these ids or keys. With one member, its id and key end in the separator. */
export function combineSources(sources: Source[], databases: string[]): Source {
  const keys = databases.map((name) => {
    const source = findSingleSource(sources, name);
    const ids = sources.map(({ id }) => id);
    if (!source) throw createUnknownNameError("database", name, ids);
    if (source.kind === "database") return source.key;
    throw new AskliteError("invalid_request", `${source.id} holds documents, so it cannot be joined to a database.`);
  });
  const members = sources.filter(({ key }) => keys.includes(key));
  if (members.length === 0)
    throw new AskliteError("invalid_request", "`databases` is empty.", "List at least one database id.");
  const suffix = members.length === 1 ? separator : "";
  const key = [...new Set(keys)].sort().join(separator) + suffix;
  const id = members.map((member) => member.id).join(separator) + suffix;
  const isAmbiguous = members.some((member) => member.id.includes(separator)) || findSingleSource(sources, id);
  return {
    id: isAmbiguous ? key : id,
    key,
    name: members.map(({ name }) => name).join(" + "),
    kind: "database",
    origin: "federation",
    dialect: "duckdb",
    writable: false,
  };
}

/** The id of the source that a request names with `database` or `databases`, if it names one. */
export function getRequestedId(
  sources: Source[],
  { database, databases }: { database?: string; databases?: string[] },
): string | undefined {
  if (!databases) return database;
  if (database) throw new AskliteError("invalid_request", "Pass `database` or `databases`, not both.");
  return combineSources(sources, databases).id;
}
