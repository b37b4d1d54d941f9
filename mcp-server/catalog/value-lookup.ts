import { setTimeout as sleep } from "node:timers/promises";
import { type ErrorCode, toErrorBody } from "@/core/contract/errors";
import type { ValueMatch } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import { foldWords, stemWord } from "@/core/text/words";
import { engineTraits } from "../connectors/engine-traits";
import { qualifyTable } from "../connectors/federation/member-tables";
import type { Services } from "../services";
import type { Catalog } from "./catalog";
import { buildDeepIndexJob, lookUpValuesJob } from "./jobs";
import type { TableRecord } from "./refresh-profile";
import { createValueIndexTable, type ValueIndexTable } from "./values/index-plan";
import type { ValueSearch, ValueSearchResult } from "./values/search-indexes";

interface Build {
  finished: Promise<void>;
  /** Lookups wait for the build until this timestamp. */
  waitUntil: number;
  /** No new build starts before this timestamp. */
  cooldownUntil: number;
}

/** Lookups wait only for indexes up to this size, which build in about a second. */
const maxAwaitedCells = 450_000;
const maxWaitMs = 3_000;
/** Limits indexing to a tenth of the time for a database that changes continuously. */
const cooldownFactor = 9;
const failureCooldownMs = 60_000;

const indexErrorCodes: ErrorCode[] = ["disk_full", "bad_file", "sql_error", "internal"];

const builds = new Map<string, Build>();
const indexTables = new WeakMap<TableRecord, ValueIndexTable>();

function listIndexTables({ records }: Catalog): ValueIndexTable[] {
  return [...records.values()]
    .filter(({ schema }) => !schema.isComputed)
    .map((record) =>
      indexTables.getOrInsertComputed(record, ({ schema, profile, version }) =>
        createValueIndexTable(schema, profile, version),
      ),
    )
    .filter(({ cellCount }) => cellCount > 0);
}

function qualifyMatch(memberId: string, match: ValueMatch): ValueMatch {
  return { ...match, table: qualifyTable(memberId, match.table).name };
}

/** A federation has no indexes of its own. */
async function searchMemberValues(
  members: NonNullable<Catalog["members"]>,
  { texts }: ValueSearch,
  searchMember: (catalog: Catalog) => Promise<ValueSearchResult>,
): Promise<ValueSearchResult> {
  const results = await Promise.all(members.map(async ({ id, catalog }) => ({ id, ...(await searchMember(catalog)) })));
  const listTables = (field: "staleTables" | "incompleteTables"): string[] =>
    results.flatMap((result) => result[field].map((table) => qualifyTable(result.id, table).name));
  return {
    matches: texts.map((_, index) =>
      results.flatMap(({ id, matches }) => (matches[index] ?? []).map((match) => qualifyMatch(id, match))),
    ),
    staleTables: listTables("staleTables"),
    incompleteTables: listTables("incompleteTables"),
  };
}

/** Searches the value indexes, after updating the quick index for the tables that have changed. */
export async function searchValues(
  services: Services,
  catalog: Catalog,
  search: ValueSearch,
  signal?: AbortSignal,
): Promise<ValueSearchResult> {
  if (catalog.members)
    return searchMemberValues(catalog.members, search, (member) => searchValues(services, member, search, signal));
  const { location, directory } = catalog.source;
  const tables = listIndexTables(catalog);
  const versions = tables.map(({ schema, version }): [string, string] => [schema.name, version]);
  const request = { location, directory, versions, ...search };
  try {
    const result = await services.jobs.run(lookUpValuesJob, request, { signal });
    if (result.staleTables.length === 0) return result;
    const staleNames = new Set(result.staleTables);
    const staleTables = tables.filter(({ schema }) => staleNames.has(schema.name));
    return await services.jobs.run(lookUpValuesJob, { ...request, staleTables }, { signal });
  } catch (error) {
    // On an index error, such as a full disk, return no matches so that the schema is still served.
    if (!indexErrorCodes.includes(toErrorBody(error).code)) throw error;
    reportFailure(catalog, error);
    const names = versions.map(([name]) => name);
    return { matches: search.texts.map(() => []), staleTables: names, incompleteTables: names };
  }
}

/** Finds stored values that match `question`. A large table is searched by sample until its index is built. */
export async function findValueMatches(
  services: Services,
  catalog: Catalog,
  question: string,
  signal?: AbortSignal,
): Promise<ValueMatch[]> {
  if (catalog.members) {
    const matches = catalog.members.map(async ({ id, catalog: member }) =>
      (await findValueMatches(services, { ...member, stems: catalog.stems }, question, signal)).map((match) =>
        qualifyMatch(id, match),
      ),
    );
    return (await Promise.all(matches)).flat();
  }
  const schemaStems = foldWords(question)
    .map(stemWord)
    .filter((stem) => catalog.stems.has(stem));
  const search = { texts: [question], schemaStems };
  const result = await searchValues(services, catalog, search, signal);
  // A remote table is never scanned, so its sample is final.
  const needsBuild =
    result.incompleteTables.length > result.staleTables.length && !engineTraits[catalog.dialect.name].isRemote;
  const build = needsBuild ? startDeepBuild(services, catalog) : undefined;
  if (!build || Date.now() >= build.waitUntil) return listReliableMatches(catalog, result);
  await Promise.race([build.finished, sleep(build.waitUntil - Date.now(), undefined, { ref: false })]);
  return listReliableMatches(catalog, await searchValues(services, catalog, search, signal));
}

/** Drops partial matches from a sampled table unless the sample has every distinct value. */
function listReliableMatches({ records }: Catalog, { matches, incompleteTables }: ValueSearchResult): ValueMatch[] {
  return matches.flat().filter(({ table, column, match }) => {
    if (match === "exact" || match === "plural" || !incompleteTables.includes(table)) return true;
    const profile = findByName(records.get(table)?.profile.columns ?? [], column);
    return profile !== undefined && profile.distinct === profile.samples.length;
  });
}

/** Builds the indexes before the first question. Errors are ignored here; the next lookup reports them. */
export function warmValueIndexes(services: Services, catalog: Catalog): void {
  findValueMatches(services, catalog, "").catch(() => undefined);
}

function startDeepBuild(services: Services, catalog: Catalog): Build {
  const { key, location, directory } = catalog.source;
  const previousBuild = builds.get(key);
  const started = Date.now();
  if (previousBuild && started < previousBuild.cooldownUntil) return previousBuild;

  const tables = listIndexTables(catalog);
  const isLowPriority = tables.reduce((sum, { cellCount }) => sum + cellCount, 0) > maxAwaitedCells;
  const build: Build = {
    waitUntil: isLowPriority ? started : started + maxWaitMs,
    cooldownUntil: Number.POSITIVE_INFINITY,
    finished: services.jobs.run(buildDeepIndexJob, { location, directory, tables, isLowPriority }).then(
      () => {
        build.cooldownUntil = Date.now() + (isLowPriority ? (Date.now() - started) * cooldownFactor : 0);
      },
      (error: unknown) => {
        build.cooldownUntil = Date.now() + failureCooldownMs;
        reportFailure(catalog, error);
      },
    ),
  };
  builds.set(key, build);
  return build;
}

function reportFailure({ source }: Catalog, error: unknown): void {
  const { code, message } = toErrorBody(error);
  if (code !== "cancelled") console.error(`The values of ${source.id} could not be indexed: ${message}`);
}
