import { getColumnRoles, type ResultTable } from "@/lib/results/column-roles";
import { chooseChart, fitChart } from "./choose-chart";
import type { ChartHint, ChartLayout } from "./spec";

/** Returns the chart requested by `hint`. Missing or invalid fields are inferred from the result's shape. */
export function resolveChartHint(table: ResultTable, hint: ChartHint = {}): ChartLayout {
  const roles = getColumnRoles(table);
  const findColumnIndex = (requestedName?: string): number | undefined => {
    const column = table.columns.findIndex(({ name }) => name.toLowerCase() === requestedName?.toLowerCase());
    return column === -1 ? undefined : column;
  };
  const isMeasure = (column?: number): column is number => column !== undefined && roles[column] === "measure";
  const x = findColumnIndex(hint.chart_x);
  const y = (hint.chart_y ?? []).map(findColumnIndex).filter(isMeasure);
  const series = findColumnIndex(hint.chart_series);
  const requestedColumns = [...new Set([x, series, ...y])].filter((column) => column !== undefined);

  const defaultChart = chooseChart(table, hint.chart);
  if (requestedColumns.length === 0 || table.rows.length === 0 || hint.chart === "none") return defaultChart;
  const base = defaultChart.type === "none" ? fitChart(table, "bar") : defaultChart;
  if (!base || base.type === "figure") return defaultChart;
  if (base.type === "histogram") return { ...base, x: [x, ...y].find(isMeasure) ?? base.x };

  // When a column is assigned another column's role, the two swap roles.
  const axis = x ?? (series !== undefined && series === base.x ? base.series : base.x) ?? base.x;
  const seriesColumn = series ?? (axis === base.series ? base.x : base.series);
  const values = y.length > 0 ? y : base.y.map((column) => (column === axis && isMeasure(base.x) ? base.x : column));
  const isSplit =
    seriesColumn !== undefined &&
    seriesColumn !== axis &&
    base.type !== "pie" &&
    (series !== undefined || y.length < 2);
  const takesOneValue = isSplit || base.type === "pie" || base.type === "scatter";
  return {
    type: base.type,
    x: axis,
    y: takesOneValue ? values.slice(0, 1) : values,
    series: isSplit ? seriesColumn : undefined,
  };
}
