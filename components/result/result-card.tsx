"use client";

import { type ReactNode, useMemo } from "react";
import type { ChartHint, ChartSpec } from "@/lib/results/chart/spec";
import type { CheckedRows } from "@/lib/threads/chat-message";
import type { DrillDownHost } from "./drill-down-host";
import { Notices } from "./notices";
import { PinButton, type PinnableQuery } from "./pin-button";
import { QueryPanel } from "./query-panel";
import { ResultView } from "./result-view";
import type { RunSql } from "./sql-editor";
import { useChart } from "./use-chart";

interface ResultCardProps {
  result: CheckedRows;
  sql?: string;
  isSqlFolded?: boolean;
  editorId?: string;
  /** Absent if no query may run: on a shared page, or when the database was removed. */
  database?: string;
  /** The question that it answers. */
  title?: string;
  pinnable?: PinnableQuery;
  chartHint?: ChartHint;
  /** The user's saved chart selection. */
  chart?: ChartSpec;
  onChartChange?: (chart: ChartSpec) => void;
  onRunSql?: RunSql;
  drillDown?: DrillDownHost;
}

export function ResultCard(props: ResultCardProps): ReactNode {
  const { sql, database, title = "Result", pinnable, onChartChange, onRunSql } = props;
  const { columns, rows, truncated, elapsed_ms, columnar_cache, readAt, columnInfo, semantic, notices } = props.result;
  // Notices arrive after the rows, and should not redraw them.
  const result = useMemo(
    () => ({ columns, rows, truncated, elapsed_ms, columnar_cache, readAt, columnInfo, semantic }),
    [columns, rows, truncated, elapsed_ms, columnar_cache, readAt, columnInfo, semantic],
  );
  const [chart, changeChart] = useChart(result, { saved: props.chart, hint: props.chartHint, onChange: onChartChange });
  const query = sql !== undefined && database !== undefined ? { database, sql } : undefined;

  return (
    <div data-testid="result" className="touch-targets card min-w-0 divide-y overflow-hidden">
      {sql !== undefined && (
        <QueryPanel
          sql={sql}
          template={props.result.template}
          editorId={props.editorId}
          isFolded={props.isSqlFolded}
          database={database}
          onRunSql={onRunSql}
        />
      )}
      <ResultView
        result={result}
        chart={chart}
        onChartChange={changeChart}
        query={query}
        title={title}
        drillDown={props.drillDown}
        storageKey={props.editorId}
        actions={pinnable && <PinButton {...pinnable} title={title} chart={chart} />}
      />
      <Notices notices={notices} />
    </div>
  );
}
