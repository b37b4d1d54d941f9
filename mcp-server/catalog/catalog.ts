import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import type { Finding } from "@/core/contract/findings";
import type { Join, TableProfile } from "@/core/contract/schema";
import type { Dialect } from "@/core/sql/dialect";
import { splitIdentifier, stemWord } from "@/core/text/words";
import type { DatabaseLocation, DatabaseVersion } from "../connectors/connection";
import { engineTraits } from "../connectors/engine-traits";
import { getDialect } from "../connectors/registry";
import type { Services } from "../services";
import type { ServedSource } from "../sources/sources";
import { readDefinedJoins } from "./definitions/defined-joins";
import { readDefinitions } from "./definitions/store";
import { type DatabaseProfile, refreshProfile } from "./refresh-profile";
import { readStoredProfile, scheduleProfileWrite } from "./stored-profile";

/** Metadata of one database version. A change to any table produces a new catalog, which shares the other tables. */
export interface Catalog extends DatabaseProfile {
  /** Unique across all catalogs and databases. */
  version: string;
  /** The tables of the latest earlier catalogs that have the same schema and joins, by their `version`. */
  earlierTables: [version: string, tables: TableProfile[]][];
  source: ServedSource;
  dialect: Dialect;
  /** The latest data version of the source that this catalog is known to describe. */
  dataVersion: string;
  /** The stems of the words in its tables' and columns' names. */
  stems: Set<string>;
  /** Views that timed out and are not queried again. */
  slowViews: Set<string>;
  /** Cached check findings for slow queries, keyed by SQL. */
  findings: LRUCache<string, Finding[]>;
  /** Only for a federation: the catalogs that it was built from, with the ids that prefix their tables. */
  members?: { id: string; catalog: Catalog }[];
}

interface CacheEntry {
  version: Required<DatabaseVersion>;
  location: DatabaseLocation;
  startedAt: number;
  /** When `version` was last read. */
  checkedAt: number;
  /** Undefined once it has failed. */
  loading?: Promise<Catalog>;
  /** The result of `loading` or, if that fails, the catalog before it. */
  latest: Promise<Catalog | undefined>;
}

/** A database server's rows may change continuously, so its profile is renewed by age. */
const remoteMaxAgeMs = 300_000;

const maxEarlierVersions = 8;

const catalogs = new LRUCache<string, CacheEntry>({ max: 64 });

const federatedCatalogs = new LRUCache<string, { version: string; loading: Promise<Catalog> }>({ max: 16 });

/** Callers share one profiling run, so it does not stop when one of them cancels. */
export async function loadCatalog(services: Services, source: ServedSource): Promise<Catalog> {
  if (source.members) return loadFederatedCatalog(services, source, source.members);
  const { isRemote, schemaCheckIntervalMs = 0 } = engineTraits[getDialect(source.location).name];
  const recent = catalogs.get(source.key);
  const isSameUrl = isDeepStrictEqual(recent?.location, source.location);
  if (recent?.loading && isSameUrl && performance.now() - recent.checkedAt < schemaCheckIntervalMs)
    return recent.loading;

  const { schema, data } = await services.jobs.getVersion(source.location);
  const isVersioned = data !== undefined && !isRemote;
  const checkedAt = performance.now();
  const cached = catalogs.get(source.key);
  if (cached?.loading && cached.version.schema === schema) {
    cached.checkedAt = checkedAt;
    if (isVersioned ? cached.version.data === data : Date.now() - cached.startedAt < remoteMaxAgeMs)
      return cached.loading;
  }

  const version = { schema, data: isVersioned ? data : crypto.randomUUID() };
  const previous = cached?.latest ?? Promise.resolve(undefined);
  const loading = previous.then((catalog) => refreshCatalog(services, source, version, catalog));
  const latest = loading.catch(() => {
    entry.loading = undefined;
    return previous;
  });
  const entry: CacheEntry = { version, location: source.location, startedAt: Date.now(), checkedAt, loading, latest };
  catalogs.set(source.key, entry);
  return loading;
}

/** Builds the catalog again whenever a member's catalog or definitions change. */
async function loadFederatedCatalog(
  services: Services,
  source: ServedSource,
  sources: ServedSource[],
): Promise<Catalog> {
  const { combineProfiles } = await import("./federation/combine-profiles");
  const members = await Promise.all(
    sources.map(async (member) => {
      const catalog = await loadCatalog(services, member);
      const version = `${catalog.version}/${(await readDefinitions(member)).version}`;
      const joins = (await readDefinedJoins(member, catalog)) ?? catalog.joins;
      return { id: member.id, source: member, catalog, version, profile: { ...catalog, joins } };
    }),
  );
  // Each account can have its own ids for the members, and so its own table names.
  const key = JSON.stringify([source.key, source.location]);
  const version = members.map((member) => member.version).join();
  const cached = federatedCatalogs.get(key);
  if (cached?.version === version) return cached.loading;
  const loading = combineProfiles(services, members).then((profile) => ({
    ...createCatalog(source, profile, version),
    members,
  }));
  federatedCatalogs.set(key, { version, loading });
  loading.catch(() => federatedCatalogs.delete(key));
  return loading;
}

async function refreshCatalog(
  services: Services,
  source: ServedSource,
  version: Required<DatabaseVersion>,
  previous?: Catalog,
): Promise<Catalog> {
  const isFile = "path" in source.location;
  const knownProfile = previous ?? (isFile ? await readStoredProfile(source) : undefined);
  const profile = await refreshProfile(services, source, version, knownProfile);
  if (isFile && profile !== knownProfile) scheduleProfileWrite(source, profile);
  if (profile === previous) return Object.assign(previous, { source, dataVersion: version.data });
  return createCatalog(source, profile, version.data, previous);
}

function createCatalog(
  source: ServedSource,
  profile: DatabaseProfile,
  dataVersion: string,
  previous?: Catalog,
): Catalog {
  const stems = previous?.schemaVersion === profile.schemaVersion ? previous.stems : listNameStems(profile.tables);
  return {
    ...profile,
    version: crypto.randomUUID(),
    source,
    dialect: getDialect(source.location),
    dataVersion,
    earlierTables: listEarlierTables(profile, previous),
    stems,
    slowViews: new Set(),
    findings: new LRUCache({ max: 50 }),
  };
}

function listNameStems(tables: TableProfile[]): Set<string> {
  const names = new Set(tables.flatMap((table) => [table, ...table.columns].map(({ name }) => name)));
  return new Set([...names].flatMap(splitIdentifier).map(stemWord));
}

function listEarlierTables(profile: DatabaseProfile, previous?: Catalog): Catalog["earlierTables"] {
  if (previous?.joins !== profile.joins) return [];
  return [[previous.version, previous.tables], ...previous.earlierTables.slice(0, maxEarlierVersions - 1)];
}

/** The tables that changed since `version`. Undefined if that version is unknown, or has another schema or other joins. */
export function listChangedTables(catalog: Catalog, version: string | undefined): TableProfile[] | undefined {
  if (version === catalog.version) return [];
  const [, earlier] = catalog.earlierTables.find(([earlierVersion]) => earlierVersion === version) ?? [];
  return earlier && catalog.tables.filter((table, index) => table !== earlier[index]);
}

export function listTableJoins({ joins }: DatabaseProfile, table: TableProfile): Join[] {
  return joins.filter(({ from, to }) => from.table === table.name || to.table === table.name);
}
