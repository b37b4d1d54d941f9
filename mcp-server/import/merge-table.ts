import type { Database } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import type { ImportMode, ReadOptions, TableReport } from "@/core/contract/import";
import { isAppendMode } from "@/core/contract/import-changes";
import type { TableChanges } from "@/core/contract/import-preview";
import { quoteIdentifier } from "@/core/sql/quote";
import { formatCount } from "@/core/text/format-text";
import { annotateTable } from "./annotate-table";
import { checkColumnCount } from "./column-limit";
import { buildKeyMatch } from "./compare-rows";
import {
  countRows,
  describeColumnChanges,
  type ExistingTable,
  findExistingTable,
  getStagedSchema,
  hasColumn,
  listMissingColumns,
} from "./existing-table";
import { writeRememberedOptions } from "./remembered-options";
import type { PlannedColumn } from "./table-scanner";
import { buildColumnDefinition, buildCreateTableSql } from "./table-writer";

export interface StagedTable {
  /** The table's name in the staging database. */
  stagedAs: string;
  columns: PlannedColumn[];
  /** What the file says about the table beyond its rows. */
  annotations: string[];
  report: TableReport;
  mode?: ImportMode;
  /** The options to remember for the table's next file. */
  readOptions: ReadOptions;
  /** The options that were taken from the table's previous import. */
  rememberedOptions: ReadOptions;
  /** Absent for a child table and for a further table on a sheet. */
  sheet?: { fileIndex: number; sheetIndex: number };
  /** The target's row count during staging. Set if the staged rows depend on the target's rows. */
  expectedTargetRowCount?: number;
  /** Set for an upsert: the target's rows that match a staged row in these columns are deleted. */
  upsertKey?: ExistingTable["columns"];
  /** Set only in a preview. */
  changes?: TableChanges;
}

/**
 * Returns the existing table to replace or append to, if any. Throws if `name` is in use and `mode` does not allow
 * that.
 */
export function resolveTargetTable(
  db: Database,
  name: string,
  mode: ImportMode | undefined,
): ExistingTable | undefined {
  const existing = findExistingTable(db, "target", name);
  if (existing && existing.type !== "table") {
    throw new AskliteError(
      "invalid_request",
      `The name "${name}" is taken by a ${existing.type}.`,
      "Choose another table name.",
    );
  }
  if (existing && (!mode || mode === "new")) {
    throw new AskliteError(
      "conflict",
      `The table "${existing.name}" exists already.`,
      "Replace it, append to it, or choose another table name.",
    );
  }
  return existing;
}

/** Copies the staged tables into the target, and completes their reports. Call it within a transaction. */
export function mergeStagedTables(db: Database, tables: StagedTable[], supersedes: string[] = []): void {
  for (const table of tables) checkTargetUnchanged(db, table);
  const isUpdate = tables.some(({ mode }) => mode);
  const orphansBefore = isUpdate ? countOrphans(db) : 0;
  for (const table of tables) mergeTable(db, table);
  for (const name of new Set(supersedes).difference(new Set(tables.map(({ report }) => report.name)))) {
    db.exec(`DROP TABLE IF EXISTS target.${quoteIdentifier(name)}`);
  }
  if (isUpdate && countOrphans(db) > orphansBefore) {
    const message = "The import would leave rows whose foreign key refers to nothing, so nothing was changed.";
    throw new AskliteError("bad_file", message, "Import the related tables together, or under new names.");
  }
}

/** The target is not locked during staging, so another process may have added the rows that were found to be new. */
function checkTargetUnchanged(db: Database, { report, expectedTargetRowCount }: StagedTable): void {
  if (expectedTargetRowCount === undefined) return;
  const rowCount = countRows(db, findExistingTable(db, "target", report.name)?.qualifiedName);
  if (rowCount === expectedTargetRowCount) return;
  const message = `The row count of "${report.name}" changed from ${expectedTargetRowCount} to ${rowCount} during the import, so nothing was imported.`;
  throw new AskliteError("conflict", message, "Run the import again.");
}

