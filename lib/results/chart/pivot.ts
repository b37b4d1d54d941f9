import type { Cell } from "@/core/contract/rows";
import { formatCount } from "@/core/text/format-text";
import { addRows, canAddRows, isAdditive } from "@/lib/results/add-rows";
import { sortRows } from "@/lib/results/arrange-rows";
import {
  formatColumnTitle,
  getColumnRoles,
  isPeriod,
  isTimeColumn,
  type ResultTable,
} from "@/lib/results/column-roles";
import { formatLabel } from "@/lib/results/format-cell";
import type { ChartLayout } from "./spec";

const maxRows = 200;
const maxColumns = 60;

interface PivotCell {
  /** The result rows that it represents. */
  rows: Cell[][];
  /** Null if the rows have no value; undefined if there are no rows, or they cannot be added up. */
  value?: number | null;
}

/** With `hasTotals`, the last label of each axis is that of the totals. */
export interface Pivot {
  rowLabels: string[];
  columnLabels: string[];
  cells: PivotCell[][];
  hasTotals: boolean;
  notes: string[];
}

/** `x` gives the rows, `series` the columns, and the first of `y` the values. */
export function buildPivot(
  table: ResultTable & { truncated?: boolean },
  { type, x = 0, series = 0, y: [column = 0] }: ChartLayout,
): Pivot {
  const notes: string[] = [];
  const title = formatColumnTitle(table, column);
  const getKey = (row: Cell[], index: number): string => JSON.stringify(row[index] ?? null);

  // Periods and numbers are sorted, since a row can lack some of them. Other labels keep the query's order.
  function groupAxis(index: number, maxCount: number): Cell[][][] {
    const isTime = isTimeColumn(table, index);
    const isOrdinal = isTime || getColumnRoles(table)[index] === "measure" || isPeriod(table, index);
    const rows = sortRows(table, isOrdinal ? { column: index, direction: "ascending" } : undefined);
    const groups = [...Map.groupBy(rows, (row) => getKey(row, index)).values()];
    if (groups.length <= maxCount) return groups;
    notes.push(
      `Shows the ${isTime ? "latest" : "first"} ${maxCount} of ${formatCount(groups.length, "value")} of ${formatColumnTitle(table, index)}.`,
    );
    return isTime ? groups.slice(-maxCount) : groups.slice(0, maxCount);
  }
  const [rowGroups, columnGroups] = [groupAxis(x, maxRows), groupAxis(series, maxColumns)];
  const hasTotals = type === "pivot" && isAdditive(table, column) && !table.truncated;
  if (hasTotals && notes.length > 0) notes.push("Totals include the values that are not shown.");
  if (type === "pivot" && !hasTotals) {
    notes.push(
      table.truncated
        ? "Totals are left out, because rows are missing."
        : `Totals are left out, because ${title} cannot be added up.`,
    );
  }

  const createCell = (rows: Cell[][] = []): PivotCell => {
    return { rows, value: rows.length > 0 && canAddRows(table, column, rows) ? addRows(rows, column) : undefined };
  };
  const cells = (hasTotals ? [...rowGroups, table.rows] : rowGroups).map((rows) => {
    const byColumn = Map.groupBy(rows, (row) => getKey(row, series));
    const line = columnGroups.map(([first = []]) => createCell(byColumn.get(getKey(first, series))));
    return hasTotals ? [...line, createCell(rows)] : line;
  });
  if (cells.flat().some(({ rows, value }) => rows.length > 0 && value === undefined)) {
    notes.push(`A dash stands for several values of ${title} that cannot be added up.`);
  }
  const listLabels = (groups: Cell[][][], index: number): string[] => [
    ...groups.map(([first]) => formatLabel(first?.[index])),
    ...(hasTotals ? ["Total"] : []),
  ];
  return {
    rowLabels: listLabels(rowGroups, x),
    columnLabels: listLabels(columnGroups, series),
    cells,
    hasTotals,
    notes,
  };
}
