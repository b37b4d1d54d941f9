import type { Cell } from "@/core/contract/rows";
import { formatCount } from "@/core/text/format-text";
import { type ColumnRole, getColumnRoles, getColumnValues, type ResultTable } from "./column-roles";
import { createNumberFormatter } from "./format-value";

/** A cell's exact value as text. */
export function formatCell(cell: Cell): string {
  if (cell === null) return "NULL";
  return typeof cell === "object" ? `BLOB, ${formatCount(cell.bytes, "byte")}` : String(cell);
}

export const nullLabel = "(not recorded)";

/** A cell as the name of a bar, series or pivot row. */
export function formatLabel(cell: Cell = null): string {
  return cell === null ? nullLabel : formatCell(cell) || "(empty)";
}

export interface ColumnFormat {
  role: ColumnRole;
  alignRight: boolean;
  /** `row` gives an amount's currency, where the rows have several. */
  format(cell: Cell, row?: Cell[]): string;
}

export function getColumnFormats(table: ResultTable): ColumnFormat[] {
  return getColumnRoles(table).map((role, index) => {
    const values = getColumnValues(table, index);
    if (role !== "measure") {
      const alignRight = role !== "other" && values.every((value) => value === null || typeof value === "number");
      return { role, alignRight, format: formatCell };
    }
    const formatNumber = createNumberFormatter(values, table.columnInfo?.[index]?.format);
    const format: ColumnFormat["format"] = (cell, row) =>
      typeof cell === "number" || (typeof cell === "string" && /^-?\d+(\.\d+)?$/.test(cell))
        ? formatNumber(cell, row)
        : formatCell(cell);
    return { role, alignRight: true, format };
  });
}
