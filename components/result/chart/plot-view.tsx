import { Download } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { saveFile } from "@/components/ui/save-file";
import { formatCount, formatNumber } from "@/core/text/format-text";
import { buildPlot } from "@/lib/results/chart/plot";
import type { Point, Series } from "@/lib/results/chart/plot-types";
import { getColumnFormats } from "@/lib/results/format-cell";
import type { SelectedPoint } from "../drill-down-host";
import { getNextCellPosition } from "../grid/cell-position";
import type { ImageFormat } from "./chart-image";
import { chartNames } from "./chart-names";
import type { DrawnChart, PointIndex } from "./draw-chart";
import type { DisplayProps } from "./pivot-table";

/** If the import fails (server unreachable), the status line reports it and the table remains visible. */
const loadChartLibrary = (): Promise<typeof import("./draw-chart") | undefined> =>
  import("./draw-chart").catch(() => undefined);

export function PlotView({ result, layout, onSelect, isEager }: DisplayProps & { isEager?: boolean }): ReactNode {
  // Starts the download while the rest of the page hydrates.
  useState(() => typeof window !== "undefined" && loadChartLibrary());
  const containerRef = useRef<HTMLDivElement>(null);
  const drawnChart = useRef<DrawnChart>(undefined);
  const plot = useMemo(() => buildPlot(result, layout), [result, layout]);
  const formats = useMemo(() => getColumnFormats(result), [result]);
  const [focusedPoint, setFocusedPoint] = useState<PointIndex>();
  const { type } = layout;
  const truncationNotes = result.truncated
    ? [`Covers only the first ${formatCount(result.rows.length, "row")}; more exist.`]
    : [];
  const notes = [...truncationNotes, ...plot.notes];
  const chartTitle = `${plot.yNames.join(" and ")} by ${plot.xName}`;
  const barsHeight = 70 + plot.categories.length * (12 + 14 * Math.min(3, plot.series.length));

  function formatPoint({ column }: Series, { y, rows }: Point): string {
    if (y === null) return "no value";
    return type === "histogram" ? formatNumber(y) : (formats[column]?.format(y, rows?.[0]) ?? "");
  }

  function describePoint({ seriesIndex, dataIndex }: PointIndex): Omit<SelectedPoint, "position"> | undefined {
    const series = plot.series[seriesIndex];
    const point = series?.points[dataIndex];
    if (!series || !point) return undefined;
    const isSplit = plot.series.length > 1 && plot.series.every(({ column }) => column === series.column);
    const label = isSplit ? `${point.label} / ${series.name}` : point.label;
    return { rows: point.rows ?? [], column: series.column, label, value: formatPoint(series, point) };
  }

  function selectPoint(index: PointIndex, position: SelectedPoint["position"]): void {
    const point = describePoint(index);
    if (point?.rows.length) onSelect?.({ ...point, position });
  }

  function focusPoint(index?: PointIndex): void {
    if (index) setFocusedPoint(index);
    drawnChart.current?.showPoint(index);
  }

  // Series are navigated as the rows of a grid, and points as its columns. Horizontal bars transpose the arrow keys.
  function moveFocus(event: KeyboardEvent): void {
    const { seriesIndex = 0, dataIndex = 0 } = focusedPoint ?? {};
    const transposed: Record<string, string> = {
      ArrowUp: "ArrowLeft",
      ArrowDown: "ArrowRight",
      ArrowLeft: "ArrowUp",
      ArrowRight: "ArrowDown",
    };
    const key = (type === "horizontal_bar" && transposed[event.key]) || event.key;
    const last = { row: plot.series.length - 1, column: Number.MAX_SAFE_INTEGER };
    const to = getNextCellPosition({ row: seriesIndex, column: dataIndex }, key, false, last);
    if (!to) return;
    event.preventDefault();
    const row = Math.max(0, to.row);
    focusPoint({ seriesIndex: row, dataIndex: Math.min(to.column, (plot.series[row]?.points.length ?? 1) - 1) });
  }

  const handleClick = useEffectEvent(selectPoint);
  const handleTooltip = useEffectEvent(formatPoint);
  const focused = focusedPoint && describePoint(focusedPoint);

  // A long thread's charts are drawn only as they come into view. An eager chart is drawn at once, so that it prints.
  useEffect(() => {
    const element = containerRef.current;
    if (!element) return;
    let isCurrent = true;
    const observer = new IntersectionObserver(async (entries) => {
      if (!isEager && !entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      const library = await loadChartLibrary();
      // An element holds one chart instance, so disposing a stale chart later would also dispose the current one.
      if (isCurrent)
        drawnChart.current = library?.drawChart(element, plot, type, {
          formatPoint: (series, point) => handleTooltip(series, point),
          onClick: (index, position) => handleClick(index, position),
        });
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      isCurrent = false;
      drawnChart.current?.dispose();
      drawnChart.current = undefined;
    };
  }, [plot, type, isEager]);

  async function downloadImage(format: ImageFormat): Promise<void> {
    const image = await drawnChart.current?.renderImage(notes, format);
    if (image) saveFile(image, `${chartTitle}.${format}`);
  }

  return (
    <figure className="touch-targets relative px-1 pt-1 pb-2">
      <div
        ref={containerRef}
        role="img"
        aria-label={`${chartNames[type]} of ${chartTitle}`}
        style={{
          height:
            type === "horizontal_bar"
              ? `max(${barsHeight}px, var(--result-height, 0px))`
              : "var(--result-height, 280px)",
        }}
        className="plot mr-6 overflow-hidden max-sm:mt-7 max-sm:mr-0"
      />
      {onSelect && (
        <>
          <button
            type="button"
            aria-label="Select a point with the arrow keys"
            aria-haspopup="menu"
            onFocus={() => focusPoint(focused ? focusedPoint : { seriesIndex: 0, dataIndex: 0 })}
            onBlur={() => focusPoint()}
            onKeyDown={moveFocus}
            onClick={({ currentTarget }) => {
              const { x, y, width, height } = currentTarget.getBoundingClientRect();
              if (focusedPoint) selectPoint(focusedPoint, { x: x + width / 2, y: y + height / 3 });
            }}
            className="pointer-events-none absolute inset-1 rounded-lg -outline-offset-2"
          />
          <span aria-live="polite" className="sr-only">
            {focused && `${focused.label}: ${focused.value}`}
          </span>
        </>
      )}
      <Menu
        trigger={
          <Button
            variant="ghost"
            size="sm"
            square
            aria-label="Download chart"
            className="print:hidden absolute top-0 right-0 sm:top-1.5 sm:right-1.5"
          >
            <Download />
          </Button>
        }
      >
        <MenuItem onSelect={() => downloadImage("png")}>PNG image</MenuItem>
        <MenuItem onSelect={() => downloadImage("svg")}>SVG image</MenuItem>
      </Menu>
      {notes.length > 0 && <figcaption className="px-3 pt-1 text-muted text-xs">{notes.join(" ")}</figcaption>}
    </figure>
  );
}
