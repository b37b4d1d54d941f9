import { fsum } from "d3-array";
import type { Cell } from "@/core/contract/rows";
import { splitIdentifier } from "@/core/text/words";
import type { ResultTable } from "./column-roles";

/** Null for anything that is not a finite number. */
export function toNumber(cell: Cell | undefined): number | null {
  if (cell === null || cell === undefined || cell === "" || typeof cell === "object") return null;
  return Number.isFinite(Number(cell)) ? Number(cell) : null;
}

/** A result that version 0.1 stored has no `columnInfo`, so only its column names tell. */
export function isAdditive({ columns, columnInfo }: ResultTable, column: number): boolean {
  if (columnInfo) return columnInfo[column]?.isAdditive === true;
  const words = splitIdentifier(columns[column]?.name ?? "").join(" ");
  return (
    /\b(count|total|sum|n)\b/.test(words) &&
    !/\b(avg|average|mean|distinct|unique|per|rate|running|min|max)\b/.test(words)
  );
}

/** Whether the values of `rows` have a meaningful sum: averages, distinct counts and different currencies have none. */
export function canAddRows(table: ResultTable, column: number, rows: Cell[][]): boolean {
  if (rows.length <= 1) return true;
  const format = table.columnInfo?.[column]?.format;
  const codeColumn = format?.type === "currency" ? format.codeColumn : undefined;
  return (
    isAdditive(table, column) &&
    (codeColumn === undefined || rows.every((row) => row[codeColumn] === rows[0]?.[codeColumn]))
  );
}

/** Null if no row has a value. */
export function addRows(rows: Cell[][], column: number): number | null {
  const values = rows.flatMap((row) => toNumber(row[column]) ?? []);
  return values.length > 0 ? fsum(values) : null;
}
