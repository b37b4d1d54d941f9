import { accessSync, constants, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isProcessRunning } from "../connectors/is-process-running";

const prefix = "asklite-import-";

/** Creates a private directory where SQLite would put its temporary files. Disposing of it deletes it. */
export function createImportDirectory(): { path: string } & Disposable {
  // /tmp is often held in memory, and /var/tmp is not.
  const candidates = [process.env.SQLITE_TMPDIR, process.env.TMPDIR, "/var/tmp"];
  const parent = candidates.find(isWritableDirectory) ?? tmpdir();
  removeOrphanedDirectories(parent);
  const path = mkdtempSync(join(parent, `${prefix}${process.pid}-`));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true, maxRetries: 3 }) };
}

function isWritableDirectory(path: string | undefined): boolean {
  try {
    accessSync(path ?? "", constants.R_OK | constants.W_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A cancelled import is killed, and so cannot delete its own directory. */
function removeOrphanedDirectories(parent: string): void {
  for (const name of readdirSync(parent).filter((name) => name.startsWith(prefix))) {
    if (isProcessRunning(Number.parseInt(name.slice(prefix.length), 10))) continue;
    // The directory may belong to another user, or another import may be deleting it.
    rm(join(parent, name), { recursive: true }).catch(() => {});
  }
}
