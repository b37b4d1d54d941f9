import { statSync } from "node:fs";

const pollIntervalMs = 250;

/** Identifies a file by inode and birth time, since the inode of a deleted file is reused. */
export function getFileIdentity(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino}:${stats.birthtimeNs}`;
}

/** Calls `onReplace` each time the file at `path` is replaced. */
export function watchFileReplacement(path: string, onReplace: (identity: string) => void): void {
  let previous = getFileIdentity(path);
  setInterval(() => {
    try {
      const current = getFileIdentity(path);
      if (current && current !== previous) onReplace(current);
      previous = current;
    } catch {
      // The file or the registry is temporarily inaccessible; the next poll retries.
    }
  }, pollIntervalMs).unref();
}
