import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import Database from "better-sqlite3";
import { columnarCacheDirectoryName } from "@/core/contract/columnar-cache";
import { AskliteError } from "@/core/contract/errors";
import { credentialsKeyFileName } from "@/core/contract/launch";
import { readFormatVersion } from "@/core/contract/stored-format";
import { migrations } from "@/lib/platform/history/migrations";
import { getSettings } from "@/lib/platform/settings";
import { isInsideDirectory } from "@/mcp-server/connectors/is-inside-directory";
import { SourceRegistry } from "@/mcp-server/sources/registry";
import { hasSqliteHeader } from "@/mcp-server/sources/sqlite-file";

/** Lock files, the server's URL, and the WAL and journal files whose content SQLite's backup already includes. */
const excludedFilePattern = /(\.lock|server\.url|-wal|-shm|-journal)$/;
const maxPageCount = 2 ** 31 - 1;

/** Copies the data directory to `outputDirectory`. Files are staged and moved there only when the copy is complete. */
export async function backUpDataDirectory(outputDirectory: string): Promise<void> {
  const { dataDir } = getSettings();
  const target = resolve(outputDirectory);
  validateBackupPaths(dataDir, target);
  checkFormat(dataDir);

  process.umask(0o077);
  const stagingDirectory = join(target, ".unfinished");
  mkdirSync(stagingDirectory, { recursive: true });
  try {
    await copyState(dataDir, stagingDirectory);
    for (const name of readdirSync(stagingDirectory)) renameSync(join(stagingDirectory, name), join(target, name));
  } finally {
    rmSync(stagingDirectory, { recursive: true, force: true });
  }
  console.log(`Copied ${dataDir} to ${target}.`);
}

function validateBackupPaths(dataDir: string, target: string): void {
  if (!existsSync(join(dataDir, "history.sqlite"))) {
    throw new AskliteError("not_found", `${dataDir} holds no Asklite data.`, "Check ASKLITE_DATA_DIR.");
  }
  if (isInsideDirectory(target, dataDir)) {
    throw new AskliteError(
      "invalid_request",
      `${target} is inside the data directory.`,
      "Choose a directory outside it.",
    );
  }
  if (existsSync(target) && readdirSync(target).length > 0) {
    throw new AskliteError("conflict", `${target} is not empty.`, "Choose a new or empty directory.");
  }
}

/** A newer version may keep files that this one would leave out of the copy. */
function checkFormat(dataDir: string): void {
  const history = new Database(join(dataDir, "history.sqlite"));
  try {
    readFormatVersion(history, migrations.length);
  } finally {
    history.close();
  }
}

/** Copies in reference order: threads refer to sources, and sources to their directories. */
async function copyState(dataDir: string, target: string): Promise<void> {
  for (const name of ["history.sqlite", "cookie-secret", credentialsKeyFileName, "requests.sqlite", "sources.sqlite"]) {
    if (existsSync(join(dataDir, name))) await backUpFile(join(dataDir, name), join(target, name));
  }
  const registry = new SourceRegistry(target);
  try {
    for (const { key } of registry.listAll()) {
      const sourceDirectory = join(dataDir, "sources", key);
      if (existsSync(sourceDirectory)) await copyDirectory(sourceDirectory, join(target, "sources", key));
      // It may have been removed while the backup ran.
      if (existsSync(sourceDirectory)) continue;
      registry.delete(key);
      rmSync(join(target, "sources", key), { recursive: true, force: true });
    }
  } finally {
    registry.close();
  }
}

async function copyDirectory(from: string, to: string): Promise<void> {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const copy = entry.isDirectory() ? copyDirectory : backUpFile;
    const path = join(from, entry.name);
    if (
      excludedFilePattern.test(entry.name) ||
      (entry.name === columnarCacheDirectoryName && basename(dirname(from)) === "sources")
    )
      continue;
    await copy(path, join(to, entry.name)).catch((error) => {
      // A temporary file may have been deleted since the directory was listed.
      if (existsSync(path)) throw error;
    });
  }
}

async function backUpFile(from: string, to: string): Promise<void> {
  if (!hasSqliteHeader(from)) return copyFile(from, to);
  const database = new Database(from, { fileMustExist: true });
  try {
    // Acquire the read lock first: on a locked database, `backup` reports success and copies nothing.
    database.exec("BEGIN; SELECT count(*) FROM sqlite_schema");
    await database.backup(to, { progress: () => maxPageCount });
  } finally {
    database.close();
  }
}
