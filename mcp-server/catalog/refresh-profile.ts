import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import type { Join, TableProfile } from "@/core/contract/schema";
import type { DatabaseLocation, DatabaseVersion, TableSchema } from "../connectors/connection";
import { engineTraits } from "../connectors/engine-traits";
import { getDialect } from "../connectors/registry";
import type { Services } from "../services";
import type { ServedSource } from "../sources/sources";
import { confirmJoinsJob, getTableVersionsJob, listTablesJob, profileTablesJob } from "./jobs";
import { createUnreadableProfile, inferViewProfile } from "./profile/declared-profile";
import { getKeySignature, type JoinCandidate, listJoinCandidates, selectJoins } from "./profile/join-candidates";
import type { ProfiledTable } from "./profile/profile-table";

/** A table or view. The record and its parts keep their identity for as long as the table is unchanged. */
export interface TableRecord extends ProfiledTable {
  schema: TableSchema;
  /** Changes whenever the table's rows may have. Empty for a view. */
  version: string;
}

export interface DatabaseProfile {
  tables: TableProfile[];
  joins: Join[];
  /** Tables and views profiled from their declarations only. */
  unread: string[];
  /** By name, in the order of `tables`. */
  records: Map<string, TableRecord>;
  schemaVersion: string;
  joinCandidates: (JoinCandidate & { isConfirmed?: boolean })[];
}

/**
 * Imported copies rarely change and often have mixed-type columns, so they get a larger scan budget than live
 * databases.
 */
const scanRowBudgets = { copy: 20_000_000, inPlace: 500_000 };
/** Profiling a remote source mostly waits for the network. */
const remoteJobCount = 3;
const minTablesPerJob = 100;

/** Profiles the tables that have changed since `previous`. Returns `previous` itself if none has. */
export async function refreshProfile(
  services: Services,
  source: ServedSource,
  version: Required<DatabaseVersion>,
  previous?: DatabaseProfile,
): Promise<DatabaseProfile> {
  const { location } = source;
  const dialect = getDialect(location);
  const versions = await services.jobs.run(getTableVersionsJob, { location });
  const schemaVersion = versions?.schema ?? version.schema;
  const isSameSchema = previous?.schemaVersion === schemaVersion;
  const schemas = isSameSchema
    ? Array.from(previous.records.values(), ({ schema }) => schema)
    : await services.jobs.run(listTablesJob, { location });

  const tableVersions = new Map(versions?.tables);
  const getVersion = ({ name }: TableSchema): string => tableVersions.get(name) ?? version.data;
  const findUnchanged = (schema: TableSchema): TableRecord | undefined => {
    const record = previous?.records.get(schema.name);
    const isUnchanged =
      record?.version === getVersion(schema) && (isSameSchema || isDeepStrictEqual(record.schema, schema));
    return isUnchanged ? record : undefined;
  };
  const stored = schemas.filter(({ isComputed, error }) => !isComputed && error === undefined);
  const changed = stored.filter((schema) => !findUnchanged(schema));
  if (isSameSchema && changed.length === 0) return previous;

  const profiled = await profileInBatches(services, source, changed, stored.length);
  const storedRecords = new Map(
    stored.map((schema) => {
      const record = findUnchanged(schema) ?? { ...profiled.get(schema.name), schema, version: getVersion(schema) };
      return [schema.name, record as TableRecord];
    }),
  );
  const storedProfiles = new Map(Array.from(storedRecords, ([name, { profile }]) => [name, profile]));
  const createUnreadRecord = (schema: TableSchema): TableRecord => {
    const { name, error } = schema;
    const profile = error ? createUnreadableProfile(schema, error) : inferViewProfile(schema, dialect, storedProfiles);
    const [record, previousRecord] = [{ profile, schema, version: "" }, previous?.records.get(name)];
    return previousRecord && isDeepStrictEqual(previousRecord, record) ? previousRecord : record;
  };
  const records = new Map(
    schemas.map((schema) => [schema.name, storedRecords.get(schema.name) ?? createUnreadRecord(schema)]),
  );
  return {
    tables: Array.from(records.values(), ({ profile }) => profile),
    unread: schemas.filter(({ isComputed, error }) => isComputed && !error).map(({ name }) => name),
    records,
    schemaVersion,
    ...(await refreshJoins(services, source, storedRecords, isSameSchema ? previous : undefined)),
  };
}

