import type { ImportMode } from "@/core/contract/import";
import { isAppendMode } from "@/core/contract/import-changes";
import type { ImportPreview, SheetPreview, TableChanges } from "@/core/contract/import-preview";
import type { Limits } from "@/core/contract/limits";
import { listExistingTables } from "./existing-table";
import { type ImportFilesRequest, type ImportProgress, stageFiles, withStagingDatabase } from "./import-files";
import { FileMatcher, type TableMatch } from "./match-tables";
import { childTableProblem } from "./pending-append";
import type { InputFile } from "./raw-table";

/** The least fraction of their lines that documents keep when they are exported again. */
const minLineRatio = 0.9;

/** Matches each sheet that has no chosen table to an existing one, and compares their rows. Changes nothing. */
export function previewImport(
  { files, into, options }: ImportFilesRequest,
  limits: Limits,
  onProgress?: (progress: ImportProgress) => void,
): Promise<ImportPreview> {
  return withStagingDatabase(into, limits, async (staging) => {
    const matchesByFile: TableMatch[][] = [];
    for (const file of files) {
      const hasTable = options.table ?? file.options?.table;
      matchesByFile.push(hasTable ? [] : await new FileMatcher(file, options, limits).matchTables(staging.db));
    }
    const claimedTables = new Set(matchesByFile.flat().flatMap(({ table, isNameMatch }) => (isNameMatch ? table : [])));
    const matchedFiles = files.map((file, index): InputFile => {
      const matches = matchesByFile[index]?.filter(
        ({ table, isNameMatch }) => isNameMatch || !claimedTables.has(table),
      );
      const choices = matches?.map(({ sheetIndex, table }) => ({ sheetIndex, table })) ?? [];
      return { ...file, sheets: [...(file.sheets ?? []), ...choices] };
    });
    const { tables } = await stageFiles(staging, { files: matchedFiles, options, isPreview: true }, limits, onProgress);

    const sheets: SheetPreview[] = [];
    for (const [index, { sheet, report, changes, rememberedOptions }] of tables.entries()) {
      if (!sheet) {
        sheets.at(-1)?.dependentTables.push(report.name);
        continue;
      }
      const { fileIndex, sheetIndex } = sheet;
      const isOtherData = matchesByFile[fileIndex]?.some(
        (match) => match.sheetIndex === sheetIndex && match.table === report.name && !match.isNameMatch,
      );
      const isSharedTable = tables.filter((other) => other.report.name === report.name).length > 1;
      const nextTable = tables[index + 1];
      if (changes && nextTable && !nextTable.sheet) changes.upsertProblem = childTableProblem;
      const mode = suggestMode(changes, !isOtherData);
      const suggestedMode = isSharedTable && !isAppendMode(mode) ? "append-new" : mode;
      sheets.push({ fileIndex, sheetIndex, suggestedMode, report, rememberedOptions, changes, dependentTables: [] });
    }
    return { sheets, tableNames: listExistingTables(staging.db, "target").map(({ name }) => name) };
  });
}

/** A file that revises rows and has at least half of the table's keys is a full export, unless its rows are documents. */
function suggestMode(changes: TableChanges | undefined, isSameName: boolean): ImportMode {
  if (!changes) return "new";
  const { existingRowCount, repeatedRowCount, key } = changes.rows;
  if (key && key.changedRowCount > 0) {
    const isFullExport = key.matchedRowCount * 2 >= existingRowCount;
    // A row number or a product can recur in unrelated rows, so a known key alone does not show a revision.
    const isMostlyUnchanged = repeatedRowCount >= key.changedRowCount;
    const hasSameLineCount = repeatedRowCount + key.changedRowCount >= key.matchedRowCount * minLineRatio;
    const hasSameDocuments = key.isDocument && isSameName && (key.isUnique || (isFullExport && hasSameLineCount));
    const isRevision = isMostlyUnchanged || hasSameDocuments;
    // An export of documents often covers only a recent period, and the earlier ones must stay.
    if (isRevision && !changes.upsertProblem && (key.isDocument || !isFullExport)) return "upsert";
    if (isFullExport && (isRevision || key.isUnique)) return isSameName ? "replace" : "new";
  }
  // Only replacing gives the existing rows their values in a new column.
  const isSuperset = repeatedRowCount === existingRowCount && changes.isWider;
  return isSuperset && isSameName ? "replace" : "append-new";
}
