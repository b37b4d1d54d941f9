import { existsSync } from "node:fs";
import type { Database } from "better-sqlite3";
import { compileQuery } from "@/core/sql/compile-query";
import type { RowKey } from "@/core/sql/select-query";
import type { Connection } from "../../connectors/connection";
import type { DatabaseJobContext } from "../../connectors/job-context";
import { getReadConnection } from "../../connectors/sqlite/connection-cache";
import { createConnection } from "../../connectors/sqlite/connector";
import { prepareCached } from "../../connectors/sqlite/statement-cache";
import { computeDirectorySignature, listDocuments } from "../documents/list-files";
import { listUnreadableDocuments } from "../documents/store";
import { isRemoteTarget, type SearchTarget } from "../target";
import { CorruptIndexError, guardIndexRead } from "./corruption";
import { type IndexState, readBuiltIndexState, serializeIndexDefinition } from "./format";
import { IndexReader } from "./index-reader";
import { resolveRowKey } from "./row-key";

/** The source versions that an index must reflect to be searched. */
export interface FreshnessRequirement {
  /** The signature of each database, by its key. */
  signatures: Record<string, string>;
  /**
   * A scan started after this time also counts as fresh; otherwise a continuously changing database could never be
   * searched.
   */
  requestedAt: number;
}

export interface OpenSearchIndex {
  target: SearchTarget;
  database: Database;
  reader: IndexReader;
  rowKey: RowKey;
  /** The documents that could not be indexed. */
  listSkipped(): { source: string; reason: string }[];
}

export type SearchAttempt<Result> = { result: Result } | { stale: string[]; isCorrupt?: boolean };

/** Runs `search` on a snapshot of each index, or returns the paths of the stale indexes. */
export async function withSearchIndexes<Result>(
  targets: SearchTarget[],
  freshness: FreshnessRequirement,
  job: DatabaseJobContext,
  search: (indexes: OpenSearchIndex[]) => Promise<Result>,
): Promise<SearchAttempt<Result>> {
  using snapshots = new DisposableStack();
  try {
    const indexes: OpenSearchIndex[] = [];
    const stale: string[] = [];
    for (const target of targets) {
      const snapshot = snapshots.use(openIndexSnapshot(target, job));
      if (snapshot && (await isIndexFresh(snapshot.state, target, freshness, job)))
        indexes.push(await toOpenIndex(snapshot, target, job));
      else stale.push(target.indexPath);
    }
    return stale.length > 0 ? { stale } : { result: await search(indexes) };
  } catch (error) {
    if (error instanceof CorruptIndexError) return { stale: [error.indexPath], isCorrupt: true };
    throw error;
  }
}

interface Snapshot extends Disposable {
  index: Database;
  state: IndexState;
}

/** The database that has the indexed table. The passages of documents are a table of the index itself. */
export async function connectToRows(
  index: Database,
  target: SearchTarget,
  job: DatabaseJobContext,
): Promise<Connection> {
  return target.kind === "documents"
    ? createConnection(index, target.indexPath, job.limits)
    : job.connect(target.location);
}

async function toOpenIndex(
  { index, state }: Snapshot,
  target: SearchTarget,
  job: DatabaseJobContext,
): Promise<OpenSearchIndex> {
  const isDocuments = target.kind === "documents";
  return {
    target,
    database: index,
    reader: new IndexReader(index, state, target.table.fields.length),
    rowKey: await resolveRowKey(await connectToRows(index, target, job), target.table),
    listSkipped: () => (isDocuments ? guardIndexRead(target.indexPath, () => listUnreadableDocuments(index)) : []),
  };
}

/**
 * Returns undefined if the index is missing, unreadable or being written. A build then repairs it or reports the error.
 */
export function openIndexSnapshot({ indexPath }: SearchTarget, job: DatabaseJobContext): Snapshot | undefined {
  // Opening it would wait for the writer, and keep a runner from other queries.
  if (existsSync(`${indexPath}-journal`)) return undefined;
  let index: Database | undefined;
  try {
    index = getReadConnection(indexPath, job);
    prepareCached(index, "BEGIN").run();
    return { index, state: readBuiltIndexState(index), [Symbol.dispose]: () => closeIndexSnapshot(index) };
  } catch {
    closeIndexSnapshot(index);
    return undefined;
  }
}

function closeIndexSnapshot(index?: Database): void {
  if (index?.inTransaction) prepareCached(index, "ROLLBACK").run();
}

export async function isIndexFresh(
  state: IndexState,
  target: SearchTarget,
  { signatures, requestedAt }: FreshnessRequirement,
  job: DatabaseJobContext,
): Promise<boolean> {
  if (state.definition !== serializeIndexDefinition(target.table)) return false;
  // Ignore a `scannedAt` in the future: the clock was set back.
  if (state.scannedAt > requestedAt && state.scannedAt <= Date.now()) return true;
  return isUnchangedSinceScan(
    state,
    signatures[target.source] ?? computeDirectorySignature(listDocuments(target.path)),
    target,
    job,
  );
}

/** Compares signatures. A non-deterministic view, such as one that calls `date()`, always counts as changed. */
export async function isUnchangedSinceScan(
  state: IndexState,
  signature: string,
  target: SearchTarget,
  job: DatabaseJobContext,
): Promise<boolean> {
  if (state.signature !== signature) return false;
  if (!target.isView || isRemoteTarget(target)) return true;
  const connection = await job.connect(target.location);
  const from = { type: "table", table: target.table.id ?? { name: target.table.name } } as const;
  const sql = compileQuery({ select: [{ expression: { type: "allColumns" } }], from }, connection.dialect);
  return connection.isRepeatable?.({ sql }) ?? false;
}
