import { isAdditive } from "@/lib/results/add-rows";
import {
  type ColumnRole,
  getColumnRoles,
  getColumnValues,
  isAggregateName,
  isPeriod,
  isTimeColumn,
  type ResultTable,
} from "@/lib/results/column-roles";
import { formatCell } from "@/lib/results/format-cell";
import type { ChartType } from "./chart-types";
import { getColumnNumbers, groupByScale, isRankedBy } from "./measures";
import type { ChartLayout } from "./spec";

const noChart: ChartLayout = { type: "none", y: [] };
const maxColumns = 5;
const maxBars = 50;
const minPoints = 12;
export const maxSeries = 8;

interface ResultShape {
  table: ResultTable;
  roles: ColumnRole[];
  /** The measure that the rows are ranked by comes first. */
  measures: number[];
  /** Columns that can name a bar or a point in time, from left to right. */
  labels: number[];
}

function countDistinct(table: ResultTable, ...columns: number[]): number {
  return new Set(table.rows.map((row) => JSON.stringify(columns.map((column) => row[column])))).size;
}

function analyzeShape(table: ResultTable): ResultShape {
  const roles = getColumnRoles(table);
  const findColumnsByRole = (...requestedRoles: ColumnRole[]): number[] =>
    roles.flatMap((role, i) => (requestedRoles.includes(role) ? [i] : []));
  const numbers = findColumnsByRole("measure");
  const values = numbers.filter((column) => !table.columnInfo?.[column]?.isGroupKey);
  let measures = values.length > 0 ? values : numbers;
  let labels = findColumnsByRole("category", "year", "time", "measure").filter((column) => !measures.includes(column));
  const [first, second] = measures;
  // In "stars, count(*)" the first numeric column is the group key.
  const isGroupKey =
    first === 0 &&
    second !== undefined &&
    table.rows.length > 1 &&
    table.rows.length <= maxBars &&
    !isAggregateName(table.columns[first]?.name ?? "") &&
    isAggregateName(table.columns[second]?.name ?? "") &&
    countDistinct(table, first) === table.rows.length;
  if (labels.length === 0 && isGroupKey) [labels, measures] = [[first], measures.slice(1)];
  if (labels.length === 0) labels = findColumnsByRole("id").slice(0, 1);
  const ranked = table.rows.length > 2 ? measures.findLast((column) => isRankedBy(table, column)) : undefined;
  if (ranked !== undefined) measures = [ranked, ...measures.filter((column) => column !== ranked)];
  return { table, roles, measures, labels };
}

/** Returns the x-axis column, and the column that splits a long-format result into series. */
function chooseAxes(shape: ResultShape): { x?: number; series?: number } {
  const { table, labels } = shape;
  const [first, second] = labels;
  if (first === undefined || second === undefined) return { x: first };
  const rowCount = table.rows.length;
  const isPair = countDistinct(table, first, second) === rowCount;
  if (isPair && shape.roles[first] === "year" && isPeriod(table, second)) return { x: second, series: first };
  const hasDuplicates = (column: number): boolean => countDistinct(table, column) < rowCount;
  const isLongFormat = hasDuplicates(first) && hasDuplicates(second) && isPair;
  if (!isLongFormat || countDistinct(table, first) > rowCount * 0.8) return { x: first };
  return isTimeColumn(table, second) && !isTimeColumn(table, first)
    ? { x: second, series: first }
    : { x: first, series: second };
}

function chooseBarType({ table }: ResultShape, x: number): ChartType {
  const labels = [...new Set(getColumnValues(table, x).map(formatCell))];
  const longest = Math.max(...labels.map((label) => label.length));
  return longest > 12 || longest * labels.length > 80 ? "horizontal_bar" : "bar";
}

/** Rows by the period in which a group started, and by the period or the number of periods since. */
function isCohort(shape: ResultShape): boolean {
  const { table, labels } = shape;
  const hasCohortName = labels.some((column) => /cohort|first|sign.?up/i.test(table.columns[column]?.name ?? ""));
  return (
    hasCohortName &&
    labels.length === 2 &&
    labels.every(
      (column) => isTimeColumn(table, column) || shape.roles[column] === "measure" || isPeriod(table, column),
    )
  );
}

