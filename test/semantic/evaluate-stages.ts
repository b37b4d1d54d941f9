import type { Expression, Output, SortKey, Stage } from "@/core/semantic/semantic-query";
import type { TimeUnit } from "@/core/sql/functions";
import type { SqlValue } from "@/core/sql/select-query";
import type { Row } from "./dataset";
import { aggregateValues, evaluateExpression, evaluatePredicate, shiftLabel } from "./evaluate-expression";

export interface Table {
  columns: { name: string; isDimension: boolean; bucket?: TimeUnit }[];
  rows: Row[];
  isSorted?: boolean;
}

/** NULL sorts last in both directions. */
export function compareRows(first: Row, second: Row, keys: SortKey[]): number {
  for (const { name, descending } of keys) {
    const [left = null, right = null] = [first[name], second[name]];
    if (left === right) continue;
    if (left === null || right === null) return left === null ? 1 : -1;
    return left < right === !descending ? -1 : 1;
  }
  return 0;
}

const readOutput = (row: Row) => (leaf: Expression) => row[(leaf as { name: string }).name] ?? null;

export function evaluateStage(table: Table, stage: Stage, today: string): Table {
  const { columns, rows } = table;
  const addColumn = (name: string, compute: (row: Row) => SqlValue): Table => ({
    ...table,
    columns: [...columns, { name, isDimension: false }],
    rows: rows.map((row) => ({ ...row, [name]: compute(row) })),
  });
  const listPeers = (row: Row, names: string[]): Row[] =>
    rows.filter((other) => names.every((name) => other[name] === row[name]));
  const readValues = (subset: Row[], name: string): SqlValue[] => subset.map((row) => row[name] ?? null);
  const toPercent = (part: SqlValue | undefined, whole: SqlValue): SqlValue =>
    part === null || !whole ? null : (100 * Number(part)) / Number(whole);

  switch (stage.type) {
    case "filter":
      return { ...table, rows: rows.filter((row) => evaluatePredicate(stage.predicate, readOutput(row), today)) };
    case "derive":
      return addColumn(stage.name, (row) => evaluateExpression(stage.expression, readOutput(row)));
    case "sort":
      return { columns, isSorted: true, rows: rows.toSorted((a, b) => compareRows(a, b, stage.keys as SortKey[])) };
    case "limit":
      return { ...table, rows: rows.slice(stage.offset).slice(0, stage.count) };
    case "rank":
      return addColumn(stage.name, (row) => {
        return 1 + listPeers(row, stage.partitionBy).filter((peer) => compareRows(peer, row, stage.orderBy) < 0).length;
      });
    case "share":
      return addColumn(stage.name, (row) => {
        const total = aggregateValues("sum", readValues(listPeers(row, stage.partitionBy), stage.measure));
        return toPercent(row[stage.measure], total);
      });
    case "aggregate": {
      const names = stage.dimensions.map(({ name }) => name);
      const groups = [...Map.groupBy(rows, (row) => JSON.stringify(names.map((name) => row[name]))).values()];
      const evaluateMeasure = ({ name, expression }: Output, group: Row[]): [string, SqlValue] => {
        const { name: aggregate, args } = expression as Extract<Expression, { type: "aggregate" }>;
        const values = group.map((row) => evaluateExpression(args[0] as Expression, readOutput(row)));
        return [name, aggregateValues(aggregate, values)];
      };
      return {
        columns: [
          ...columns.filter(({ name }) => names.includes(name)),
          ...stage.measures.map(({ name }) => ({ name, isDimension: false })),
        ],
        rows: (names.length > 0 ? groups : [rows]).map((group) => ({
          ...group[0],
          ...Object.fromEntries(stage.measures.map((measure) => evaluateMeasure(measure, group))),
        })),
      };
    }
  }

  const { time, measure, periodCount } = stage;
  const findColumn = (name: string) => columns.find((column) => column.name === name);
  const seriesNames = findColumn(measure)?.isDimension
    ? []
    : columns.filter(({ name, isDimension }) => isDimension && name !== time).map(({ name }) => name);
  const readPeriod = (row: Row, count: number): SqlValue[] => {
    const label =
      row[time] === null ? null : shiftLabel(row[time] ?? null, findColumn(time)?.bucket as TimeUnit, count);
    return readValues(listPeers({ ...row, [time]: label }, [...seriesNames, time]), measure);
  };
  return addColumn(stage.name, (row) => {
    if (stage.type === "running") {
      const precedingRows = listPeers(row, seriesNames).filter((peer) => compareRows(peer, row, [{ name: time }]) <= 0);
      const offsets = Array.from({ length: row[time] === null ? 1 : (periodCount ?? 0) }, (_, index) => index);
      const values = periodCount
        ? offsets.flatMap((offset) => readPeriod(row, offset))
        : readValues(precedingRows, measure);
      return aggregateValues(stage.aggregate, values);
    }
    const previous = row[time] === null ? null : aggregateValues("max", readPeriod(row, stage.periodCount));
    if (stage.form === "previous" || previous === null) return previous;
    const difference = row[measure] === null ? null : Number(row[measure]) - Number(previous);
    return stage.form === "difference" ? difference : toPercent(difference, Math.abs(Number(previous)));
  });
}
