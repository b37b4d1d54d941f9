import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "better-sqlite3";
import { makeDisposable } from "../connectors/sqlite/make-disposable";
import { openForWriting } from "../connectors/sqlite/open";
import { isSqliteBusyError } from "../connectors/sqlite/sqlite-errors";
import type { JobContext } from "../runner-pool/job";

export const lockRetryMs = 10;

/** Runs `callback` under the database's write lock. Uncommitted changes are rolled back. */
export async function withWriteLock<Result>(
  path: string,
  job: JobContext,
  callback: (database: Database) => Result | Promise<Result>,
): Promise<Result> {
  using database = makeDisposable(openForWriting(path, job.limits));
  database.exec("BEGIN IMMEDIATE");
  return await callback(database);
}

/**
 * Retries in JavaScript instead of using busy_timeout, so that the job can be cancelled between attempts but not during
 * COMMIT.
 */
export async function commitWithRetry(database: Database, job: JobContext): Promise<void> {
  const deadline = Date.now() + job.limits.lockWaitMs;
  database.pragma("busy_timeout = 0");
  for (;;) {
    job.setCancellable(false);
    try {
      database.exec("COMMIT");
      return;
    } catch (error) {
      job.setCancellable(true);
      if (!isSqliteBusyError(error) || Date.now() > deadline) throw error;
    }
    await sleep(lockRetryMs);
  }
}

/** Recovers from a killed writer: taking the lock rolls back its changes, and a rollback deletes its journal. */
export function recoverKilledWrite({ path }: { path: string }, job: JobContext): Promise<void> {
  return withWriteLock(path, job, (database) => {
    database.pragma(`user_version = ${database.pragma("user_version", { simple: true })}`);
  });
}
