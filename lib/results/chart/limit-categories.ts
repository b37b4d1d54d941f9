import { pairs, range } from "d3-array";
import { formatCount } from "@/core/text/format-text";
import { addRows, canAddRows } from "@/lib/results/add-rows";
import { isTimeColumn, type ResultTable } from "@/lib/results/column-roles";
import { nullLabel } from "@/lib/results/format-cell";
import type { ChartType } from "./chart-types";
import type { Plot } from "./plot-types";

const maxCategoriesByType: Partial<Record<ChartType, number>> = {
  bar: 120,
  stacked_bar: 120,
  bar_line: 120,
  horizontal_bar: 20,
  pie: 8,
};

function sumByCategory({ categories, series }: Plot): number[] {
  const totals = categories.map(() => 0);
  for (const { x, y } of series.filter(({ axis }) => axis === 0).flatMap(({ points }) => points)) {
    totals[x] = (totals[x] ?? 0) + (y ?? 0);
  }
  return totals;
}

/** Alphabetical order is the GROUP BY default. Any other order is treated as requested. */
function isAlphabetical(categories: string[]): boolean {
  const words = categories.filter((label) => label !== nullLabel);
  const isOrdinal = words.every((label) => /\d/.test(label));
  return !isOrdinal && words.every((label, index) => label >= (words[index - 1] ?? ""));
}

/** Sorts categories by total for pies and alphabetical results, and truncates them to the chart type's maximum. */
export function limitCategories(plot: Plot, type: ChartType, table: ResultTable, x: number): Plot {
  const maxCategories = maxCategoriesByType[type];
  if (maxCategories === undefined) return plot;
  const totals = sumByCategory(plot);
  const sortsBySize = type === "pie" || isAlphabetical(plot.categories);
  const order = range(totals.length);
  if (sortsBySize) order.sort((a, b) => (totals[b] ?? 0) - (totals[a] ?? 0));

  const [slices] = plot.series;
  const isTruncated = order.length > maxCategories;
  const canMerge = type === "pie" && slices !== undefined && canAddRows(table, slices.column, table.rows);
  // Of periods in ascending order, the newest are kept.
  const periods = plot.categories.filter((label) => label !== nullLabel);
  const keepsLatest = !sortsBySize && isTimeColumn(table, x) && pairs(periods).every(([a, b]) => a <= b);
  const retained = keepsLatest
    ? order.slice(-maxCategories)
    : order.slice(0, canMerge && isTruncated ? maxCategories - 1 : maxCategories);
  const newIndexes = new Map(retained.map((x, index) => [x, index]));
  const categories = retained.map((x) => plot.categories[x] ?? "");
  const series = plot.series.map((item) => ({
    ...item,
    points: item.points
      .flatMap((point) => (newIndexes.has(point.x) ? { ...point, x: newIndexes.get(point.x) ?? 0 } : []))
      .sort((a, b) => a.x - b.x),
  }));
  const notes = [...plot.notes];
  if (isTruncated && canMerge) {
    const rest = order.slice(retained.length);
    const label = formatCount(rest.length, "other");
    const rows = slices.points.flatMap((point) => (newIndexes.has(point.x) ? [] : (point.rows ?? [])));
    series[0]?.points.push({ x: retained.length, y: addRows(rows, slices.column), label, rows });
    categories.push(label);
    notes.push(`The ${formatCount(rest.length, "smallest slice")} are drawn as one.`);
  } else if (isTruncated) {
    notes.push(
      `Shows the ${sortsBySize ? `${maxCategories} largest` : `${keepsLatest ? "latest" : "first"} ${maxCategories}`} of ${formatCount(order.length, "value")}.`,
    );
  }
  return { ...plot, categories, series, notes };
}
