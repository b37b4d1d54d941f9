import { ChartColumn, ListFilter, Maximize2 } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { createLazyPanel } from "@/components/ui/create-lazy-panel";
import { Dialog } from "@/components/ui/dialog";
import { IconButton } from "@/components/ui/icon-button";
import { Input } from "@/components/ui/input";
import { applyFormats } from "@/lib/results/apply-formats";
import { filterRows, type RowSort, sortRows } from "@/lib/results/arrange-rows";
import { chooseChart } from "@/lib/results/chart/choose-chart";
import { listColumnKeys, toChartLayout } from "@/lib/results/chart/column-keys";
import type { ChartSpec } from "@/lib/results/chart/spec";
import { getColumnFormats } from "@/lib/results/format-cell";
import type { CheckedRows } from "@/lib/threads/chat-message";
import { MetricCards } from "./chart/metric-cards";
import { PlotView } from "./chart/plot-view";
import { ChartAndTable } from "./chart-and-table";
import type { DrillDownHost, SelectedPoint } from "./drill-down-host";
import { type DatabaseQuery, ExportMenu } from "./export-menu";
import { ResultGrid } from "./result-grid";
import { RowSummary } from "./row-summary";
import { useMoreRows } from "./use-more-rows";
import { useTableView } from "./use-table-view";

const ChartControls = createLazyPanel(() => import("./chart/chart-controls"));
const DrillDownMenu = createLazyPanel(() => import("./drill-down-menu"));
const PivotTable = createLazyPanel(() => import("./chart/pivot-table"));
const TrendCards = createLazyPanel(() => import("./chart/trend-cards"));

interface ResultViewProps {
  result: CheckedRows;
  chart: ChartSpec;
  onChartChange: (chart: ChartSpec) => void;
  query?: DatabaseQuery;
  /** Names downloads and the full-screen view. */
  title: string;
  /** If there is a chart, shows the table only in the full-screen view. */
  compact?: boolean;
  drillDown?: DrillDownHost;
  /** Identifies the result in `sessionStorage`, so that its sort and filter survive a reload. */
  storageKey?: string;
  /** More buttons for the footer. */
  actions?: ReactNode;
}

