import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { columnarCacheDirectoryName } from "@/core/contract/columnar-cache";
import type { Actor } from "@/lib/auth/actor";
import { listSources } from "@/lib/mcp";
import { getSettings } from "@/lib/platform/settings";
import { listTemporaryFiles } from "./temporary-files";

/** A file counts as at least one block, so that empty files cannot exhaust the file system's inodes. */
const blockBytes = 4096;

export async function measureTemporaryBytes(actor: Actor): Promise<number> {
  return sumFileSizes(await listTemporaryFiles(actor));
}

/** The actor's temporary files and uploaded sources, including their indexes, previous versions and Undo copies. */
export async function measureAccountBytes(actor: Actor): Promise<number> {
  let totalBytes = await measureTemporaryBytes(actor);
  // `actor.sources` is omitted because it lacks any upload that was imported since the request began.
  const sources = await listSources({ id: actor.id });
  for (const { key } of sources.filter(({ origin, owner }) => origin === "upload" && owner === actor.id)) {
    const directory = join(getSettings().dataDir, "sources", key);
    const entries = await readdir(directory, { recursive: true, withFileTypes: true }).catch(ignoreMissingFile);
    const files = (entries ?? []).filter(
      (entry) => entry.isFile() && entry.parentPath !== join(directory, columnarCacheDirectoryName),
    );
    totalBytes += await sumFileSizes(files.map(({ parentPath, name }) => join(parentPath, name)));
  }
  return totalBytes;
}

export async function sumFileSizes(paths: string[]): Promise<number> {
  const results = await Promise.all(paths.map((path) => stat(path).catch(ignoreMissingFile)));
  return results.reduce((totalBytes, stats) => totalBytes + (stats ? Math.max(stats.size, blockBytes) : 0), 0);
}

/** Another request can delete a file between the directory listing and `stat`. */
function ignoreMissingFile(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}
