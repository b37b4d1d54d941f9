import { join } from "node:path";
import type { ImportPreview } from "@/core/contract/import-preview";
import type { DatabaseJobContext } from "../connectors/job-context";
import { copyDatabase } from "../connectors/sqlite/copy-database";
import { makeDisposable } from "../connectors/sqlite/make-disposable";
import { openForReading, openForWriting } from "../connectors/sqlite/open";
import type { WriteTarget } from "../writes/undo-backups";
import { RowComparer } from "./compare-rows";
import { countRows, describeColumnChanges, listExistingTables } from "./existing-table";
import { withStagingDatabase } from "./import-files";
import { modifyWithBackup } from "./previous-version";
import type { InputFile } from "./raw-table";
import { adoptDatabase } from "./run-import";
import { createImportDirectory } from "./temp-directory";

interface RefreshRequest {
  file: InputFile;
  upload: WriteTarget;
}

/** Replaces an upload's content with that of a SQLite file. Returns the reason if no backup could be made. */
export async function refreshDatabase(
  { file, upload }: RefreshRequest,
  job: DatabaseJobContext,
): Promise<{ backupSkipReason?: string }> {
  using directory = createImportDirectory();
  const path = await copyCheckedDatabase(file, directory.path, job);
  {
    using current = makeDisposable(openForReading(upload.path, job.limits));
    using copy = makeDisposable(openForWriting(path, job.limits));
    // SQLite's backup cannot change the page size of a destination in WAL mode.
    const pageSize = current.pragma("page_size", { simple: true });
    copy.pragma("journal_mode = DELETE");
    if (copy.pragma("page_size", { simple: true }) !== pageSize) copy.exec(`PRAGMA page_size = ${pageSize}; VACUUM`);
  }
  return {
    backupSkipReason: await modifyWithBackup(upload, job, () => copyDatabase({ from: path, to: upload.path }, job)),
  };
}

/** Compares each table of a SQLite file with the upload's table of the same name. */
export async function previewRefresh(
  { file, upload }: RefreshRequest,
  job: DatabaseJobContext,
): Promise<ImportPreview> {
  using directory = createImportDirectory();
  const path = await copyCheckedDatabase(file, directory.path, job);
  return await withStagingDatabase(upload.path, job.limits, ({ db }) => {
    db.prepare("ATTACH ? AS incoming").run(path);
    const existingTables = new Map(listExistingTables(db, "target").map((table) => [table.name.toLowerCase(), table]));
    const databaseTables = listExistingTables(db, "incoming").map((table) => {
      const existing = existingTables.get(table.name.toLowerCase());
      existingTables.delete(table.name.toLowerCase());
      const rows = new RowComparer(db, table, existing ? [existing] : []).compareRows();
      const columnChanges = existing ? describeColumnChanges(existing, table) : ["This table is new."];
      return { name: table.name, rows, columnChanges, unitChanges: [] };
    });
    for (const table of existingTables.values()) {
      const existingRowCount = countRows(db, table.qualifiedName);
      const rows = { existingRowCount, fileRowCount: 0, repeatedRowCount: 0 };
      databaseTables.push({
        name: table.name,
        rows,
        columnChanges: ["The file no longer has this table."],
        unitChanges: [],
      });
    }
    return { sheets: [], tableNames: [], databaseTables };
  });
}

async function copyCheckedDatabase(file: InputFile, directory: string, job: DatabaseJobContext): Promise<string> {
  const path = join(directory, "incoming.sqlite");
  await adoptDatabase({ file, path, location: { engine: "sqlite", path } }, job);
  return path;
}
