"use client";

import { clsx } from "clsx";
import { Code, FilterX, Info } from "lucide-react";
import { type CSSProperties, type ReactNode, type Ref, use, useState } from "react";
import { Notices } from "@/components/result/notices";
import { QueryPanel } from "@/components/result/query-panel";
import { ResultView } from "@/components/result/result-view";
import { useChart } from "@/components/result/use-chart";
import { IconButton } from "@/components/ui/icon-button";
import { ErrorNotice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/spinner";
import { formatCount } from "@/core/text/format-text";
import type { TileRows } from "@/lib/boards/run-tile";
import { boardColumnCount, defaultTileSize } from "@/lib/boards/tile-size";
import type { Tile } from "@/lib/boards/tiles";
import type { ChartSpec } from "@/lib/results/chart/spec";
import { DrillDownContext } from "./drill-down-provider";
import type { TileState } from "./use-tile-results";

export interface TileFrameProps extends Partial<TileState> {
  tile: Pick<Tile, "title"> & Partial<Tile>;
  /** Absent where no query may run. */
  database?: string;
  /** Set if the board's period applies to different columns in different tiles. */
  showsPeriodColumn?: boolean;
  onChartChange?: (chart: ChartSpec) => void;
  /** The owner's controls, in the header. */
  controls?: ReactNode;
  editor?: ReactNode;
  ref?: Ref<HTMLLIElement>;
}

function TileResult({ tile, result, database, onChartChange }: TileFrameProps & { result: TileRows }): ReactNode {
  const [chart, changeChart] = useChart(result, { saved: tile.chart, onChange: onChartChange, isRerun: true });
  const query = database === undefined || result.sql === undefined ? undefined : { database, sql: result.sql };
  const createHost = use(DrillDownContext);
  return (
    <ResultView
      drillDown={query && createHost?.(query.database)}
      storageKey={tile.id}
      compact
      result={result}
      chart={chart}
      onChartChange={changeChart}
      query={query}
      title={tile.title}
    />
  );
}

function FilterNotes({ outcome, showsPeriodColumn }: TileFrameProps): ReactNode {
  const { unreached = [], notes = [], periodColumn } = outcome?.data?.filterEffect ?? {};
  const lines = [...(showsPeriodColumn && periodColumn ? [`The period applies to ${periodColumn}.`] : []), ...notes];
  const lineClassName = "wrap-anywhere flex gap-1.5 px-4 pb-1.5 text-xs";
  return (
    <>
      {unreached.length > 0 && (
        <p className={clsx(lineClassName, "text-warning")}>
          <FilterX className="mt-px size-3.5" /> Not filtered by{" "}
          {new Intl.ListFormat("en", { type: "disjunction" }).format(unreached)}.
        </p>
      )}
      {lines.length > 0 && (
        <p className={clsx(lineClassName, "text-muted")}>
          <Info className="mt-px size-3.5" /> {lines.join(" ")}
        </p>
      )}
    </>
  );
}

export function TileFrame(props: TileFrameProps): ReactNode {
  const { tile, outcome, isLoading, controls, editor, ref } = props;
  const { query, height = defaultTileSize.height } = tile;
  const width = editor ? boardColumnCount : (tile.width ?? defaultTileSize.width);
  const [showsSql, setShowsSql] = useState(false);
  const sql = outcome?.data?.sql ?? (query && "sql" in query ? query.sql : undefined);
  const total = outcome?.data?.total;
  const isFigure = tile.chart ? tile.chart.type === "figure" : width < defaultTileSize.width;
  return (
    <li
      ref={ref}
      aria-busy={isLoading}
      style={{ "--tile-width": width, "--result-height": `${height}px` } as CSSProperties}
      className={clsx(
        "card group relative flex min-w-0 break-inside-avoid flex-col @4xl/board:col-span-(--tile-width) print:shadow-none",
        width > boardColumnCount / 2 && "@xl/board:col-span-2",
      )}
    >
      <div className="flex min-h-11 items-center py-2 pr-1.5 pl-4">
        <h2 className="wrap-anywhere flex-1 font-semibold">{tile.title}</h2>
        <div className="touch-targets flex items-center print:hidden">
          {sql !== undefined && (
            <IconButton label="Show SQL" aria-pressed={showsSql} onClick={() => setShowsSql(!showsSql)}>
              <Code />
            </IconButton>
          )}
          {controls}
        </div>
      </div>
      {editor}
      {query && "text" in query && query.text && !editor && (
        <p className="wrap-anywhere whitespace-pre-wrap px-4 pb-4">{query.text}</p>
      )}
      {isLoading && !outcome && (
        <p
          role="status"
          style={{ height: isFigure ? 120 : height + 48 }}
          className="flex items-center justify-center gap-2 text-muted"
        >
          <Spinner /> Running
        </p>
      )}
      <div className={clsx("flex flex-1 flex-col overflow-hidden rounded-b-xl", isLoading && "opacity-50")}>
        <FilterNotes {...props} />
        {showsSql && sql !== undefined && <QueryPanel sql={sql} />}
        {total !== undefined && <p className="px-4 pb-2 text-muted">{formatCount(total, "result")} in all</p>}
        {outcome?.error && <ErrorNotice error={outcome.error} className="mx-3 mb-3" />}
        {outcome?.data && <TileResult {...props} result={outcome.data} />}
        <Notices notices={outcome?.data?.notices} />
      </div>
    </li>
  );
}

/** Tiles flow in order, so the reading, tab and print orders are the visual one. A narrow board has fewer columns. */
export function TileGrid({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="board @container/board">
      <ul className="grid grid-cols-1 gap-4 @4xl/board:grid-cols-12 @xl/board:grid-cols-2">{children}</ul>
    </div>
  );
}
