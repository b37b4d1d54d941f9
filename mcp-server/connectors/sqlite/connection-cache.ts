import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import type { RunnerSetup } from "../../runner-pool/job";
import { getFileSignature } from "../file-signature";
import { isInsideDirectory } from "../is-inside-directory";
import { recoverJournal } from "./open";
import { openReadConnection, type ReadConnection } from "./read-connection";

const maxReadAttempts = 5;
const retryDelayMs = 10;

/** The running job's connections, by path. */
const activeConnections = new Map<string, ReadConnection>();
/** Connections in a rollback journal mode, which hold no lock between jobs. */
const idleConnections = new Map<string, ReadConnection>();
/** The WAL databases beside which a connection may have created `-wal` and `-shm`. */
const walPaths = new Set<string>();

function isWriteAllowed(path: string, { allowWrites, dataDir }: RunnerSetup): boolean {
  return allowWrites || isInsideDirectory(path, dataDir);
}

/**
 * The running job's read-only connection to `path`, for runners only. It is reopened when the file changes, so a WeakMap
 * on it caches safely. Never close it or leave an iterator open.
 */
export function getReadConnection(path: string, setup: RunnerSetup): Database {
  const connection = activeConnections.get(path) ?? acquireConnection(path, setup);
  activeConnections.set(path, connection);
  return connection.database;
}

/** SQLite detects commits, but not a file that was replaced or overwritten, so any change reopens the connection. */
function acquireConnection(path: string, setup: RunnerSetup): ReadConnection {
  const mayWrite = isWriteAllowed(path, setup);
  if (mayWrite && existsSync(`${path}-journal`)) recoverJournal(path);
  const idleConnection = idleConnections.get(path);
  idleConnections.delete(path);
  if (idleConnection?.signature === getFileSignature(path)) return idleConnection;
  idleConnection?.close();
  return openReadConnection(path, setup.limits, mayWrite);
}

/** A WAL connection keeps a writer from deleting its WAL on close, so it is closed before the job's reply is sent. */
function releaseConnections(): void {
  for (const [path, connection] of activeConnections) {
    if (connection.mode === "rollback") idleConnections.set(path, connection);
    else connection.close();
    if (connection.mode === "wal") walPaths.add(path);
  }
  activeConnections.clear();
}

class ReadConflictError extends AskliteError {
  constructor(path: string) {
    const message = `${basename(path)} changed during each of ${maxReadAttempts} attempts to read it.`;
    super(
      "conflict",
      message,
      "Try again, or run Asklite as the file's owner so that it can read under SQLite's locks.",
    );
  }
}

/** Throws if a database that the running job reads as immutable has changed since it was opened. */
export function verifyReads(): void {
  for (const [path, connection] of activeConnections) {
    if (!connection.isConsistent()) throw new ReadConflictError(path);
  }
}

/** Runs a job, and repeats it if its output or its error may come from an inconsistent read. */
export async function runWithConsistentReads<Output>(runJob: () => Promise<Output>): Promise<Output> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      try {
        return await runJob();
      } finally {
        verifyReads();
      }
    } catch (error) {
      if (!(error instanceof ReadConflictError) || attempt === maxReadAttempts) throw error;
    } finally {
      releaseConnections();
    }
    await sleep(retryDelayMs * attempt);
  }
}

/**
 * A read-only connection creates `-wal` and `-shm` but cannot delete them, so a read-write connection is opened and
 * closed. With writes off that happens only for an empty WAL, which has nothing to checkpoint.
 */
export function releaseWalFiles(setup: RunnerSetup): void {
  for (const path of walPaths) {
    const wal = statSync(`${path}-wal`, { throwIfNoEntry: false });
    if (wal && (wal.size === 0 || isWriteAllowed(path, setup))) recoverJournal(path);
  }
  walPaths.clear();
}

export function closeConnections(): void {
  for (const connection of idleConnections.values()) connection.close();
  idleConnections.clear();
}
