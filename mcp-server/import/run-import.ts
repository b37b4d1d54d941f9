import { statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { AskliteError } from "@/core/contract/errors";
import type { ImportReport } from "@/core/contract/import";
import type { ImportPreview } from "@/core/contract/import-preview";
import type { DatabaseLocation } from "../connectors/connection";
import type { DatabaseJobContext } from "../connectors/job-context";
import { makeDisposable } from "../connectors/sqlite/make-disposable";
import { openForReading } from "../connectors/sqlite/open";
import { getSqliteErrorCode, translateSqliteError } from "../connectors/sqlite/sqlite-errors";
import type { JobContext } from "../runner-pool/job";
import { type ImportFilesRequest, type ImportProgress, importFiles } from "./import-files";
import { previewImport } from "./preview-import";
import { getPreviousVersionPath, modifyWithBackup } from "./previous-version";
import type { InputFile } from "./raw-table";

/** `backupDirectory` is the upload directory in which the previous version is saved. */
export async function importTables(
  { backupDirectory, ...request }: ImportFilesRequest & { backupDirectory?: string },
  job: JobContext,
): Promise<ImportReport> {
  if (backupDirectory && request.accountUsageBytes !== undefined) {
    // A copy of the current version replaces the previous one.
    const previousPath = getPreviousVersionPath({ path: request.into, directory: backupDirectory });
    request.accountUsageBytes += getFileBytes(request.into) - getFileBytes(previousPath);
  }
  let backupSkipReason: string | undefined;
  async function aroundMerge(merge: () => void): Promise<void> {
    if (backupDirectory) {
      backupSkipReason = await modifyWithBackup({ path: request.into, directory: backupDirectory }, job, merge);
    } else {
      job.setCancellable(false);
      merge();
    }
  }
  const report = await importFiles(request, job.limits, { onProgress: createProgressListener(job), aroundMerge });
  if (backupSkipReason) report.notes.push(`This import cannot be undone. ${backupSkipReason}`);
  return report;
}

const getFileBytes = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export function previewTables(request: ImportFilesRequest, job: JobContext): Promise<ImportPreview> {
  return previewImport(request, job.limits, createProgressListener(job));
}

function createProgressListener(job: JobContext): (progress: ImportProgress) => void {
  let lastProgressKey = "";
  return ({ file, share }) => {
    const percent = Math.floor(share * 100);
    if (lastProgressKey !== `${percent} ${file}`) job.progress({ progress: percent, total: 100, message: file });
    lastProgressKey = `${percent} ${file}`;
  };
}

/** Copies an uploaded database to `path` and validates it with `PRAGMA quick_check`. */
export async function adoptDatabase(
  { file, path, location }: { file: InputFile; path: string; location: DatabaseLocation },
  job: DatabaseJobContext,
): Promise<void> {
  await copyFile(file.path, path);
  if (location.engine === "duckdb") return void (await job.connect(location));
  using database = makeDisposable(openForReading(path, job.limits));
  try {
    // The upload's own CHECK expressions are not run.
    database.pragma("ignore_check_constraints = ON");
    const problems = database.prepare<[], string>("PRAGMA quick_check").pluck().all();
    if (problems.some((problem) => problem.startsWith("***"))) {
      throw new AskliteError("bad_file", `${file.name} is damaged.`, "Copy it again while nothing writes to it.");
    }
  } catch (error) {
    // A missing module or collation stops the check, and leaves the rest of the database usable.
    if (!getSqliteErrorCode(error).startsWith("SQLITE_ERROR")) throw translateSqliteError(error, job.limits, file.name);
  }
}
