import type { ChartType } from "@/lib/results/chart/chart-types";

export const chartNames: Record<ChartType, string> = {
  none: "Table only",
  figure: "Single figure",
  bar: "Bar chart",
  stacked_bar: "Stacked bar chart",
  horizontal_bar: "Horizontal bar chart",
  line: "Line chart",
  area: "Area chart",
  scatter: "Scatter chart",
  histogram: "Histogram",
  pie: "Pie chart",
  trend: "Figure with trend",
  bar_line: "Bars with a line",
  pivot: "Pivot table",
  heatmap: "Heatmap",
};
