import { ascending, bin, sum } from "d3-array";
import type { Cell } from "@/core/contract/rows";
import { formatCount } from "@/core/text/format-text";
import { addRows, canAddRows, toNumber } from "@/lib/results/add-rows";
import {
  formatColumnTitle,
  getColumnRoles,
  isPeriod,
  isTimeColumn,
  listLabelColumns,
  parseIsoTime,
  type ResultTable,
} from "@/lib/results/column-roles";
import { formatLabel, nullLabel } from "@/lib/results/format-cell";
import { maxSeries } from "./choose-chart";
import { insertGaps } from "./gaps";
import { limitCategories } from "./limit-categories";
import { getColumnNumbers, groupByScale } from "./measures";
import type { AxisScale, Plot, Point } from "./plot-types";
import type { ChartLayout } from "./spec";
import { describeCurrentPeriod } from "./trend";

function chooseScale(table: ResultTable, { type, x = 0 }: ChartLayout): AxisScale {
  if (type !== "line" && type !== "area" && type !== "scatter") return "category";
  const role = getColumnRoles(table)[x];
  return role === "measure" ? "number" : role === "year" || role === "time" ? role : "category";
}

function buildHistogram(table: ResultTable, column: number): Plot {
  const numbers = getColumnNumbers(table, column);
  const bins = bin<Cell[], number>()
    .value((row) => Number(row[column]))
    .thresholds(Math.min(30, Math.ceil(Math.sqrt(numbers.length))))(
    table.rows.filter((row) => toNumber(row[column]) !== null),
  );
  const compactFormat = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });
  const formatBinEdge = (value = 0): string =>
    Math.abs(value) < 10_000 ? String(+value.toPrecision(10)) : compactFormat.format(value);
  const categories = bins.map(({ x0, x1 }) => `${formatBinEdge(x0)} to ${formatBinEdge(x1)}`);
  const points = bins.map((rows, x) => ({ x, y: rows.length, label: categories[x] ?? "", rows: [...rows] }));
  const missing = table.rows.length - numbers.length;
  const notes = [`Rows are counted in ${formatCount(bins.length, "range")}.`];
  if (missing > 0) notes.push(`Not drawn: ${formatCount(missing, "row")} with no value.`);
  const series = [{ name: "rows", axis: 0, column, points }];
  return { scale: "category", xName: formatColumnTitle(table, column), yNames: ["rows"], categories, series, notes };
}

interface SeriesGroup {
  name: string;
  axis: number;
  column: number;
  rows: Cell[][];
}

/** The rows and measure behind each series. */
function groupSeriesRows(
  table: ResultTable,
  rows: Cell[][],
  spec: ChartLayout,
  splitColumns: number[],
  notes: string[],
): SeriesGroup[] {
  const [column = 0] = spec.y;
  if (splitColumns.length > 0) {
    const all = [...Map.groupBy(rows, (row) => joinLabels(row, splitColumns))].map(([name, seriesRows]) => ({
      name,
      axis: 0,
      column,
      rows: seriesRows,
    }));
    if (all.length <= maxSeries) return all;
    notes.push(`Shows the ${maxSeries} largest of ${all.length} values of ${joinTitles(table, splitColumns)}.`);
    const sizes = new Map(all.map((group) => [group, sum(group.rows, (row) => Math.abs(toNumber(row[column]) ?? 0))]));
    return all.sort((a, b) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0)).slice(0, maxSeries);
  }
  const axisCount = spec.type === "stacked_bar" ? 1 : 2;
  const getFormatType = (y: number): string | undefined => table.columnInfo?.[y]?.format?.type;
  const hasOwnLineAxis =
    spec.type === "bar_line" && spec.y.slice(1).every((y) => getFormatType(y) !== getFormatType(column));
  const groups = hasOwnLineAxis ? [[column], ...groupByScale(table, spec.y.slice(1))] : groupByScale(table, spec.y);
  const omittedColumns = groups.slice(axisCount).flat();
  if (omittedColumns.length > 0) {
    notes.push(
      `Not drawn, being of a very different size: ${omittedColumns.map((y) => formatColumnTitle(table, y)).join(", ")}.`,
    );
  }
  return groups
    .slice(0, axisCount)
    .flatMap((columns, axis) => columns.map((y) => ({ name: formatColumnTitle(table, y), axis, column: y, rows })));
}

function joinLabels(row: Cell[], columns: number[]): string {
  return columns.map((column) => formatLabel(row[column])).join(" / ");
}

function joinTitles(table: ResultTable, columns: number[]): string {
  return columns.map((column) => formatColumnTitle(table, column)).join(" and ");
}

function groupRows(rows: Cell[][], columns: number[]): Cell[][][] {
  return [...Map.groupBy(rows, (row) => joinLabels(row, columns)).values()];
}

function sumPointsByX(points: Point[], column: number): Point[] {
  return [...Map.groupBy(points, (point) => point.x).values()].map((group) => {
    const rows = group.flatMap((point) => point.rows ?? []);
    return { ...(group[0] as Point), y: addRows(rows, column), rows };
  });
}

