import type { ResultTable } from "@/lib/results/column-roles";
import { fitChart } from "./choose-chart";
import type { ChartLayout, ChartSpec } from "./spec";

/** Each column's name. The second and later columns of one name get a suffix: `id`, `id#2`. */
export function listColumnKeys({ columns }: ResultTable): string[] {
  const counts = new Map<string, number>();
  return columns.map(({ name }) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}#${count}`;
  });
}

export function toChartSpec(table: ResultTable, { type, x, y, series }: ChartLayout): ChartSpec {
  const keys = listColumnKeys(table);
  const getKey = (column?: number): string | undefined => (column === undefined ? undefined : keys[column]);
  return { type, x: getKey(x), y: y.flatMap((column) => getKey(column) ?? []), series: getKey(series) };
}

/** Undefined if `table` lacks a column of the spec or cannot be drawn that way: a re-run query can return other columns. */
export function toChartLayout(table: ResultTable, { type, ...spec }: ChartSpec): ChartLayout | undefined {
  const keys = listColumnKeys(table);
  const findIndex = (key: string | number): number =>
    typeof key === "string" ? keys.indexOf(key) : key < keys.length ? key : -1;
  const [x, series] = [spec.x, spec.series].map((key) => (key === undefined ? undefined : findIndex(key)));
  const y = spec.y.map(findIndex);
  const defaultLayout = fitChart(table, type);
  if (!defaultLayout || [x, series, ...y].includes(-1)) return undefined;
  if (x === undefined && y.length === 0) return defaultLayout;
  // A model's hint can name columns in roles that these types do not have.
  if (type === "trend") return { ...defaultLayout, y };
  if ((type === "pivot" || type === "heatmap") && series === undefined) return { ...defaultLayout, y };
  return { type, x, y, series: type === "bar_line" ? undefined : series };
}
