import { isDeepStrictEqual } from "node:util";
import { AskliteError } from "@/core/contract/errors";
import type { ColumnReport, ImportOptions, ReadOptions, TableReport } from "@/core/contract/import";
import { importAnnotations } from "@/core/contract/import-annotations";
import { isAppendMode } from "@/core/contract/import-changes";
import { quoteIdentifier } from "@/core/sql/quote";
import { type ChildTable, listChildTables } from "./child-tables";
import { countRows, findExistingTable, getColumnOverlap, getExpectedColumnTypes } from "./existing-table";
import { normalizeImportedName } from "./layout/column-names";
import { splitAdjacentTables } from "./layout/side-by-side";
import { resolveTargetTable, type StagedTable } from "./merge-table";
import { PendingAppend } from "./pending-append";
import { planSheets, type Sheet, type SheetPlan } from "./plan-sheets";
import { findPreviousName } from "./previous-names";
import type { RawTable } from "./raw-table";
import {
  dropContradictedOptions,
  getOptionsToRemember,
  mergeReadOptions,
  readRememberedOptions,
} from "./remembered-options";
import { stageTable } from "./stage-table";
import type { StagingDatabase } from "./staging-database";
import type { TableScanner } from "./table-scanner";

export interface StagingSettings {
  options: ImportOptions;
  /** Compares each sheet with its table, and records the problems that an import would throw. */
  isPreview?: boolean;
  ignoresRememberedOptions?: boolean;
}

/** Each table requires another pass over the sheet. */
const maxTablesOnSheet = 50;

