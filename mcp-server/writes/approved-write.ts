import { randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "better-sqlite3";
import { AskliteError, toErrorBody } from "@/core/contract/errors";
import type { ToolOutput } from "@/core/contract/tools";
import type { WriteEffect } from "@/core/contract/tools/writes";
import { getFileSignature } from "../connectors/file-signature";
import { getReadConnection } from "../connectors/sqlite/connection-cache";
import { guardWrite } from "../connectors/sqlite/guard";
import { createLockTimeoutError } from "../connectors/sqlite/sqlite-errors";
import type { JobContext } from "../runner-pool/job";
import { measureWrite } from "./run-statement";
import { commitWithRetry, withWriteLock } from "./transaction";
import { checkBackupPreconditions, getBackupPath, recordUndo, type WriteTarget } from "./undo-backups";

interface WriteRequest extends WriteTarget {
  sql: string;
}

export const backupPagesPerStep = 10_000;

export function dryRunWrite(write: WriteRequest, job: JobContext): Promise<WriteEffect> {
  guardWrite(write.sql, job.limits);
  return withWriteLock(write.path, job, (database) => {
    // Keep dirty pages in memory, so that a dry run neither blocks readers nor modifies the file, which would
    // invalidate the last write's Undo.
    database.pragma("cache_spill = 50000");
    const no_undo = checkBackupPreconditions(database, write, job.limits);
    return { ...measureWrite(database, write.sql, job.limits), no_undo };
  });
}

export function applyWrite(
  write: WriteRequest & { approved: WriteEffect },
  job: JobContext,
): Promise<ToolOutput<"apply_write">> {
  const { path, sql, approved } = write;
  const id = `${Date.now()}-${randomUUID()}`;
  const temporaryPath = `${getBackupPath(write, id)}.draft`;
  return withWriteLock(path, job, async (database) => {
    const no_undo = checkBackupPreconditions(database, write, job.limits);
    if (no_undo && !approved.no_undo) throw createReapprovalError(no_undo);
    // The write lock blocks other writers but not this reader, so the backup is exactly the pre-write state.
    if (!no_undo) await getReadConnection(path, job).backup(temporaryPath, { progress: () => backupPagesPerStep });
    if (!no_undo && !existsSync(temporaryPath)) throw createLockTimeoutError(job.limits);
    const previousSignature = getFileSignature(path);
    const version = getDataVersion(database);

    const effect = measureWrite(database, sql, job.limits);
    assertEffectMatches(effect, approved);
    await commitWithRetry(database, job);
    // After a write that changed nothing, the previous write can still be undone.
    if (no_undo || getFileSignature(path) === previousSignature) return { ...effect, no_undo };

    try {
      renameSync(temporaryPath, getBackupPath(write, id));
      recordUndo(write, id, await waitForStableSignature(database, path, version));
      return { ...effect, undo_id: id };
    } catch (error) {
      // The write itself has succeeded, and must not be reported as failed.
      return { ...effect, no_undo: toErrorBody(error).message };
    }
  }).finally(() => rmSync(temporaryPath, { force: true }));
}

function assertEffectMatches(effect: WriteEffect, approved: WriteEffect): void {
  const serializeEffect = ({ rows_affected, rows_changed, rows_replaced, drops }: WriteEffect): string =>
    JSON.stringify([rows_affected, rows_changed, rows_replaced, drops.map(({ type, name }) => [type, name])]);
  if (serializeEffect(effect) === serializeEffect(approved)) return;
  const counts = `it would now change ${effect.rows_changed} row(s), where ${approved.rows_changed} were approved`;
  const difference = effect.rows_changed === approved.rows_changed ? "it would now do something else" : counts;
  throw createReapprovalError(`The database has changed since the trial run: ${difference}.`);
}

function createReapprovalError(reason: string): AskliteError {
  return new AskliteError("conflict", `${reason} Nothing was changed.`, "Look at the write again before approving it.");
}

/** Changes when another connection commits, and not when this one does. */
function getDataVersion(database: Database): unknown {
  return database.pragma("data_version", { simple: true });
}

/** The file's signature just after this connection's commit. Any later write is sure to change it. */
async function waitForStableSignature(database: Database, path: string, version: unknown): Promise<string> {
  database.pragma("busy_timeout = 250");
  // Checkpoint now: a later checkpoint would change the signature like another write.
  database.pragma("wal_checkpoint(TRUNCATE)");
  const signature = getFileSignature(path);
  // Wait one tick of the file system's timestamp resolution, which can be two seconds.
  await sleep(statSync(path).mtimeMs % 1_000 === 0 ? 2_100 : 25);
  if (getDataVersion(database) !== version) throw new AskliteError("conflict", "Another program has written since.");
  return signature;
}
