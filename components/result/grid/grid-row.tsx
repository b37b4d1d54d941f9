import clsx from "clsx";
import { memo, type ReactNode } from "react";
import type { Cell } from "@/core/contract/rows";
import type { ColumnFormat } from "@/lib/results/format-cell";

export const rowHeight = 32;

// More never fits in a column, and long text is slow to lay out.
const maxVisibleCharacters = 300;

interface GridRowProps {
  cells: Cell[];
  index: number;
  formats: ColumnFormat[];
  /** The columns to draw, up to but not including `end`. */
  start: number;
  end: number;
  /** The column that Tab lands on, when it is in this row. */
  tabStop?: number;
  highlightedColumns?: number[];
  /** The columns whose cells open the drill-down menu. */
  selectableColumns?: number[];
}

export const GridRow = memo(function GridRow(props: GridRowProps): ReactNode {
  const { cells, index, formats, start, end, tabStop, highlightedColumns, selectableColumns } = props;
  return (
    <tr aria-rowindex={index + 2} style={{ height: rowHeight }} className="hover:bg-sunken">
      {start > 0 && <td aria-hidden />}
      {formats.slice(start, end).map(({ format, alignRight }, offset) => {
        const column = start + offset;
        const cell = cells[column] ?? null;
        return (
          <td
            key={column}
            aria-colindex={column + 1}
            data-cell={`${index},${column}`}
            data-highlighted={highlightedColumns?.includes(column) || undefined}
            tabIndex={tabStop === column ? 0 : -1}
            className={clsx(
              "scroll-mt-8 truncate border-line/60 border-b px-3 -outline-offset-2",
              selectableColumns?.includes(column) && "cursor-pointer hover:underline",
              alignRight && "text-right tabular-nums",
              typeof cell === "object" && "text-muted text-xs italic",
            )}
          >
            {format(cell, cells).slice(0, maxVisibleCharacters)}
          </td>
        );
      })}
      <td aria-hidden className="border-line/60 border-b" />
    </tr>
  );
});
