import { existsSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import Database from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import type { Limits } from "@/core/contract/limits";
import { mentionsRegisteredFunction, registerFunctions } from "./functions";
import { createShadowViews } from "./shadow-views";
import { getSqliteErrorCode, translateSqliteError } from "./sqlite-errors";

/** Databases are untrusted: restrict schema functions to innocuous ones, and validate page cell sizes. */
export const hardeningPragmas = "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON;";

/** With a small cache the sorter works in runs that fit the processor's cache, and helper threads sort them. */
const sortPragmas = "PRAGMA cache_size = -2000; PRAGMA threads = 8";

const recoveryPollMs = 5;

function openDatabase(
  location: string,
  options: Database.Options,
  setUp: (database: Database.Database) => void,
): Database.Database {
  const database = new Database(location, { ...options, fileMustExist: true });
  try {
    setUp(database.exec(hardeningPragmas));
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function setUpForReading(database: Database.Database): void {
  createShadowViews(database.exec(sortPragmas));
  // The schema must be loaded first. SQLite rejects as malformed a schema whose index or generated column calls a
  // registered function, but accepts one that calls an unknown function.
  registerFunctions(database).exec("PRAGMA query_only = ON");
}

function setUpForWriting(database: Database.Database): void {
  const definitions = database.prepare<[], string>(
    "SELECT sql FROM sqlite_schema WHERE type <> 'view' AND sql NOT NULL",
  );
  // Another program's function of the same name may give other results, which would corrupt its indexes.
  if (!definitions.pluck().all().some(mentionsRegisteredFunction)) registerFunctions(database);
  database.exec("PRAGMA foreign_keys = ON");
}

function toOpenError(error: unknown, path: string, limits: Limits): unknown {
  if (existsSync(path)) return translateSqliteError(error, limits, basename(path));
  return new AskliteError("bad_file", `${basename(path)} no longer exists.`, "It was moved or deleted.");
}

/** An `immutable` connection takes no locks and ignores the WAL: the caller must check that the file did not change. */
export function openForReading(path: string, limits: Limits, { immutable = false } = {}): Database.Database {
  const location = immutable ? `${pathToFileURL(path)}?immutable=1` : path;
  const deadline = Date.now() + limits.lockWaitMs;
  for (;;) {
    try {
      return openDatabase(location, { readonly: true, timeout: limits.lockWaitMs }, setUpForReading);
    } catch (error) {
      // With a read-only `-shm`, SQLite does not wait for a writer that is about to rebuild the WAL index.
      if (getSqliteErrorCode(error) !== "SQLITE_READONLY_RECOVERY" || Date.now() > deadline)
        throw toOpenError(error, path, limits);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, recoveryPollMs);
    }
  }
}

/**
 * Holds SQLite's shared lock on a database without opening or creating its WAL. In exclusive locking mode SQLite never
 * releases a lock, and requests a write lock before it opens a WAL, which fails on a read-only file descriptor.
 */
export function acquireSharedLock(path: string, limits: Limits): Disposable & { isWalMode: boolean } {
  let isWalMode = false;
  try {
    const database = openDatabase(path, { readonly: true, timeout: limits.lockWaitMs }, (connection) => {
      try {
        connection.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA schema_version");
      } catch (error) {
        isWalMode = ["SQLITE_IOERR_LOCK", "SQLITE_CANTOPEN"].includes(getSqliteErrorCode(error));
        if (!isWalMode) throw error;
      }
    });
    return { isWalMode, [Symbol.dispose]: () => void database.close() };
  } catch (error) {
    throw toOpenError(error, path, limits);
  }
}

/** The caller closes it. */
export function openForWriting(path: string, limits: Limits): Database.Database {
  try {
    return openDatabase(path, { timeout: limits.lockWaitMs }, setUpForWriting);
  } catch (error) {
    throw toOpenError(error, path, limits);
  }
}

/**
 * Opens a writable connection so that SQLite rolls back a hot journal and deletes an unused WAL; a read-only connection
 * cannot.
 */
export function recoverJournal(path: string): void {
  try {
    openDatabase(path, { timeout: 0 }, (database) => database.exec("PRAGMA schema_version")).close();
  } catch {
    // The database is locked or read-only; no recovery is possible.
  }
}
