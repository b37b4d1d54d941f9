import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import { withFileLock } from "@/mcp-server/sources/lock";

export const cacheDirectory = process.env.ASKLITE_BENCH_CACHE ?? envPaths("asklite-bench", { suffix: "" }).cache;

/**
 * Returns the cache path of a file or directory that is slow to generate. `build` runs once, and writes to the path it
 * receives.
 */
export async function ensureCachedPath(name: string, build: (path: string) => unknown): Promise<string> {
  const path = join(cacheDirectory, name);
  await withFileLock(join(cacheDirectory, "locks", name), async () => {
    if (existsSync(path)) return;
    console.error(`Preparing ${path}`);
    const stagingPath = join(cacheDirectory, "drafts", name);
    rmSync(stagingPath, { recursive: true, force: true });
    mkdirSync(join(cacheDirectory, "drafts"), { recursive: true });
    await build(stagingPath);
    renameSync(stagingPath, path);
  });
  return path;
}
