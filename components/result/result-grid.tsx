"use client";

import clsx from "clsx";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { copyText } from "@/components/ui/copy-button";
import type { Cell } from "@/core/contract/rows";
import type { RowSort } from "@/lib/results/arrange-rows";
import type { ResultTable } from "@/lib/results/column-roles";
import { formatCell, formatLabel, getColumnFormats } from "@/lib/results/format-cell";
import { getMenuPosition, type SelectPoint } from "./drill-down-host";
import { CellDialog, type OpenCell } from "./grid/cell-dialog";
import { type CellPosition, getCellPosition, getNextCellPosition } from "./grid/cell-position";
import { estimateColumnWidths } from "./grid/column-widths";
import { GridRow, rowHeight } from "./grid/grid-row";
import { HeaderCell } from "./grid/header-cell";
import { sumWidths, useColumnWindow } from "./grid/use-column-window";
import { useHighlightedCells } from "./grid/use-highlighted-cells";
import { useRowWindow } from "./grid/use-row-window";

interface ResultGridProps {
  table: ResultTable;
  /** The rows to show, when they are sorted or filtered. Widths and decimals still follow the whole table. */
  rows?: Cell[][];
  /** The grid only displays and requests a sort order; the parent sorts, in memory or in SQL. */
  sort?: RowSort;
  onSort: (sort: RowSort | undefined) => void;
  /** Called for a value of a grouped result. */
  onSelect?: SelectPoint;
  label?: string;
  /** Sets the height. A height that clips the last visible row signals that more rows follow. */
  className?: string;
}

/** A table of more columns scrolls sideways on a phone. */
const maxFittedColumnCount = 3;

function getNextSort(sort: RowSort | undefined, column: number): RowSort | undefined {
  if (sort?.column !== column) return { column, direction: "ascending" };
  return sort.direction === "ascending" ? { column, direction: "descending" } : undefined;
}

