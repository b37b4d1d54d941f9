import { getColumnRoles, type ResultTable } from "@/lib/results/column-roles";
import type { ChartType } from "./chart-types";
import { fitChart } from "./choose-chart";
import type { ChartLayout } from "./spec";

/** The chart of `type` with those columns of `current` that it can use. Undefined if the result does not fit `type`. */
export function changeChartType(table: ResultTable, current: ChartLayout, type: ChartType): ChartLayout | undefined {
  const fitted = fitChart(table, type);
  const { x, y, series } = current;
  if (!fitted || x === undefined || type === "figure") return fitted;
  // The table keeps the columns, so that the chart returns with them.
  if (type === "none") return { ...current, type };
  if (type === "histogram") return { ...fitted, x: y[0] ?? x };
  const [first] = y;
  if (first === undefined) return type === "scatter" ? fitted : { ...fitted, y: [x] };
  const role = getColumnRoles(table)[x];
  switch (type) {
    case "trend":
      return { ...fitted, y };
    case "bar_line":
      return { type, x, y: y.length > 1 ? y : [first, ...fitted.y.filter((column) => column !== first).slice(0, 1)] };
    case "pivot":
    case "heatmap":
      return { type, x, y: [first], series: series ?? (x === fitted.series ? fitted.x : fitted.series) };
    case "scatter":
      return role === "category" || role === "id"
        ? { ...fitted, ...(fitted.x !== first && { y: [first] }) }
        : { type, x, y: [first], series };
    case "pie":
      return { type, x, y: [first] };
    default:
      return { type, x, y, series };
  }
}
