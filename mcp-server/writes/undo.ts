import { setTimeout as sleep } from "node:timers/promises";
import type { BackupMetadata } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import { makeDisposable } from "../connectors/sqlite/make-disposable";
import { openForWriting } from "../connectors/sqlite/open";
import { createLockTimeoutError } from "../connectors/sqlite/sqlite-errors";
import type { JobContext } from "../runner-pool/job";
import { backupPagesPerStep } from "./approved-write";
import { lockRetryMs } from "./transaction";
import { findUndoableWriteId, getBackupPath, type WriteTarget } from "./undo-backups";

/** Restores a backup with SQLite's backup API, in one transaction, so that open connections see the change. */
export async function undoWrite(target: WriteTarget & { id: string }, job: JobContext): Promise<void> {
  const assertUnchanged = (): void => {
    if (findUndoableWriteId(target) === target.id) return;
    const message = "This write can no longer be undone: the database may have changed since.";
    throw new AskliteError("conflict", message, "Undoing it would lose those changes too.");
  };
  assertUnchanged();

  const progress = ({ totalPages, remainingPages }: BackupMetadata): number => {
    // The first step takes the write lock and copies no pages, so no write can follow this check.
    if (remainingPages === totalPages) assertUnchanged();
    if (remainingPages <= backupPagesPerStep) job.setCancellable(false);
    return backupPagesPerStep;
  };
  const deadline = Date.now() + job.limits.lockWaitMs;
  // A read-only connection would leave a WAL and its index beside the copy.
  using copy = makeDisposable(openForWriting(getBackupPath(target, target.id), job.limits));
  // When the database is locked, the driver reports a finished backup of no pages.
  while ((await copy.backup(target.path, { progress })).totalPages === 0) {
    if (Date.now() > deadline) throw createLockTimeoutError(job.limits);
    await sleep(lockRetryMs);
  }
}
