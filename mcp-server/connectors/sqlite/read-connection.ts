import { accessSync, constants, existsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Database } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import type { Limits } from "@/core/contract/limits";
import { getFileSignature } from "../file-signature";
import { acquireSharedLock, openForReading } from "./open";

export interface ReadConnection {
  database: Database;
  /** `foreign-wal` is a WAL database whose `-wal` and `-shm` this process must not create. */
  mode: "rollback" | "wal" | "foreign-wal";
  /** The file signature from before the connection was opened. */
  signature: string;
  /** False if the rows read so far may mix two versions of the database. */
  isConsistent(): boolean;
  close(): void;
}

/** Opens a read-only connection, and creates no file that could lock the database's owner out. */
export function openReadConnection(path: string, limits: Limits, mayWrite: boolean): ReadConnection {
  if (canCreateSidecars(path, mayWrite)) return openWithLocks(path, limits);

  // While this lock is held no other process can delete the WAL, so SQLite never has to recreate it for this
  // process, and any writer leaves a `-shm` file by which it is detected.
  using resources = new DisposableStack();
  const lock = resources.use(acquireSharedLock(path, limits));
  if (!lock.isWalMode) return openWithLocks(path, limits);
  const hasWalFiles = (): boolean => ["-wal", "-shm"].every((suffix) => existsSync(path + suffix));
  const signature = getFileSignature(path);
  const walBytes = statSync(`${path}-wal`, { throwIfNoEntry: false })?.size;
  if (hasWalFiles()) return { ...openWithLocks(path, limits), mode: "foreign-wal" };
  if (walBytes) {
    const message = `${basename(path)} has a -wal file but no -shm file, and only its owner may create one.`;
    throw new AskliteError("bad_file", message, "Open the database once as a user who can write to it.");
  }

  const database = resources.adopt(openForReading(path, limits, { immutable: true }), (opened) => opened.close());
  const heldResources = resources.move();
  return {
    database,
    mode: "foreign-wal",
    signature,
    isConsistent: () => getFileSignature(path) === signature && !hasWalFiles(),
    close: () => heldResources.dispose(),
  };
}

function openWithLocks(path: string, limits: Limits): ReadConnection {
  const signature = getFileSignature(path);
  const database = openForReading(path, limits);
  const mode = database.pragma("journal_mode", { simple: true }) === "wal" ? "wal" : "rollback";
  return { database, mode, signature, isConsistent: () => true, close: () => database.close() };
}

/** Sidecar files belong to the user who creates them, except that SQLite gives root's to the database's owner. */
function canCreateSidecars(path: string, mayWrite: boolean): boolean {
  try {
    accessSync(path, constants.W_OK);
    accessSync(dirname(path), constants.W_OK);
    return mayWrite || [undefined, 0, statSync(path).uid].includes(process.geteuid?.());
  } catch {
    return false;
  }
}
