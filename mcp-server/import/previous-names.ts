import type { TableReport } from "@/core/contract/import";
import { normalizeImportedName } from "./layout/column-names";

/**
 * Returns the name that a table had when its file was last imported. A file's only table is named after the file, and
 * each of several tables after its sheet or list, so the default name changes when the file gains or loses a sheet.
 */
export function findPreviousName(table: TableReport, previousTables: TableReport[]): string | undefined {
  const samePart = previousTables.find(({ part, name }) => (part ?? name) === normalizeImportedName(table.part));
  if (samePart) return samePart.name;
  // A report from version 0.1.0 has no `part`, so its only table is recognized by its columns.
  const [only, second] = previousTables;
  if (!only || second || only.part !== undefined) return undefined;
  const sharedColumns = only.columns.filter(({ name }) => table.columns.some((column) => column.name === name));
  return sharedColumns.length * 2 > only.columns.length ? only.name : undefined;
}
