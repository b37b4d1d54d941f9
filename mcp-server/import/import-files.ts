import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { ImportOptions, ImportReport } from "@/core/contract/import";
import { createLimitError, type Limits } from "@/core/contract/limits";
import { translateSqliteError } from "../connectors/sqlite/sqlite-errors";
import { getFileStem } from "../sources/file-type";
import { mergeStagedTables, type StagedTable } from "./merge-table";
import { listSheets, type Sheet } from "./plan-sheets";
import type { InputFile } from "./raw-table";
import { openFile } from "./read/open-file";
import { readRememberedOptions } from "./remembered-options";
import { createNoTableError, type StagingSettings, stageTables } from "./stage-tables";
import { openStagingDatabase, type StagingDatabase } from "./staging-database";

export interface ImportFilesRequest {
  files: InputFile[];
  /** The path of the database, which is created if need be. */
  into: string;
  options: ImportOptions;
  /** Tables from a previous import of the same files. Those that this import does not produce are dropped. */
  supersedes?: string[];
  /** If set, the import is refused when this plus the database's growth exceeds `limits.accountQuotaBytes`. */
  accountUsageBytes?: number;
}

export interface ImportProgress {
  file: string;
  /** Fraction of the current table that has been read, from 0 to 1. */
  share: number;
}

interface ImportListeners {
  onProgress?: (progress: ImportProgress) => void;
  /** Calls `merge`, which changes the database. Killing the process within it leaves a journal to roll back. */
  aroundMerge?: (merge: () => void) => unknown;
}

/**
 * Imports files into a database atomically. Tables are first staged in a temporary database.
 * The destination, attached as `target`, is locked only while they are copied in one
 * transaction.
 */
export function importFiles(
  { files, into, options, supersedes, accountUsageBytes }: ImportFilesRequest,
  limits: Limits,
  { onProgress, aroundMerge = (merge) => merge() }: ImportListeners = {},
): Promise<ImportReport> {
  return withStagingDatabase(into, limits, async (staging) => {
    const { db } = staging;
    const { tables, notes } = await stageFiles(
      staging,
      { files, options, ignoresRememberedOptions: supersedes !== undefined },
      limits,
      onProgress,
    );
    db.exec("DETACH target");
    await aroundMerge(() => {
      db.prepare("ATTACH ? AS target").run(into);
      const getDatabaseBytes = (): number =>
        Number(db.pragma("target.page_count", { simple: true })) *
        Number(db.pragma("target.page_size", { simple: true }));
      const bytesBefore = getDatabaseBytes();
      const merge = db.transaction(() => {
        mergeStagedTables(db, tables, supersedes);
        if (accountUsageBytes === undefined) return;
        const usageBytes = accountUsageBytes + getDatabaseBytes() - bytesBefore;
        if (usageBytes > limits.accountQuotaBytes)
          throw createLimitError("With this import, your disk usage", usageBytes, "accountQuotaBytes", limits);
      });
      merge.immediate();
    });
    return { tables: tables.map(({ report }) => report), notes };
  });
}

/** Calls `run` with a staging database, to which the database at `into` is attached as `target`. */
export async function withStagingDatabase<Result>(
  into: string,
  limits: Limits,
  run: (staging: StagingDatabase) => Result | Promise<Result>,
): Promise<Result> {
  await using staging = await openStagingDatabase(limits);
  try {
    // Attaching a new database would create it, and a failed import must leave none.
    staging.db.prepare("ATTACH ? AS target").run(existsSync(into) ? into : ":memory:");
    return await run(staging);
  } catch (error) {
    throw translateSqliteError(error, limits, basename(into));
  }
}

export async function stageFiles(
  staging: StagingDatabase,
  { files, ...settings }: StagingSettings & { files: InputFile[] },
  limits: Limits,
  onProgress?: ImportListeners["onProgress"],
): Promise<{ tables: StagedTable[]; notes: string[] }> {
  const sheets: Sheet[] = [];
  const notes: string[] = [];
  using openFiles = new DisposableStack();
  for (const [fileIndex, file] of files.entries()) {
    const options = { ...settings.options, ...file.options };
    const context = { options, limits, onProgress: (share: number) => onProgress?.({ file: file.name, share }) };
    const tableNames = [
      ...(file.sheets ?? []).flatMap(({ table, readAs }) => readAs ?? table ?? []),
      options.table ?? getFileStem(file.name),
    ];
    const rememberedEncoding = tableNames.map((name) => readRememberedOptions(staging.db, name).encoding).find(Boolean);
    const content = await openFile(file, { ...context, rememberedEncoding });
    openFiles.defer(() => content.close?.());
    sheets.push(...listSheets(file, fileIndex, content.tables, options));
    notes.push(...content.notes);
  }
  if (sheets.length === 0) throw createNoTableError(files[0]?.name ?? "");
  return { tables: await stageTables(staging, sheets, settings), notes };
}
