import { countNonBlankCells, isBlank, type RawRow } from "../raw-table";
import { parseSubtotalGroup } from "./total-labels";

/** The columns that name each group once, as pivot tables and ledgers do: `East`, blanks, and then `East Total`. */
export function findGroupColumns(rows: RawRow[]): number[] {
  const columns = new Set<number>();
  const latest: { name: string; position: number }[] = [];
  for (const [position, row] of rows.entries()) {
    for (const [column, cell] of row.entries()) {
      if (isBlank(cell)) continue;
      const group = latest[column];
      const closesGroup = group && parseSubtotalGroup(cell) === group.name;
      if (closesGroup && rows.slice(group.position + 1, position).some(countNonBlankCells)) columns.add(column);
      latest[column] = { name: String(cell), position };
    }
  }
  return [...columns].sort((a, b) => a - b);
}

/** Fills each group's label down into its rows; otherwise a sum by group would include only the first row. */
export class GroupLabelFiller {
  private readonly names: RawRow = [];

  constructor(private readonly columns: number[]) {}

  /** A row that holds nothing but a group's name. */
  isHeading(row: RawRow): boolean {
    return this.columns.length > 0 && row.every((cell, column) => isBlank(cell) || this.columns.includes(column));
  }

  fill(row: RawRow): void {
    let hasNewGroup = false;
    for (const column of this.columns) {
      // A new outer group ends the inner ones.
      hasNewGroup ||= !isBlank(row[column]);
      if (hasNewGroup) this.names[column] = row[column];
      else row[column] = this.names[column];
    }
  }

  /** Rows under a group's total are no longer in that group. */
  close(total: RawRow): void {
    const column = this.columns.find((column) => !isBlank(total[column]));
    if (column !== undefined) this.names.splice(column);
  }
}
