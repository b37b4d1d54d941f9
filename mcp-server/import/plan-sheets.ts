import type { Database } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import type { ImportMode, ImportOptions, SheetChoice, TableReport } from "@/core/contract/import";
import { isAppendMode } from "@/core/contract/import-changes";
import { findExistingTable } from "./existing-table";
import { findUnusedName } from "./layout/column-names";
import { resolveTargetTable } from "./merge-table";
import type { InputFile, RawTable } from "./raw-table";
import { assignTableNames, type TableOrigin } from "./table-names";

export interface Sheet extends TableOrigin {
  table: RawTable;
  previousTables?: TableReport[];
  fileIndex: number;
  sheetIndex: number;
  /** The options of the import, overridden by those of the file. */
  options: ImportOptions;
  choice?: SheetChoice;
}

export interface SheetPlan {
  sheet: Sheet;
  name: string;
  mode?: ImportMode;
}

export function listSheets(file: InputFile, fileIndex: number, tables: RawTable[], options: ImportOptions): Sheet[] {
  const { name: fileName, previousTables } = file;
  return tables.map((table, sheetIndex) => {
    const isNamedAfterPart = (tables.length > 1 || table.isArchiveEntry) && !table.isMainTable;
    const choice = file.sheets?.find((candidate) => candidate.sheetIndex === sheetIndex);
    return {
      fileName,
      table,
      part: isNamedAfterPart ? table.part : undefined,
      previousTables,
      fileIndex,
      sheetIndex,
      options,
      choice,
    };
  });
}

/** Decides each sheet's table and mode, and rejects name conflicts before any row is read. */
export function planSheets(db: Database, sheets: Sheet[], options: ImportOptions, isPreview = false): SheetPlan[] {
  const defaultNames = assignTableNames(sheets, options);
  const plans = sheets.map((sheet, index): SheetPlan => {
    const mode = sheet.choice?.mode ?? sheet.options.existing;
    const defaultName = defaultNames[index] as string;
    const requestedName = sheet.choice?.table ?? sheet.options.table;
    const name =
      requestedName && requestedName !== options.table
        ? (assignTableNames([sheet], { table: requestedName })[0] as string)
        : defaultName;
    if (!isPreview) return { sheet, name, mode };
    // A preview compares as an append would, and a sheet that matches no table must not join an unrelated one.
    if (!requestedName && mode !== undefined) return { sheet, name, mode: mode === "new" ? mode : "append-new" };
    return { sheet, name, mode: requestedName ? "append-new" : "new" };
  });
  for (const plan of plans.filter(({ mode }) => mode === "new")) {
    const isPlanned = (name: string): boolean =>
      plans.some((other) => other !== plan && other.name.toLowerCase() === name.toLowerCase());
    plan.name = findUnusedName(
      plan.name,
      (name) => isPlanned(name) || findExistingTable(db, "target", name) !== undefined,
    );
  }
  for (const [first, second, ...others] of Map.groupBy(plans, ({ name }) => name.toLowerCase()).values()) {
    if (!first) continue;
    first.name = resolveTargetTable(db, first.name, first.mode)?.name ?? first.name;
    if (!second) continue;
    if (![first, second, ...others].every(({ mode }) => isAppendMode(mode))) {
      const message = `${first.sheet.fileName} and ${second.sheet.fileName} both go into "${first.name}".`;
      throw new AskliteError("invalid_request", message, "Append both, or choose another table for one.");
    }
    for (const plan of [second, ...others]) plan.name = first.name;
  }
  return plans;
}
