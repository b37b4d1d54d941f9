import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "better-sqlite3";
import { toErrorBody } from "@/core/contract/errors";
import { createLimitError, type Limits } from "@/core/contract/limits";
import { getFileSignature } from "../connectors/file-signature";

/** A database path, and its source's directory in the data directory. */
export interface WriteTarget {
  path: string;
  directory: string;
}

const maxBackups = 3;

const getUndoDirectory = ({ directory }: WriteTarget): string => join(directory, "undo");
const getUndoRecordPath = (target: WriteTarget): string => join(getUndoDirectory(target), "offer");

/** An id starts with its timestamp, so the backups sort from oldest to newest. */
export function getBackupPath(target: WriteTarget, id: string): string {
  return join(getUndoDirectory(target), `${id}.sqlite`);
}

/** Returns the reason that no backup can be made, or undefined if one can. */
export function checkBackupPreconditions(database: Database, target: WriteTarget, limits: Limits): string | undefined {
  const size = database.prepare<[], number>("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
  const bytes = size.pluck().get() ?? 0;
  if (bytes > limits.undoCopyBytes) {
    const { message, hint } = createLimitError("The database to back up", bytes, "undoCopyBytes", limits);
    return `${message} ${hint}`;
  }
  try {
    mkdirSync(getUndoDirectory(target), { recursive: true });
    const { bavail, bsize } = statfsSync(getUndoDirectory(target));
    // The write's journal may need the same space as the backup.
    return bavail * bsize < 2 * bytes ? "The data directory's disk has no room for a copy." : undefined;
  } catch (error) {
    return `No copy can be kept in the data directory (${(error as NodeJS.ErrnoException).code ?? toErrorBody(error).code}).`;
  }
}

/**
 * Records write `id` as undoable while the database has `signature`, and deletes all but the last `maxBackups` backups.
 */
export function recordUndo(target: WriteTarget, id: string, signature: string): void {
  writeFileSync(getUndoRecordPath(target), `${id} ${signature}`);
  const names = readdirSync(getUndoDirectory(target)).filter((name) => name !== "offer");
  const backups = names.filter((name) => name.endsWith(".sqlite")).sort();
  const retained = [`${id}.sqlite`, ...backups.filter((name) => name !== `${id}.sqlite`).slice(1 - maxBackups)];
  for (const name of names) if (!retained.includes(name)) rmSync(join(getUndoDirectory(target), name), { force: true });
}

/** The id of the last write, if its backup exists and the database's signature is unchanged. */
export function findUndoableWriteId(target: WriteTarget): string | undefined {
  if (!existsSync(getUndoRecordPath(target))) return undefined;
  const [id = "", signature] = readFileSync(getUndoRecordPath(target), "utf8").split(" ");
  return signature === getFileSignature(target.path) && existsSync(getBackupPath(target, id)) ? id : undefined;
}