function chooseDefaultType(shape: ResultShape): ChartType {
  const { table, measures, roles } = shape;
  const rowCount = table.rows.length;
  const [measure] = measures;
  if (measure === undefined || roles.length > maxColumns || roles.includes("prose")) return "none";
  if (rowCount === 1) return roles.length - measures.length <= 1 ? "figure" : "none";

  const { x, series } = chooseAxes(shape);
  const distributionType: ChartType = rowCount < minPoints ? "none" : measures.length > 1 ? "scatter" : "histogram";
  if (x === undefined) return distributionType;
  if (series !== undefined) {
    if (isCohort(shape)) return "heatmap";
    if (isTimeColumn(table, x) || isPeriod(table, x)) return "line";
    if (Math.min(countDistinct(table, x), countDistinct(table, series)) > maxSeries) return "heatmap";
    return isAdditive(table, measure) && countDistinct(table, series) > 3 ? "stacked_bar" : "bar";
  }
  const distinct = countDistinct(table, x);
  if (isTimeColumn(table, x) && distinct === rowCount) {
    const isInTimeOrder = getColumnValues(table, x).every(
      (value, i, all) => i === 0 || String(all[i - 1]) <= String(value),
    );
    const isTopList = isRankedBy(table, measure) && !isInTimeOrder && rowCount <= minPoints;
    return rowCount < 4 || isTopList ? "bar" : "line";
  }
  if (isTimeColumn(table, x)) return rowCount < minPoints ? "none" : "scatter";
  if (isPeriod(table, x) && distinct === rowCount && !isRankedBy(table, measure)) return "bar";
  const isMostlyUnique = distinct >= rowCount * 0.8;
  if (isMostlyUnique && (rowCount <= maxBars || isRankedBy(table, measure))) return chooseBarType(shape, x);
  return measures.length === 2 ? distributionType : "none";
}

function buildLayout(shape: ResultShape, type: ChartType): ChartLayout | undefined {
  const { table, measures } = shape;
  const sortedMeasures = [...measures].sort((a, b) => a - b);
  const { x, series } = chooseAxes(shape);
  const [measure] = measures;
  if (type === "none") return noChart;
  if (measure === undefined) return undefined;
  if (type === "figure") return table.rows.length === 1 ? { type, x, y: sortedMeasures } : undefined;
  if (type === "histogram") return { type, x: measure, y: [] };
  if (type === "trend") {
    const time = shape.labels.find(
      (column) => isTimeColumn(table, column) && countDistinct(table, column) === table.rows.length,
    );
    return time === undefined ? undefined : { type, x: time, y: sortedMeasures.slice(0, 4) };
  }
  if (type === "pivot" || type === "heatmap") {
    const [rows, columns] = shape.labels;
    // A cohort is read by its rate, which follows its count.
    const rate = measures.find((column) => table.columnInfo?.[column]?.format?.type === "percent");
    return columns === undefined
      ? undefined
      : { type, x: rows, y: [(type === "heatmap" ? rate : undefined) ?? measure], series: columns };
  }
  if (type === "bar_line")
    return x === undefined || measures.length < 2 ? undefined : { type, x, y: sortedMeasures.slice(0, 2) };
  if (type === "scatter") {
    const [xColumn, yColumn] =
      sortedMeasures.length > 1 ? sortedMeasures : [x !== undefined && isTimeColumn(table, x) ? x : undefined, measure];
    return xColumn === undefined || yColumn === undefined ? undefined : { type, x: xColumn, y: [yColumn] };
  }
  if (x === undefined)
    return sortedMeasures.length > 1 ? { type, x: sortedMeasures[0], y: sortedMeasures.slice(1, 2) } : undefined;
  if (type === "pie")
    return getColumnNumbers(table, measure).some((value) => value < 0) ? undefined : { type, x, y: [measure] };
  if (series !== undefined) return { type, x, y: [measure], series };
  return { type, x, y: groupByScale(table, measures)[0] ?? [] };
}

/** The chart of this type with fitting columns, or undefined when the result cannot be drawn that way. */
export function fitChart(table: ResultTable, type: ChartType): ChartLayout | undefined {
  return buildLayout(analyzeShape(table), type);
}

/** Chooses a chart from the result's shape. `hint` takes precedence if the result supports that type. */
export function chooseChart(table: ResultTable, hint?: ChartType): ChartLayout {
  if (table.rows.length === 0) return noChart;
  const shape = analyzeShape(table);
  const inferredType = chooseDefaultType(shape);
  // A `bar` hint keeps horizontal bars where the labels need them.
  const requestedType = hint === "bar" && inferredType === "horizontal_bar" ? inferredType : hint;
  return (requestedType && buildLayout(shape, requestedType)) ?? buildLayout(shape, inferredType) ?? noChart;
}