export function buildPlot(table: ResultTable, spec: ChartLayout): Plot {
  const { x = 0, type } = spec;
  if (type === "histogram") return buildHistogram(table, x);
  const scale = chooseScale(table, spec);
  const xName = formatColumnTitle(table, x);
  const notes: string[] = [];
  const getRowLabel = (row: Cell[]): string => formatLabel(row[x]);

  const hasCoordinates = (row: Cell[]): boolean => {
    const hasPosition = scale === "category" || (scale === "time" ? row[x] : toNumber(row[x])) !== null;
    return hasPosition && (type !== "scatter" || toNumber(row[spec.y[0] ?? 0]) !== null);
  };
  const filterWithNote = (all: Cell[][], isDrawn: (row: Cell[]) => boolean, reason: string): Cell[][] => {
    const drawn = all.filter(isDrawn);
    if (drawn.length < all.length) notes.push(`Not drawn: ${formatCount(all.length - drawn.length, "row")} ${reason}.`);
    return drawn;
  };
  const fitsPie = (row: Cell[]): boolean => type !== "pie" || (toNumber(row[spec.y[0] ?? 0]) ?? 0) >= 0;
  const rows = filterWithNote(filterWithNote(table.rows, hasCoordinates, "with no value"), fitsPie, "below zero");

  // Two films may share a title, so rows that are nearly all distinct each keep a bar of their own.
  const distinct = [...new Set(rows.map(getRowLabel))];
  let splitColumns = spec.series === undefined ? [] : [spec.series];
  let labelColumns = [x];
  let hasBarPerRow = scale === "category" && spec.series === undefined && distinct.length >= rows.length * 0.8;

  // Rows that share a position and cannot be added up, such as averages, stay apart by the columns that they differ in.
  const canAdd = (group: Cell[][]): boolean => spec.y.every((column) => canAddRows(table, column, group));
  const overlaps =
    hasBarPerRow || type === "scatter" ? [] : groupRows(rows, [x, ...splitColumns]).filter((group) => !canAdd(group));
  if (overlaps.length > 0) {
    const otherColumns = listLabelColumns(table).filter((column) =>
      overlaps.some((group) => groupRows(group, [column]).length > 1),
    );
    const allSplits = [...splitColumns, ...otherColumns];
    const fitsSeries = otherColumns.length > 0 && spec.y.length === 1 && groupRows(rows, allSplits).length <= maxSeries;
    hasBarPerRow =
      scale === "category" &&
      (type === "pie" || !fitsSeries || groupRows(rows, [x, ...allSplits]).length < rows.length);
    [labelColumns, splitColumns] = hasBarPerRow ? [[x, ...allSplits], []] : [[x], allSplits];
    const separation = otherColumns.length > 0 ? `each ${joinTitles(table, otherColumns)}` : "each row";
    notes.push(`Values of ${joinTitles(table, spec.y)} cannot be added up, so ${separation} is drawn separately.`);
  }

  // Series can start at different periods, so the order in which they appear is not the periods' order.
  if (splitColumns.length > 0 && isTimeColumn(table, x))
    distinct.sort((a, b) => ascending(a === nullLabel, b === nullLabel) || ascending(a, b));
  if (splitColumns.length > 0 && isPeriod(table, x)) distinct.sort((a, b) => Number(a) - Number(b) || 0);
  const categories =
    scale !== "category" ? [] : hasBarPerRow ? rows.map((row) => joinLabels(row, labelColumns)) : distinct;
  const positions = new Map(distinct.map((label, index) => [label, index]));
  const getPosition = (label: string, index: number): number => {
    if (scale === "category") return hasBarPerRow ? index : (positions.get(label) ?? 0);
    return scale === "time" ? parseIsoTime(label) : Number(label);
  };

  const seriesGroups = groupSeriesRows(table, rows, spec, splitColumns, notes);
  let isSummed = false;
  const series = seriesGroups.map(({ rows: seriesRows, ...group }) => {
    const points = seriesRows.map((row, index): Point => {
      return {
        x: getPosition(getRowLabel(row), index),
        y: toNumber(row[group.column]),
        label: joinLabels(row, labelColumns),
        rows: [row],
      };
    });
    const merged = type === "scatter" || overlaps.length > 0 ? points : sumPointsByX(points, group.column);
    isSummed ||= merged.length < points.length;
    if (type !== "scatter") merged.sort((a, b) => a.x - b.x);
    return { ...group, format: table.columnInfo?.[group.column]?.format, points: merged };
  });
  if (isSummed) notes.push(`Rows with the same ${xName} are added up.`);
  const isStacked = type === "stacked_bar" && (splitColumns.length === 0 || groupRows(rows, [x]).every(canAdd));
  if (type === "stacked_bar" && !isStacked)
    notes.push(`Bars are not stacked, because ${joinTitles(table, spec.y)} cannot be added up.`);

  const currentPeriodNote = describeCurrentPeriod(table, x);
  if (currentPeriodNote) notes.push(currentPeriodNote);

  const yNames = [...Map.groupBy(seriesGroups, (group) => group.axis).values()].map((onAxis) =>
    [...new Set(onAxis.map(({ column }) => formatColumnTitle(table, column)))].join(", "),
  );
  const plot = { scale, xName, yNames, categories, series, isStacked, notes };
  if (type === "line" || type === "area") return { ...plot, series: insertGaps(series, scale) };
  return scale === "category" && type !== "scatter" ? limitCategories(plot, type, table, x) : plot;
}