/** A result's chart and table, with sort, filter and export controls. */
export function ResultView({
  result: initialResult,
  chart,
  onChartChange,
  query,
  title,
  compact,
  drillDown,
  storageKey,
  actions,
}: ResultViewProps): ReactNode {
  const more = useMoreRows(initialResult, query);
  const result: CheckedRows = useMemo(() => applyFormats(more.result, chart.formats), [more.result, chart.formats]);
  const layout = useMemo(() => toChartLayout(result, chart) ?? chooseChart(result), [result, chart]);
  const [{ sort: savedSort, filter }, updateView] = useTableView(storageKey);
  const [isChoosingChart, setChoosingChart] = useState(false);
  const [fullScreen, setFullScreen] = useState<{ point?: SelectedPoint }>();
  const [selectedPoint, setSelectedPoint] = useState<SelectedPoint>();
  const [isDisplayUnreachable, setDisplayUnreachable] = useState(false);
  const isFullScreen = fullScreen !== undefined;
  const pointRows = fullScreen?.point?.rows;

  const sort = useMemo(() => {
    const column = savedSort ? listColumnKeys(result).indexOf(savedSort.column) : -1;
    return savedSort && column >= 0 ? { ...savedSort, column } : undefined;
  }, [result, savedSort]);
  const setSort = (next?: RowSort): void =>
    updateView({ sort: next && { ...next, column: listColumnKeys(result)[next.column] ?? "" } });
  const setFilter = (next?: string): void => updateView({ filter: next });
  const appliedFilter = useDeferredValue(filter ?? "");
  const sorted = useMemo(
    () => sortRows({ ...result, rows: pointRows ?? result.rows }, sort),
    [result, pointRows, sort],
  );
  const rows = useMemo(
    () => (appliedFilter ? filterRows(sorted, appliedFilter, getColumnFormats(result)) : sorted),
    [result, sorted, appliedFilter],
  );

  const type = isDisplayUnreachable ? "none" : layout.type;
  const isPivot = type === "pivot" || type === "heatmap";
  const hasPlot = type !== "none" && type !== "figure" && type !== "trend" && !isPivot;
  const hasTable = type === "none" || (type !== "figure" && !isPivot && !compact);
  const onSelect = drillDown && setSelectedPoint;
  const isGrouped = result.columnInfo?.some(({ isGroupKey }) => isGroupKey);
  const display = { result, layout, onSelect, onUnreachable: () => setDisplayUnreachable(true) };
  const grid = { table: result, rows, sort, onSort: setSort };
  const summary = (
    <RowSummary
      {...more}
      matching={appliedFilter || pointRows ? rows.length : undefined}
      isSorted={sort !== undefined}
    />
  );
  const exportMenu = <ExportMenu visibleTable={{ ...result, rows }} query={query} name={title} />;
  const filterBox = (
    <Input
      size="sm"
      type="search"
      aria-label="Filter rows"
      placeholder="Filter rows"
      autoFocus={!isFullScreen && !filter}
      value={filter ?? ""}
      onChange={({ target }) => setFilter(target.value)}
    />
  );

  return (
    <>
      {type === "figure" && (
        <MetricCards table={result} onSelect={result.semantic?.query.measures.length ? onSelect : undefined} />
      )}
      {isPivot && (
        <div className="flex min-h-32 flex-col">
          <PivotTable {...display} />
        </div>
      )}
      {type !== "figure" && !isPivot && (
        <ChartAndTable
          result={result}
          chart={
            hasPlot ? (
              <PlotView {...display} isEager={compact} />
            ) : (
              type === "trend" && (
                <div className="flex min-h-44">
                  <TrendCards {...display} />
                </div>
              )
            )
          }
        >
          {hasTable && (
            <ResultGrid
              {...grid}
              onSelect={isGrouped ? onSelect : undefined}
              className={type === "none" ? undefined : "max-h-68"}
            />
          )}
        </ChartAndTable>
      )}
      {hasTable && filter !== undefined && !isFullScreen && <div className="p-2">{filterBox}</div>}
      {isChoosingChart && (
        <ChartControls
          table={result}
          layout={layout}
          formats={chart.formats}
          onChange={onChartChange}
          onUnreachable={() => setChoosingChart(false)}
        />
      )}
      <div className="touch-targets mt-auto flex flex-wrap items-center justify-end px-1.5 py-1">
        {summary}
        <div className="flex items-center print:hidden">
          <IconButton
            label="Change chart"
            aria-pressed={isChoosingChart}
            onClick={() => setChoosingChart(!isChoosingChart)}
          >
            <ChartColumn />
          </IconButton>
          {hasTable && result.rows.length > 1 && (
            <IconButton
              label="Filter"
              aria-pressed={filter !== undefined}
              onClick={() => setFilter(filter === undefined ? "" : undefined)}
            >
              <ListFilter />
            </IconButton>
          )}
          <IconButton label="Full-screen table" onClick={() => setFullScreen({})}>
            <Maximize2 />
          </IconButton>
          {actions}
          {exportMenu}
        </div>
      </div>
      {drillDown && selectedPoint && (
        <DrillDownMenu
          key={JSON.stringify([selectedPoint.label, selectedPoint.column])}
          result={result}
          sql={query?.sql}
          point={selectedPoint}
          host={drillDown}
          onShowInTable={() => setFullScreen({ point: selectedPoint })}
          onClose={() => setSelectedPoint(undefined)}
          onUnreachable={() => setSelectedPoint(undefined)}
        />
      )}
      {isFullScreen && (
        <Dialog
          title={title}
          description={fullScreen.point?.label}
          size="full"
          open
          onOpenChange={() => setFullScreen(undefined)}
        >
          <div className="touch-targets flex flex-wrap items-center gap-3">
            <div className="w-56">{filterBox}</div>
            {summary}
            {exportMenu}
          </div>
          <ResultGrid {...grid} className="min-h-0 flex-1 rounded-lg border" />
        </Dialog>
      )}
    </>
  );
}
