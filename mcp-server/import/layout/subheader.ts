import { getCellType } from "../cells/cell-type";
import { isBlank, type RawRow } from "../raw-table";

/** A row such as `,,kg,(m)` under the header: short words over the numbers and nothing else. */
export function isUnitsRow(row: RawRow, typed: number[], columnCount: number): boolean {
  const nonEmptyColumns = Array.from(row.keys()).filter((column) => !isBlank(row[column]));
  const isUnit = (column: number): boolean => getCellType(row[column]) !== "value" && String(row[column]).length <= 12;
  if (nonEmptyColumns.length === 0 || !nonEmptyColumns.every((column) => typed.includes(column) && isUnit(column)))
    return false;
  const hasWord = nonEmptyColumns.some((column) => getCellType(row[column]) === "word");
  if (typed.length === columnCount) return hasWord && nonEmptyColumns.length > 1;
  return hasWord || nonEmptyColumns.every((column) => row[column] === "-");
}

/** A second row of names, or a survey's questions. A first record that says `Ann,absent,absent` is neither. */
export function isHeaderContinuation(row: RawRow, typed: number[]): boolean {
  if (row.some((cell) => getCellType(cell) === "value")) return false;
  const words = new Set(typed.filter((column) => getCellType(row[column]) === "word").map((column) => row[column]));
  const hasRowLabel = !isBlank(row[0]) && !typed.includes(0);
  return words.size >= (hasRowLabel ? 3 : 2);
}
