import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";

const statOptions = { bigint: true, throwIfNoEntry: false } as const;

/** Fields of the database header. */
const changeCounter = { position: 24, length: 4 };
const writeVersion = { position: 18, length: 1 };
const walWriteVersion = "02";

/** A commit becomes visible only after its WAL frames are synced, which changes nothing that `stat` reports. */
const walSyncMs = 2_000;
/** The resolution of file timestamps, on file systems with and without fractions of a second. */
const timestampResolutionMs = { fine: 20, coarse: 2_000 };

/**
 * Changes when the file or its WAL is written or replaced, also across restarts. Two writes within one timestamp tick
 * may be indistinguishable; `getDatabaseSignature` detects those.
 */
export function getFileSignature(path: string): string {
  const file = statSync(path, statOptions);
  if (!file) return "missing";
  const main = `${file.ino}:${file.size}:${file.mtimeNs}:${file.ctimeNs}`;
  // Merely reading a database can create an empty WAL, or touch its ctime. DuckDB names its WAL `.wal`.
  const wal = statSync(`${path}-wal`, statOptions) ?? statSync(`${path}.wal`, statOptions);
  return wal?.size ? `${main}+${wal.size}:${wal.mtimeNs}` : main;
}

/**
 * Differs after every commit and every replacement. Take it before reading what is to be cached.
 * For the server process only: closing a file drops the process's SQLite locks on it, and runners hold some.
 */
export function getDatabaseSignature(path: string): string {
  const signature = getFileSignature(path);
  const nonce = mayHideCommit(path, () => readHex(path, writeVersion) === walWriteVersion) ? randomUUID() : "";
  return `${signature}/${readHex(path, changeCounter)}/${nonce}`;
}

/** Like `getDatabaseSignature`, but safe in a runner: it opens no file, and so treats any recent write as ambiguous. */
export function getStatSignature(path: string): string {
  return `${getFileSignature(path)}/${mayHideCommit(path, () => true) ? randomUUID() : ""}`;
}

/**
 * WAL mode does not update the change counter, so only timestamps show a commit. While they are too recent to rule
 * out another one, the signature is unique and matches no cache entry.
 */
function mayHideCommit(path: string, isWalMode: () => boolean): boolean {
  const isRecent = (timeMs: number, windowMs: number): boolean => Math.abs(Date.now() - timeMs) < windowMs;
  const wal = statSync(`${path}-wal`, { throwIfNoEntry: false });
  if (wal?.size) return isRecent(wal.mtimeMs, walSyncMs);
  const modifiedMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const resolutionMs = timestampResolutionMs[modifiedMs % 1_000 === 0 ? "coarse" : "fine"];
  return isRecent(modifiedMs, resolutionMs) && isWalMode();
}

/** Differs after a commit outside WAL mode, and not when the file is moved or touched. For the server process only. */
export function readChangeCounter(path: string): string {
  return readHex(path, changeCounter);
}

function readHex(path: string, range: { position: number; length: number }): string {
  return readFileRange(path, range)?.toString("hex") ?? "";
}

/** The bytes of a file in `range`. Undefined if the file does not exist. */
export function readFileRange(path: string, range: { position: number; length: number }): Buffer | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(path, "r");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
  try {
    const bytes = Buffer.alloc(range.length);
    return bytes.subarray(0, readSync(descriptor, bytes, range));
  } finally {
    closeSync(descriptor);
  }
}