function countOrphans(db: Database): number {
  try {
    return db.prepare<[], number>("SELECT count(*) FROM pragma_foreign_key_check(NULL, 'target')").pluck().get() ?? 0;
  } catch (error) {
    // The parent key no longer exists, so every child row is an orphan.
    if (String(error).includes("foreign key mismatch")) return Number.POSITIVE_INFINITY;
    throw error;
  }
}

function mergeTable(db: Database, staged: StagedTable): void {
  const { report, mode } = staged;
  const existing = resolveTargetTable(db, report.name, mode);
  if (existing) updateTable(db, existing, staged);
  else createTargetTable(db, staged);
  writeRememberedOptions(db, report.name, staged.readOptions);
}

function updateTable(db: Database, existing: ExistingTable, staged: StagedTable): void {
  const { report } = staged;
  const isAppend = isAppendMode(staged.mode);
  const incoming = getStagedSchema(db, staged.stagedAs);
  const addedColumns = staged.columns.filter(({ name }) => !hasColumn(existing, name));
  // Keep the schema of a table with a primary key, since other tables may reference it.
  const keepsSchema =
    isAppend || (existing.columns.some(({ pk }) => pk > 0) && listMissingColumns(existing, incoming).length === 0);
  report.name = existing.name;
  report.action = staged.upsertKey ? "updated" : isAppend ? "appended" : "replaced";
  report.notes.push(...describeColumnChanges(existing, incoming, keepsSchema ? () => false : undefined));
  if (isAppend && addedColumns.length === staged.columns.length) {
    const message = `${report.file} has none of the columns of "${existing.name}".`;
    throw new AskliteError("bad_file", message, "Check its header, or import it as a new table.");
  }
  if (keepsSchema && !isAppend) db.exec(`DELETE FROM ${existing.qualifiedName}`);
  if (staged.upsertKey) {
    const condition = buildKeyMatch(staged.upsertKey, existing, incoming);
    const { changes } = db.prepare(`DELETE FROM ${existing.qualifiedName} WHERE ${condition}`).run();
    const keyNames = staged.upsertKey.map(({ name }) => name).join(" and ");
    report.notes.push(`Removed ${formatCount(changes, "previous row")} whose ${keyNames} the file has.`);
  }
  if (keepsSchema) insertStagedRows(db, existing, staged, addedColumns);
  else recreateTable(db, existing, staged);
}

function createTargetTable(db: Database, { stagedAs, columns, annotations, report }: StagedTable): void {
  const table = `target.${quoteIdentifier(report.name)}`;
  db.exec(`${buildCreateTableSql(table, columns, annotations)}; INSERT INTO ${table} SELECT * FROM ${stagedAs}`);
}

function insertStagedRows(db: Database, table: ExistingTable, staged: StagedTable, added: PlannedColumn[]): void {
  checkColumnCount(table.columns.length + added.length, `With ${staged.report.file}, "${table.name}" would have`);
  for (const column of added) db.exec(`ALTER TABLE ${table.qualifiedName} ADD COLUMN ${buildColumnDefinition(column)}`);
  const names = staged.columns.map(({ name }) => quoteIdentifier(name)).join(", ");
  // OR ABORT overrides the table's ON CONFLICT clause, which could silently drop rows.
  db.exec(`INSERT OR ABORT INTO ${table.qualifiedName} (${names}) SELECT * FROM ${staged.stagedAs}`);
  annotateTable(db, table.name, staged.annotations, staged.columns);
}

function recreateTable(db: Database, existing: ExistingTable, staged: StagedTable): void {
  const dependents = db
    .prepare<[string], { type: string; name: string; sql: string }>(
      "SELECT type, name, sql FROM target.sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND type <> 'table' AND sql NOT NULL",
    )
    .all(existing.name);
  db.exec(`DROP TABLE ${existing.qualifiedName}`);
  createTargetTable(db, staged);
  if (existing.columns.some(({ pk }) => pk > 0))
    staged.report.notes.push("The old table's keys and constraints are gone.");
  for (const { type, name, sql } of dependents) {
    try {
      db.prepare(sql.replace(/^CREATE (UNIQUE )?\w+ /, "$&target.")).run();
    } catch (error) {
      if (db.inTransaction) staged.report.notes.push(`The ${type} ${name} no longer fits and is gone.`);
      else throw error;
    }
  }
}
