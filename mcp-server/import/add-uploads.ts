import { existsSync } from "node:fs";
import { join, parse } from "node:path";
import { AskliteError } from "@/core/contract/errors";
import type { ImportOptions, ImportReport } from "@/core/contract/import";
import type { ImportPreview } from "@/core/contract/import-preview";
import type { CallContext } from "../services";
import { type DatabaseFormat, detectDuckdbFormat } from "../sources/database-format";
import { getFileStem } from "../sources/file-type";
import { withFileLock } from "../sources/lock";
import type { ServedSource } from "../sources/sources";
import type { WriteTarget } from "../writes/undo-backups";
import { type ClassifiedUploads, classifyUploads } from "./classify-uploads";
import { findCommonDirectory, updateCollection } from "./collection-files";
import type { ImportFilesRequest } from "./import-files";
import {
  adoptDatabaseJob,
  importTablesJob,
  previewRefreshJob,
  previewTablesJob,
  refreshDatabaseJob,
  restorePreviousVersionJob,
} from "./jobs";
import { getPreviousVersionPath } from "./previous-version";
import type { InputFile } from "./raw-table";
import { importReportStore, previousReportStore } from "./saved-report";

interface AddUploadsRequest {
  /** A file from an uploaded directory is named by its relative path, including that directory's name. */
  files: InputFile[];
  /** The existing upload to add the tables or documents to. */
  into?: string;
  /** Re-imports the same files with different options. */
  isReimport?: boolean;
  options: ImportOptions;
  accountUsageBytes?: number;
}

interface AddUploadsResult {
  sources: ServedSource[];
  report?: ImportReport;
}

/**
 * Imports tabular files into one database, so that they can be joined, and documents into one collection. Each SQLite,
 * DuckDB or Parquet file becomes its own source.
 */
export async function addUploads(
  uploads: AddUploadsRequest,
  context: CallContext,
): Promise<AddUploadsResult & { skipped: string[] }> {
  const source = uploads.into ? context.getSource(uploads.into) : undefined;
  const classified = classifyUploads(uploads.files, source?.kind);
  const added = await (source
    ? withUpdateLock(source, context, () => addToSource(source, classified, uploads, context))
    : addSources(classified, uploads, context));
  return { ...added, skipped: classified.skipped.map(({ name }) => name) };
}

/** Swaps an upload and its import report with their previous versions. */
export function restoreUpload(source: ServedSource, context: CallContext): Promise<void> {
  return withUpdateLock(source, context, async () => {
    if (!existsSync(getPreviousVersionPath(source)))
      throw new AskliteError("not_found", `${source.name} has no previous version.`);
    await context.run(restorePreviousVersionJob, toWriteTarget(source));
    rotateReports(source, previousReportStore.read(source) ?? null);
  });
}

/** Updates of one upload run in sequence, so that each compares its rows with the result of the one before. */
function withUpdateLock<Result>(
  source: ServedSource,
  { signal }: CallContext,
  update: () => Promise<Result>,
): Promise<Result> {
  return withFileLock(join(source.directory, "import.lock"), update, signal);
}

/** Stores `report`, and keeps the current report as that of the previous version. */
function rotateReports(source: ServedSource, report: ImportReport | null): void {
  previousReportStore.write(source, importReportStore.read(source) ?? null);
  importReportStore.write(source, report);
}

const toWriteTarget = ({ path, directory }: ServedSource): WriteTarget => ({ path, directory });

async function addSources(
  classified: ClassifiedUploads,
  { options, accountUsageBytes }: AddUploadsRequest,
  context: CallContext,
): Promise<AddUploadsResult> {
  const { database: databases, tabular, documents } = classified;
  const { sources } = context.services;
  const added: AddUploadsResult = { sources: [] };
  using rollback = new DisposableStack();
  async function addSource(
    name: string,
    kind: ServedSource["kind"],
    populate: (newSource: ServedSource) => unknown,
    format?: DatabaseFormat,
  ): Promise<void> {
    const source = await sources.add({ name, kind, format, owner: context.caller.actor }, populate);
    added.sources.push(rollback.adopt(source, ({ key }) => sources.remove(key)));
  }

  if (tabular[0]) {
    await addSource(findCommonDirectory(tabular) ?? getFileStem(tabular[0].name), "database", async (newSource) => {
      added.report = await importInto(newSource, { files: tabular, options, accountUsageBytes }, context);
    });
  }
  for (const file of databases) {
    const adopt = ({ path, location }: ServedSource): unknown =>
      context.run(adoptDatabaseJob, { file, path, location });
    await addSource(parse(file.name).name, "database", adopt, detectDuckdbFormat(file.path, file.name));
  }
  if (documents[0]) {
    const name = findCommonDirectory(documents) ?? (documents[1] ? "documents" : parse(documents[0].name).name);
    await addSource(name, "documents", (newSource) => updateCollection(newSource, documents));
  }
  rollback.move();
  return added;
}