export function ResultGrid(props: ResultGridProps): ReactNode {
  const {
    table,
    rows = table.rows,
    sort,
    onSort,
    onSelect,
    label = "Result",
    className = "max-h-[var(--result-height,23rem)]",
  } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const formats = useMemo(() => getColumnFormats(table), [table]);
  const estimatedWidths = useMemo(() => estimateColumnWidths(table, formats), [table, formats]);
  const isSelectable = onSelect !== undefined;
  const selectableColumns = useMemo(
    () =>
      isSelectable
        ? formats.flatMap(({ role }, column) =>
            role === "measure" && !table.columnInfo?.[column]?.isGroupKey ? column : [],
          )
        : undefined,
    [table, formats, isSelectable],
  );
  const [resized, setResized] = useState<Record<number, number>>({});
  const [active, setActive] = useState<CellPosition>({ row: -1, column: 0 });
  const [openCell, setOpenCell] = useState<OpenCell>();
  const isFocusPending = useRef(false);

  const { visibleRows, scrollToRow: reveal } = useRowWindow(scroller, rows.length);
  const tabStopRow = visibleRows.includes(active.row) ? active.row : -1;
  const widths = estimatedWidths.map((width, column) => resized[column] ?? width);
  const { start, end, scrollToColumn: revealColumn } = useColumnWindow(scroller, widths);
  const getHighlightedColumns = useHighlightedCells(table.rows, rows, ({ row, column }) => {
    if (row >= 0) reveal(row);
    revealColumn(column);
  });
  const tabStopColumn = Math.max(start, Math.min(end - 1, active.column));
  // On a phone, long labels would push their numbers off the screen. A window of columns needs exact widths.
  const areAllColumnsRendered = end - start === widths.length;
  const canShrink = (column: number): boolean =>
    areAllColumnsRendered && !(column in resized) && !formats[column]?.alignRight;
  const labelCount = widths.filter((_, column) => canShrink(column)).length;
  const otherWidth = sumWidths(widths.filter((_, column) => !canShrink(column)));
  const maxLabelWidth =
    widths.length <= maxFittedColumnCount ? `max(6rem, (100vw - 2rem - ${otherWidth}px) / ${labelCount})` : "50vw";

  // The target cell of a scroll is mounted one render later.
  useEffect(() => {
    if (!isFocusPending.current) return;
    const cell = scroller.current?.querySelector<HTMLElement>(`[data-cell="${active.row},${active.column}"]`);
    cell?.focus();
    isFocusPending.current = !cell;
  });

  function openCellDialog({ row, column }: CellPosition): void {
    if (row >= 0) setOpenCell({ name: table.columns[column]?.name ?? "", cell: rows[row]?.[column] ?? null });
  }

  /** Returns false if the cell has no drill-down. */
  function selectCell({ row: index, column }: CellPosition, element: HTMLElement): boolean {
    const row = rows[index];
    if (!row || !onSelect || !selectableColumns?.includes(column)) return false;
    const label = row
      .filter((_, key) => table.columnInfo?.[key]?.isGroupKey)
      .map(formatLabel)
      .join(" / ");
    onSelect({ rows: [row], column, label, value: element.textContent, position: getMenuPosition(element) });
    return true;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const from = getCellPosition(event.target);
    if (!from) return;
    const withControl = event.ctrlKey || event.metaKey;
    const to = getNextCellPosition(from, event.key, withControl, { row: rows.length - 1, column: formats.length - 1 });
    if (to) {
      event.preventDefault();
      isFocusPending.current = true;
      setActive(to);
      if (to.row >= 0) reveal(to.row);
      revealColumn(to.column);
    } else if (event.key === " " && selectCell(from, event.target as HTMLElement)) {
      event.preventDefault();
    } else if (from.row >= 0 && event.key === "Enter") {
      event.preventDefault();
      openCellDialog(from);
    } else if (from.row >= 0 && withControl && event.key === "c" && !getSelection()?.toString()) {
      void copyText(formatCell(rows[from.row]?.[from.column] ?? null));
    }
  }

  function onClick(event: MouseEvent): void {
    const position = getCellPosition(event.target);
    if (!position) return;
    setActive(position);
    if (!getSelection()?.toString() && selectCell(position, event.target as HTMLElement)) return;
    const { scrollWidth, clientWidth } = event.target as HTMLElement;
    if (event.detail === 2 || (scrollWidth > clientWidth && !getSelection()?.toString())) openCellDialog(position);
  }

  const renderSpacer = (rowCount: number): ReactNode =>
    rowCount > 0 && <tr aria-hidden style={{ height: rowCount * rowHeight }} />;

  return (
    <div ref={scroller} className={clsx("overflow-auto [overflow-anchor:none] print:max-h-none", className)}>
      <table
        aria-label={label}
        aria-rowcount={rows.length + 1}
        aria-colcount={widths.length}
        onKeyDown={onKeyDown}
        onClick={onClick}
        className="w-full table-fixed border-separate border-spacing-0 text-[13px]"
      >
        <colgroup>
          {start > 0 && <col style={{ width: sumWidths(widths.slice(0, start)) }} />}
          {[...widths.entries()].slice(start, end).map(([column, width]) => (
            <col key={column} style={{ width: canShrink(column) ? `min(${width}px, ${maxLabelWidth})` : width }} />
          ))}
          <col style={{ width: sumWidths(widths.slice(end)) || undefined }} />
        </colgroup>
        <thead>
          <tr aria-rowindex={1}>
            {start > 0 && <td aria-hidden />}
            {[...table.columns.entries()].slice(start, end).map(([index, column]) => (
              <HeaderCell
                key={index}
                column={column}
                index={index}
                alignRight={formats[index]?.alignRight ?? false}
                direction={sort?.column === index ? sort.direction : undefined}
                width={widths[index] ?? 0}
                isTabStop={tabStopRow === -1 && tabStopColumn === index}
                onSort={() => onSort(getNextSort(sort, index))}
                onResize={(width) => setResized((previous) => ({ ...previous, [index]: width }))}
              />
            ))}
            <td aria-hidden className="sticky top-0 border-b bg-surface" />
          </tr>
        </thead>
        <tbody>
          {renderSpacer(visibleRows[0] ?? 0)}
          {visibleRows.map((index) => (
            <GridRow
              key={index}
              index={index}
              cells={rows[index] ?? []}
              formats={formats}
              start={start}
              end={end}
              highlightedColumns={getHighlightedColumns(index)}
              selectableColumns={selectableColumns}
              tabStop={index === tabStopRow ? tabStopColumn : undefined}
            />
          ))}
          {renderSpacer(rows.length - 1 - (visibleRows.at(-1) ?? -1))}
        </tbody>
      </table>
      {rows.length === 0 && <p className="sticky left-0 px-3 py-4 text-center text-muted">No rows</p>}
      {openCell && <CellDialog {...openCell} onClose={() => setOpenCell(undefined)} />}
    </div>
  );
}
