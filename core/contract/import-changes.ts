import { formatCount, formatNumber } from "../text/format-text";
import type { ImportMode, SheetChoice } from "./import";
import type { RowComparison, SheetPreview, TableChanges, UnitChange } from "./import-preview";

/** Whether `mode` adds to the table as it is, so that the file must fit its columns. */
export function isAppendMode(mode: ImportMode | undefined): boolean {
  return mode === "append" || mode === "append-new" || mode === "upsert";
}

/** States the rows that `mode` adds, repeats and removes, and the resulting row count. */
export function describeRowChanges(rows: RowComparison, mode: Exclude<ImportMode, "new">): string {
  const { existingRowCount, fileRowCount, repeatedRowCount, key } = rows;
  const addedCount = mode === "append" ? fileRowCount : fileRowCount - repeatedRowCount;
  const replacedCount = mode === "replace" ? existingRowCount : mode === "upsert" ? key?.matchedRowCount : undefined;
  const removedCount = replacedCount === undefined ? 0 : replacedCount - repeatedRowCount;
  const repeatedOutcome = { replace: "kept", upsert: "kept", append: "added again", "append-new": "skipped" }[mode];
  const repeated = `${formatNumber(repeatedRowCount)} repeated${repeatedRowCount > 0 ? ` (${repeatedOutcome})` : ""}`;
  const total = formatCount(existingRowCount + addedCount - removedCount, "row");
  return `${formatNumber(addedCount)} added, ${repeated}, ${formatNumber(removedCount)} removed: ${total} afterwards.`;
}

/** Why the file cannot be imported in `mode`, if it cannot. */
export function findModeProblem({ appendProblem, upsertProblem }: TableChanges, mode: ImportMode): string | undefined {
  if (!isAppendMode(mode)) return undefined;
  return appendProblem ?? (mode === "upsert" ? upsertProblem : undefined);
}

/** Lists what importing in `mode` would change in the columns and units, and what an append would get wrong. */
export function listChangeWarnings(changes: TableChanges, mode: ImportMode): string[] {
  const { columnChanges, unitChanges, rows } = changes;
  const warnings = [...columnChanges, ...unitChanges.map(describeUnitChange)];
  if (!isAppendMode(mode)) return warnings;
  const { key, repeatedRowCount } = rows;
  if (key?.changedRowCount && mode !== "upsert") {
    warnings.push(
      `The table has the ${key.columns.join(", ")} of ${formatCount(key.changedRowCount, "row")} already, with other values. Appending keeps both versions.`,
    );
  }
  const problem = findModeProblem(changes, mode);
  if (problem) warnings.push(problem);
  if (mode === "append" && repeatedRowCount > 0) warnings.push("The repeated rows will be counted twice.");
  return warnings;
}

export function describeUnitChange({ column, before, after }: UnitChange): string {
  return `${column} is in ${before} in the table and in ${after} in the file.`;
}

/** Returns the choice that imports a previewed sheet in `mode`. A new table is read as the matched one would be. */
export function createSheetChoice({ sheetIndex, report, changes }: SheetPreview, mode: ImportMode): SheetChoice {
  return mode === "new" && changes
    ? { sheetIndex, mode, readAs: report.name }
    : { sheetIndex, mode, table: report.name };
}
