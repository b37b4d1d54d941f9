import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { makeDisposable } from "../connectors/sqlite/make-disposable";
import { isSqliteBusyError } from "../connectors/sqlite/sqlite-errors";

const retryMs = 25;

/**
 * Runs `callback` under the lock file at `path`, excluding other processes and other callers in this one. SQLite
 * releases the lock if its process exits. Waiting is non-blocking and ends only when `signal` aborts.
 */
export async function withFileLock<Result>(
  path: string,
  callback: () => Result | Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  mkdirSync(dirname(path), { recursive: true });
  using lock = makeDisposable(new Database(path, { timeout: 0 }));
  while (!tryAcquireLock(lock)) await sleep(retryMs, undefined, { signal });
  return await callback();
}

function tryAcquireLock(lock: Database.Database): boolean {
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (isSqliteBusyError(error)) return false;
    throw error;
  }
}