/** Compares `files` with the tables of `source`. A sheet's `fileIndex` refers to `files`. */
export async function previewUploads(
  files: InputFile[],
  source: ServedSource,
  context: CallContext,
): Promise<ImportPreview> {
  const classified = classifyUploads(files, "database");
  const file = checkDestination(source, classified);
  if (file) return context.run(previewRefreshJob, { file, upload: toWriteTarget(source) });
  const preview = await context.run(previewTablesJob, { files: classified.tabular, into: source.path, options: {} });
  for (const sheet of preview.sheets) sheet.fileIndex = files.indexOf(classified.tabular[sheet.fileIndex] as InputFile);
  return preview;
}

/** Throws if the files cannot go into `source`. Returns the SQLite file that would replace its content, if any. */
function checkDestination(
  source: ServedSource,
  { database: databases, tabular, documents }: ClassifiedUploads,
): InputFile | undefined {
  if (source.origin !== "upload") {
    throw new AskliteError("forbidden", `${source.name} was not uploaded, so files cannot be added to it.`);
  }
  if (source.location.engine === "duckdb") {
    throw new AskliteError(
      "forbidden",
      `${source.name} is a DuckDB or Parquet file, and is read-only.`,
      "Add the files as a new source.",
    );
  }
  const [file] = databases;
  const isOnlyFile = databases.length + tabular.length + documents.length === 1;
  if (file && isOnlyFile && source.kind === "database" && !detectDuckdbFormat(file.path, file.name)) return file;
  const [incompatibleFile] = [...databases, ...(source.kind === "database" ? documents : tabular)];
  if (incompatibleFile) {
    throw new AskliteError(
      "invalid_request",
      `${incompatibleFile.name} cannot go into ${source.name}.`,
      "Add it by itself.",
    );
  }
  return undefined;
}

async function addToSource(
  source: ServedSource,
  classified: ClassifiedUploads,
  { options, isReimport, accountUsageBytes }: AddUploadsRequest,
  context: CallContext,
): Promise<AddUploadsResult> {
  const { tabular, documents } = classified;
  const file = checkDestination(source, classified);
  if (file) {
    if (options.existing !== "replace")
      throw new AskliteError("conflict", `${file.name} can only replace all of ${source.name}.`);
    const { backupSkipReason } = await context.run(refreshDatabaseJob, {
      file,
      upload: toWriteTarget(source),
    });
    rotateReports(source, null);
    const notes = [`${source.name} now has the content of ${file.name}.`];
    if (backupSkipReason) notes.push(`This import cannot be undone. ${backupSkipReason}`);
    return { sources: [source], report: { tables: [], notes } };
  }
  if (source.kind === "database") {
    // On a re-import, keep the previous version saved before the first import.
    const history = isReimport
      ? { supersedes: listImportedTables(tabular, source) }
      : { backupDirectory: source.directory };
    const request = { files: tabular, options, accountUsageBytes, ...history };
    return { sources: [source], report: await importInto(source, request, context) };
  }

  await updateCollection(source, documents, options.existing);
  return { sources: [source] };
}

async function importInto(
  source: ServedSource,
  request: Omit<ImportFilesRequest, "into"> & { backupDirectory?: string },
  context: CallContext,
): Promise<ImportReport> {
  const report = await context.run(importTablesJob, { ...request, into: source.path });
  if (request.backupDirectory) rotateReports(source, report);
  else importReportStore.write(source, report);
  return report;
}

function listImportedTables(files: InputFile[], source: ServedSource): string[] {
  const tables = importReportStore.read(source)?.tables ?? [];
  return tables.filter(({ file }) => files.some(({ name }) => name === file)).map(({ name }) => name);
}
