import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { copyDatabase } from "../connectors/sqlite/copy-database";
import { makeDisposable } from "../connectors/sqlite/make-disposable";
import { openForWriting } from "../connectors/sqlite/open";
import type { JobContext } from "../runner-pool/job";
import { checkBackupPreconditions, type WriteTarget } from "../writes/undo-backups";

export const getPreviousVersionPath = ({ directory }: WriteTarget): string => join(directory, "earlier.sqlite");

/** Saves the upload's current version, then runs `change`. Returns the reason if no backup could be made. */
export async function modifyWithBackup(
  upload: WriteTarget,
  job: JobContext,
  change: () => unknown,
): Promise<string | undefined> {
  const backupPath = getPreviousVersionPath(upload);
  const temporaryPath = `${backupPath}.${process.pid}`;
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => rmSync(temporaryPath, { force: true }));
  using database = makeDisposable(openForWriting(upload.path, job.limits));
  // With a WAL, queries go on reading the old rows until the new ones are committed.
  database.pragma("journal_mode = WAL");

  const skipReason = checkBackupPreconditions(database, upload, job.limits);
  if (!skipReason) await copyDatabase({ from: upload.path, to: temporaryPath }, job);
  job.setCancellable(false);
  await change();
  if (skipReason) rmSync(backupPath, { force: true });
  else renameSync(temporaryPath, backupPath);
  return skipReason;
}

/** Swaps the current and previous versions, so that a restore can itself be undone. */
export async function restorePreviousVersion(upload: WriteTarget, job: JobContext): Promise<void> {
  await modifyWithBackup(upload, job, () =>
    copyDatabase({ from: getPreviousVersionPath(upload), to: upload.path }, job),
  );
}