async function profileInBatches(
  services: Services,
  { location, origin }: ServedSource,
  schemas: TableSchema[],
  tableCount: number,
): Promise<Map<string, ProfiledTable>> {
  const jobCount = Math.min(services.jobs.maxParallelJobs, Math.ceil(schemas.length / minTablesPerJob));
  const scanRows = (origin === "file" ? scanRowBudgets.inPlace : scanRowBudgets.copy) / jobCount;
  const results = await runInBatches(location, schemas, jobCount, (batch) =>
    services.jobs.run(profileTablesJob, { location, schemas: batch, tableCount, scanRows }),
  );
  return new Map(results.map((table) => [table.profile.name, table]));
}

/** Divides `items` among `localJobCount` jobs or, for a remote source, into one job each, since a job has the query time limit. */
async function runInBatches<Item, Result>(
  location: DatabaseLocation,
  items: Item[],
  localJobCount: number,
  runJob: (batch: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const { isRemote } = engineTraits[getDialect(location).name];
  const batchSize = isRemote ? 1 : Math.ceil(items.length / localJobCount);
  const batches = Map.groupBy(items, (_, index) => Math.floor(index / batchSize)).values();
  return (await pLimit(isRemote ? remoteJobCount : Math.max(1, localJobCount)).map(batches, runJob)).flat();
}

/** Lists declared and inferred joins. `previous` has the same schema; only joins of changed tables are probed again. */
async function refreshJoins(
  services: Services,
  { location }: ServedSource,
  records: Map<string, TableRecord>,
  previous?: DatabaseProfile,
): Promise<Pick<DatabaseProfile, "joins" | "joinCandidates">> {
  const getProfile = (name: string): TableProfile => records.get(name)?.profile as TableProfile;
  const isReadable = (name: string): boolean => records.has(name) && !getProfile(name).error;
  const declared = [...records.values()]
    .flatMap(({ schema }) => schema.foreignKeys)
    .filter(({ from, to }) => isReadable(from.table) && isReadable(to.table));

  const changedNames = new Set(records.keys().filter((name) => previous?.records.get(name) !== records.get(name)));
  const hasSameKeys = (name: string): boolean => {
    const profile = previous?.records.get(name)?.profile;
    return profile !== undefined && getKeySignature(profile) === getKeySignature(getProfile(name));
  };
  const candidates =
    previous && changedNames.values().every(hasSameKeys)
      ? previous.joinCandidates
      : listJoinCandidates([...records.keys()].map(getProfile), declared);

  const getKey = ({ from, to }: JoinCandidate): string => [from.table, from.column, to.table, to.column].join("\0");
  const isAffected = ({ from, to }: JoinCandidate): boolean =>
    changedNames.has(from.table) || changedNames.has(to.table);
  const verdicts = new Map(previous?.joinCandidates.map((candidate) => [getKey(candidate), candidate.isConfirmed]));
  const pending = candidates.filter((candidate) => isAffected(candidate) || !verdicts.has(getKey(candidate)));
  if (pending.length > 0) {
    const results = await runInBatches(location, pending, 1, (batch) => {
      const tables = [...new Set(batch.flatMap(({ from, to }) => [from.table, to.table]))].map(getProfile);
      return services.jobs.run(confirmJoinsJob, { location, candidates: batch, tables });
    });
    for (const [index, candidate] of pending.entries()) verdicts.set(getKey(candidate), results[index]);
  }
  const joinCandidates = candidates.map((candidate) => ({
    ...candidate,
    isConfirmed: verdicts.get(getKey(candidate)),
  }));
  const joins = [...declared, ...selectJoins(joinCandidates.filter(({ isConfirmed }) => isConfirmed))];
  return { joinCandidates, joins: previous && isDeepStrictEqual(joins, previous.joins) ? previous.joins : joins };
}
