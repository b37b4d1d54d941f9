import clsx from "clsx";
import { extent } from "d3-array";
import { type KeyboardEvent, type ReactNode, use, useMemo, useState } from "react";
import { buildPivot } from "@/lib/results/chart/pivot";
import type { ChartLayout } from "@/lib/results/chart/spec";
import { formatColumnTitle } from "@/lib/results/column-roles";
import { getColumnFormats } from "@/lib/results/format-cell";
import { everyRow } from "@/lib/threads/cell-reference";
import type { CheckedRows } from "@/lib/threads/chat-message";
import { getMenuPosition, type SelectPoint } from "../drill-down-host";
import { getCellPosition, getNextCellPosition } from "../grid/cell-position";
import { HighlightContext } from "../highlight-context";
import { chartNames } from "./chart-names";

export interface DisplayProps {
  result: CheckedRows;
  layout: ChartLayout;
  /** Absent where there is no drill-down, as on a shared page. */
  onSelect?: SelectPoint;
}

/** Ink keeps a contrast of 4.5:1 up to this share of the chart colour, in both themes. */
const maxShadePercent = 58;

/** A pivot table, or a heatmap: the same table with shaded cells and no totals. */
export default function PivotTable({ result, layout, onSelect }: DisplayProps): ReactNode {
  const {
    type,
    x = 0,
    series = 0,
    y: [column = 0],
  } = layout;
  const { rowLabels, columnLabels, cells, hasTotals, notes } = useMemo(
    () => buildPivot(result, layout),
    [result, layout],
  );
  const format = useMemo(() => getColumnFormats(result)[column]?.format, [result, column]);
  const [active, setActive] = useState({ row: 0, column: 0 });
  const highlightedRows = use(HighlightContext)
    ?.filter((cell) => cell.column === column && cell.row !== everyRow)
    .map(({ row }) => result.rows[row]);
  const [rowTitle, columnTitle, valueTitle] = [x, series, column].map((index) => formatColumnTitle(result, index));
  const [low = 0, high = 0] = extent(cells.flat(), ({ value }) => value);
  const last = { row: rowLabels.length - 1, column: columnLabels.length - 1 };
  const isHeatmap = type === "heatmap";

  // Values of both signs diverge from zero.
  function getShade(value: number): string {
    const isDiverging = low < 0 && high > 0;
    const share = isDiverging ? Math.abs(value) / Math.max(-low, high) : (value - low) / (high - low || 1);
    const percent = Math.round(6 + share * (maxShadePercent - 6));
    return `color-mix(in srgb, var(--color-chart-${isDiverging && value < 0 ? 5 : 1}) ${percent}%, var(--color-surface))`;
  }

  function selectCell(target: EventTarget): void {
    const position = getCellPosition(target);
    const cell = position && cells[position.row]?.[position.column];
    if (!position || !cell?.rows.length) return;
    setActive(position);
    const labels = [rowLabels[position.row], columnLabels[position.column]];
    const label = labels
      .filter((_, axis) => !hasTotals || (axis === 0 ? position.row < last.row : position.column < last.column))
      .join(" / ");
    const element = target as HTMLElement;
    onSelect?.({ rows: cell.rows, column, label, value: element.textContent, position: getMenuPosition(element) });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const from = getCellPosition(event.target);
    const to = from && getNextCellPosition(from, event.key, event.ctrlKey || event.metaKey, last);
    if (!to && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!to) selectCell(event.target);
    else if (to.row >= 0) {
      setActive(to);
      event.currentTarget.querySelector<HTMLElement>(`[data-cell="${to.row},${to.column}"]`)?.focus();
    }
  }

  const header = "sticky whitespace-nowrap bg-surface px-3 py-1.5 font-medium text-muted text-xs";
  const rangeNote = isHeatmap && `Shading runs from ${format?.(low)} to ${format?.(high)}.`;
  const truncationNote = result.truncated && "Covers only the loaded rows; more exist.";
  return (
    <figure className="flex min-h-0 min-w-0 flex-col gap-1 py-2">
      <p className="px-3 text-muted text-xs">
        {valueTitle} by {rowTitle} and {columnTitle}
      </p>
      <div className="max-h-112 overflow-auto">
        <table
          aria-label={`${chartNames[type]} of ${valueTitle} by ${rowTitle} and ${columnTitle}`}
          onKeyDown={onKeyDown}
          onClick={({ target }) => selectCell(target)}
          className="min-w-full border-separate border-spacing-0 pr-3 text-[13px] tabular-nums"
        >
          <thead>
            <tr>
              <th scope="col" className={clsx(header, "top-0 left-0 z-20 w-0 border-b text-left")}>
                {rowTitle}
              </th>
              {[...columnLabels.entries()].map(([index, label]) => (
                <th
                  key={index}
                  scope="col"
                  className={clsx(header, "top-0 z-10 border-b", isHeatmap ? "text-center" : "text-right")}
                >
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...cells.entries()].map(([row, line]) => (
              <tr
                key={row}
                className={clsx("h-8", hasTotals && row === last.row && "*:border-t *:border-t-line-strong")}
              >
                <th
                  scope="row"
                  title={rowLabels[row]}
                  className={clsx(header, "left-0 max-w-[min(16rem,40vw)] truncate text-left")}
                >
                  {rowLabels[row]}
                </th>
                {[...line.entries()].map(([index, { rows, value }]) => (
                  <td
                    key={index}
                    data-cell={`${row},${index}`}
                    data-highlighted={(rows.length === 1 && highlightedRows?.includes(rows[0])) || undefined}
                    tabIndex={
                      Math.min(active.row, last.row) === row && Math.min(active.column, last.column) === index ? 0 : -1
                    }
                    style={isHeatmap && typeof value === "number" ? { background: getShade(value) } : undefined}
                    className={clsx(
                      "scroll-mt-8 scroll-ml-32 whitespace-nowrap px-3 -outline-offset-2",
                      isHeatmap ? "border border-surface text-center" : "border-b border-b-line/60 text-right",
                      hasTotals && (row === last.row || index === last.column) && "font-semibold",
                      onSelect && rows.length > 0 && "cursor-pointer hover:underline",
                    )}
                  >
                    {value === undefined
                      ? rows.length > 0 && "–"
                      : format?.(rows.length === 1 ? (rows[0]?.[column] ?? null) : value, rows[0])}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <figcaption className="px-3 text-muted text-xs empty:hidden">
        {[truncationNote, rangeNote, ...notes].filter(Boolean).join(" ")}
      </figcaption>
    </figure>
  );
}
