import { existsSync, rmSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";
import { toErrorBody } from "@/core/contract/errors";
import type { DatabaseJobContext } from "../../connectors/job-context";
import { getReadConnection } from "../../connectors/sqlite/connection-cache";
import { makeDisposable } from "../../connectors/sqlite/make-disposable";
import { withFileLock } from "../../sources/lock";
import { computeDirectorySignature, listDocuments } from "../documents/list-files";
import { storePassages } from "../documents/store";
import { isRemoteTarget, type SearchTarget } from "../target";
import { packCommonTerms } from "./common-terms";
import { isCorruptionError } from "./corruption";
import { readIndexState, serializeIndexDefinition } from "./format";
import { connectToRows, isUnchangedSinceScan } from "./open-index";
import { resolveRowKey } from "./row-key";
import { createStreamingScan, type TableScan } from "./scan-rows";
import { createSqliteScan } from "./sqlite-scan";
import { syncIndex } from "./sync-index";

export type BuildMode = "update" | "rebuild" | "optimise";

export interface IndexBuildRequest {
  target: SearchTarget;
  mode: BuildMode;
  /** A database's signature at `scannedAt`. Only the server process can read it. */
  signature?: string;
  scannedAt: number;
  /** The build fails if it has to write more pages than this. */
  maxPages?: number;
  /** The keys of pages that were found unchanged after `scannedAt`. */
  unchangedPages?: string[];
}

/** A commit waits this long for searches to finish reading. */
const busyTimeoutMs = 60_000;
const maxRemovedDocs = 5_000;

export function buildSearchIndex(request: IndexBuildRequest, job: DatabaseJobContext): Promise<void> {
  const { indexPath } = request.target;
  return withFileLock(`${indexPath}.lock`, async () => {
    if (request.mode !== "rebuild" && existsSync(indexPath)) {
      try {
        if (await writeIndex(request, job)) return;
      } catch (error) {
        // A document's passages are read from the index itself, through a connection that translates errors.
        const isUnreadable = request.target.kind === "documents" && toErrorBody(error).code === "bad_file";
        if (!isUnreadable && !isCorruptionError(error)) throw error;
      }
    }
    for (const path of [indexPath, `${indexPath}-journal`]) rmSync(path, { force: true });
    await writeIndex(request, job);
  });
}

/**
 * Writes in one transaction, so that a killed build keeps the previous index. Returns false if a full rebuild is
 * needed.
 */
async function writeIndex(request: IndexBuildRequest, job: DatabaseJobContext): Promise<boolean> {
  using index = makeDisposable(new Sqlite(request.target.indexPath, { timeout: busyTimeoutMs }));
  if (!canUpdateIncrementally(index, request.target)) return false;
  index.exec("BEGIN IMMEDIATE");
  await updateIndex(index, request, job);
  job.verifyReads();
  index.exec("COMMIT");
  if (request.mode === "optimise") optimiseIndex(index, request.target);
  return true;
}

function optimiseIndex(index: Database, { table }: SearchTarget): void {
  index.transaction(packCommonTerms)(index, table.fields.length);
  index.exec("VACUUM");
}

function canUpdateIncrementally(index: Database, { table }: SearchTarget): boolean {
  const state = readIndexState(index);
  if (!state) return true;
  // A removed row keeps its doc id, which costs memory in every search.
  return state.definition === serializeIndexDefinition(table) && state.docCount <= 2 * state.rowCount + maxRemovedDocs;
}

async function updateIndex(index: Database, request: IndexBuildRequest, job: DatabaseJobContext): Promise<void> {
  const { table, path, kind, label, rowCount } = request.target;
  const files = kind === "documents" ? listDocuments(path) : undefined;
  const signature = request.signature ?? computeDirectorySignature(files ?? []);
  const state = readIndexState(index);
  // A database server has no data version, so a requested build always scans it.
  if (state && !isRemoteTarget(request.target) && (await isUnchangedSinceScan(state, signature, request.target, job)))
    return;

  if (files) await storePassages(index, files, job);
  await syncIndex(index, {
    scan: await createScan(index, request.target, job),
    table,
    sourceVersion: { signature, scannedAt: request.scannedAt },
    maxPages: request.maxPages,
    unchangedPages: request.unchangedPages,
    onProgress: (progress) => {
      const total = rowCount === null ? undefined : Math.max(rowCount, progress);
      job.progress({ progress, total, message: `Indexing ${label}` });
    },
  });
}

export async function createScan(index: Database, target: SearchTarget, job: DatabaseJobContext): Promise<TableScan> {
  const connection = await connectToRows(index, target, job);
  if (connection.dialect.name !== "sqlite") return createStreamingScan(connection, target.table);
  const database = target.kind === "documents" ? index : getReadConnection(target.path, job);
  return createSqliteScan(database, target.table, await resolveRowKey(connection, target.table), job.limits);
}
