export const chartTypes = [
  "none",
  "figure",
  "bar",
  "stacked_bar",
  "horizontal_bar",
  "line",
  "area",
  "scatter",
  "histogram",
  "pie",
  "trend",
  "bar_line",
  "pivot",
  "heatmap",
] as const;

export type ChartType = (typeof chartTypes)[number];