/** Reads every table of every sheet into the staging database. */
export async function stageTables(
  { db, loader }: StagingDatabase,
  sheets: Sheet[],
  settings: StagingSettings,
): Promise<StagedTable[]> {
  const plans = planSheets(db, sheets, settings.options, settings.isPreview);
  const names = plans.map(({ name }) => name);
  const getRememberedOptions = (name: string): ReadOptions =>
    settings.ignoresRememberedOptions ? {} : readRememberedOptions(db, name);
  const staged: StagedTable[] = [];

  const isStaged = (name: string): boolean => staged.some(({ report }) => report.name === name);
  let childTableCount = 0;

  /** Stages a table and its child tables. Returns its name, and the row at which another table starts below it. */
  async function stageOneTable(
    table: RawTable,
    name: string,
    plan: SheetPlan,
    origin: string[],
    link?: ChildTable["link"],
  ): Promise<{ name: string; nextTableRow?: number }> {
    const { sheet, mode } = plan;
    const { fileName: file, options, fileIndex, sheetIndex } = sheet;
    const isMainTable = origin.length === 0;
    const previousTables = (isMainTable && sheet.previousTables) || [];
    const stagedAs = `main.staged_${staged.length}`;
    const sameNameTable = `staged_${staged.findLastIndex(({ report }) => report.name === name)}`;
    const existing = resolveTargetTable(db, name, mode);
    const stagedTable = findExistingTable(db, "main", sameNameTable);
    const isAppend = isAppendMode(mode);
    // Skipping repeated rows and numbering parent rows both read the target.
    const readsTargetRows = mode === "append-new" || (isAppend && link !== undefined);
    const expectedTargetRowCount = readsTargetRows ? countRows(db, existing?.qualifiedName) : undefined;
    const expectedTypes = getExpectedColumnTypes(db, isAppend ? (existing ?? stagedTable) : undefined);
    if (link) expectedTypes.set(link.column.toLowerCase(), link.type);

    const scanTable = (remembered: ReadOptions): Promise<TableScanner> =>
      stageTable(loader, stagedAs, table, mergeReadOptions(remembered, options), expectedTypes);
    // JSON numbers have a decimal point, whatever the previous file had.
    const storedOptions = mergeReadOptions({
      ...getRememberedOptions((isMainTable && sheet.choice?.readAs) || name),
      ...(table.keys && { decimal: undefined }),
    });
    let scanner = await scanTable(storedOptions);
    const hasExpectedColumns = !existing || getColumnOverlap(existing, scanner.plan()) >= 0.5;
    const rememberedOptions = dropContradictedOptions(storedOptions, scanner, hasExpectedColumns);
    if (!isDeepStrictEqual(mergeReadOptions(rememberedOptions, options), mergeReadOptions(storedOptions, options)))
      scanner = await scanTable(rememberedOptions);

    const columns = scanner.describeColumns();
    if (columns.length === 0) throw createNoTableError(file);
    const incompatibleColumn = columns.find(
      (column) => column.kind === "text" && expectedTypes.get(column.name.toLowerCase())?.match(/number|date/),
    );
    const appendError =
      incompatibleColumn && (scanner.rowCount > 0 || !link)
        ? createAppendError(file, name, incompatibleColumn)
        : undefined;
    if (appendError && !settings.isPreview) throw appendError;
    const { rowCount: rows, skippedRows: setAside } = scanner;
    const notes = [...origin, ...scanner.describeTable()];
    const part = isMainTable ? normalizeImportedName(table.part) || undefined : undefined;
    const report: TableReport = { name, file, part, action: "created", rows, columns, setAside, notes };
    const previousName = findPreviousName(report, previousTables);
    if (previousName && !isStaged(previousName) && !names.includes(previousName)) report.name = previousName;
    const annotations = [table.isHidden && importAnnotations.hiddenSheet, link && importAnnotations.childList].filter(
      (annotation) => typeof annotation === "string",
    );
    const parent: StagedTable = {
      stagedAs,
      columns: scanner.planAnnotated(),
      annotations,
      report,
      mode,
      expectedTargetRowCount,
      rememberedOptions,
      readOptions: getOptionsToRemember(mergeReadOptions(rememberedOptions, options), scanner, table),
      sheet: isMainTable ? { fileIndex, sheetIndex } : undefined,
    };
    // The child records of a skipped parent row have no key.
    if (link && mode === "append-new")
      report.rows -= db.prepare(`DELETE FROM ${stagedAs} WHERE ${quoteIdentifier(link.column)} IS NULL`).run().changes;
    if (isAppend) {
      const append = new PendingAppend(
        db,
        parent,
        existing,
        staged.filter((other) => other.report.name === name),
      );
      const units = sheet.choice?.units ?? options.units;
      if (!settings.isPreview) append.prepareRows(units, link !== undefined);
      else if (isMainTable) parent.changes = append.previewChanges(appendError, units);
    }
    staged.push(parent);

    const isNameReserved = (candidate: string): boolean =>
      [...names, ...(isAppend ? [] : staged.map((other) => other.report.name))].some(
        (other) => other.toLowerCase() === candidate.toLowerCase(),
      );
    const previousRows = isAppend ? { existing, stagedTable } : undefined;
    for (const child of listChildTables(db, { staged: parent, table, previousRows }, isNameReserved)) {
      if (++childTableCount > maxTablesOnSheet)
        notes.push(`Skipped ${child.name}: the limit is ${maxTablesOnSheet} child tables.`);
      else await stageOneTable(child.table, child.name, plan, [child.note], child.link);
    }
    return { name: report.name, nextTableRow: scanner.findings.nextTable };
  }

  for (const plan of plans) {
    const { sheet } = plan;
    const { fileName } = sheet;
    let { name } = plan;
    const keepRows = sheet.options.keepRows ?? getRememberedOptions(sheet.choice?.readAs ?? name).keepRows;
    childTableCount = 0;
    const tables = keepRows ? [sheet.table] : await splitAdjacentTables(sheet.table);
    // The list grows when a table turns out to have another under it.
    for (const [tableIndex, table] of tables.entries()) {
      if (tables.length > maxTablesOnSheet) throw createTooManyTablesError(fileName, tables.length);
      const locationText = table.firstRow ? `under ${name}, from row ${table.firstRow}` : `beside ${name}`;
      const result = await (tableIndex === 0
        ? stageOneTable(table, name, plan, [])
        : stageOneTable(table, `${name}_table_${tableIndex + 1}`, plan, [`This table stands ${locationText}.`]));
      if (tableIndex === 0) name = result.name;
      if (result.nextTableRow) tables.push({ ...table, firstRow: result.nextTableRow });
    }
  }
  return staged;
}

export function createNoTableError(file: string): AskliteError {
  return new AskliteError("bad_file", `${file} holds no rows and no column names.`);
}

function createTooManyTablesError(file: string, tableCount: number): AskliteError {
  const message = `${file} has at least ${tableCount} tables on one sheet; no more than ${maxTablesOnSheet} tables are allowed.`;
  return new AskliteError("too_large", message, "Give them one header, or keep each sheet whole to read them as one.");
}

function createAppendError(file: string, table: string, { name, notes, needs }: ColumnReport): AskliteError {
  const message = `The column "${name}" of ${file} does not fit the one in "${table}". ${notes.at(-1)}`;
  const hint = needs
    ? `Choose the file's ${needs === "dates" ? "date order" : "decimal mark"}.`
    : "Import the file as a new table.";
  return new AskliteError("bad_file", message, hint);
}
