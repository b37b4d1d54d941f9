import { hash } from "node:crypto";
import { globSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { StorageClass } from "./translate/value";

// Each copied table has a DuckDB file, which never changes, and a manifest, which is replaced atomically once that file
// is complete. So a killed copy leaves only a file that no manifest names.

export interface ColumnStatistics {
  /** `unusable` is for mixed types and other values that DuckDB would not reproduce. */
  type: StorageClass | "unusable";
  /** The largest absolute value of a number. */
  magnitude: number;
}

export interface Manifest {
  /** From `getSourceVersion`. */
  version: string;
  rowCount: number;
  /** The DuckDB file's name. Absent if the copy was abandoned at `exceededBudgetBytes`. */
  file?: string;
  exceededBudgetBytes?: number;
  /** By the names that `getCacheName` gives their SQLite expressions. */
  columns: Record<string, ColumnStatistics>;
}

/** The name of the table in each DuckDB file. */
export const cacheTableName = "copied_rows";

/** A name that is valid both as a file name and as an identifier. */
export function getCacheName(text: string): string {
  return `n${hash("sha1", text).slice(0, 20)}`;
}

export function getManifestPath(directory: string, table: string): string {
  return join(directory, `${getCacheName(table)}.json`);
}

export function readManifest(path: string): Manifest | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

export function writeManifest(path: string, manifest: Manifest): void {
  writeFileSync(`${path}.new`, JSON.stringify(manifest));
  renameSync(`${path}.new`, path);
}

/** A manifest's modification time is when its copy was last used. */
export function markAsUsed(path: string): void {
  utimesSync(path, new Date(), new Date());
}

export function getFileBytes(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

export function listManifestPaths(directory: string): string[] {
  return globSync("*.json", { cwd: directory }).map((name) => join(directory, name));
}

function removeFile(path: string): void {
  try {
    rmSync(path, { force: true, recursive: true });
  } catch {
    // Windows cannot delete a file that a runner has open. The next call to `evictCopies` tries again.
  }
}

export function removeStaleCopies(directory: string, version: string): void {
  for (const path of listManifestPaths(directory)) if (readManifest(path)?.version !== version) removeFile(path);
}

/**
 * Deletes the files that no manifest names, and then the least recently used copies of any source until the rest fit
 * `budgetBytes`. The caller must hold the cache's lock.
 */
export function evictCopies(directories: string[], budgetBytes: number): void {
  const copies = directories.flatMap(listManifestPaths).map((manifestPath) => {
    const file = readManifest(manifestPath)?.file;
    const usedAt = statSync(manifestPath, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return { manifestPath, usedAt, path: file && join(dirname(manifestPath), file) };
  });
  const retainedPaths = new Set<string | undefined>();
  let totalBytes = 0;
  for (const { manifestPath, path } of copies.sort((a, b) => b.usedAt - a.usedAt)) {
    totalBytes += path ? getFileBytes(path) : 0;
    if (totalBytes <= budgetBytes || !path) retainedPaths.add(manifestPath).add(path);
  }
  const paths = directories.flatMap((cwd) => globSync("*", { cwd }).map((name) => join(cwd, name)));
  for (const path of paths) if (!retainedPaths.has(path)) removeFile(path);
}
