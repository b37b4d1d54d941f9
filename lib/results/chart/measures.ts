import { max } from "d3-array";
import { toNumber } from "@/lib/results/add-rows";
import { getColumnValues, type ResultTable } from "@/lib/results/column-roles";

// Above this ratio, the smaller measure is unreadable on a shared axis.
const maxScaleRatio = 12;

export function getColumnNumbers(table: ResultTable, column: number): number[] {
  return getColumnValues(table, column)
    .map(toNumber)
    .filter((value) => value !== null);
}

/** Splits measures into groups that can each share an axis. The first measure leads the first group. */
export function groupByScale(table: ResultTable, columns: number[]): number[][] {
  const groups: { columns: number[]; sizes: number[] }[] = [];
  for (const column of columns) {
    const size = max(getColumnNumbers(table, column), Math.abs) || 1;
    const group = groups.find(({ sizes }) => Math.max(size, ...sizes) / Math.min(size, ...sizes) <= maxScaleRatio);
    group?.columns.push(column);
    group?.sizes.push(size);
    if (!group) groups.push({ columns: [column], sizes: [size] });
  }
  return groups.map((group) => group.columns);
}

/** Whether the rows are sorted by this measure, which marks it as the primary one. */
export function isRankedBy(table: ResultTable, column: number): boolean {
  const numbers = getColumnNumbers(table, column);
  const steps = numbers.slice(1).map((value, index) => Math.sign(value - (numbers[index] ?? value)));
  return steps.includes(1) !== steps.includes(-1);
}
