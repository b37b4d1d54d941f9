import { createBinary, createCall, createColumn } from "../sql/expressions";
import type { WindowFunctionName } from "../sql/functions";
import type { OrderTerm, SqlExpression, WindowDefinition } from "../sql/select-query";
import { getPeriodIndex } from "./lower-period";
import type { LoweredValue, Relation, RelationColumn } from "./lowering-context";
import { createQueryError } from "./model-index";
import type { Unit } from "./semantic-model";
import type { SortKey, Stage } from "./semantic-query";

/** The result so far, as a stage reads it. */
export interface StageInput {
  readonly relation: Relation;
  getColumn(name: string): RelationColumn;
  /** The column's decoded value. */
  readColumn(name: string): SqlExpression;
  toOrderTerm(key: SortKey): OrderTerm;
  startSelect(): void;
}

const percentUnit: Unit = { type: "percent", scale: 100 };

/** The column that a stage computes with a window function. */
export function lowerWindowStage(
  pipeline: StageInput,
  stage: Extract<Stage, { type: "rank" | "share" | "change" | "running" }>,
): LoweredValue {
  const getPartitions = (names: string[]): SqlExpression[] => names.map((name) => pipeline.getColumn(name).sql);
  if (stage.type === "rank") {
    const window = {
      partitionBy: getPartitions(stage.partitionBy),
      orderBy: stage.orderBy.map((key) => pipeline.toOrderTerm(key)),
    };
    return { sql: { type: "window", name: "rank", args: [], window }, notNull: true };
  }
  const measure = pipeline.readColumn(stage.measure);
  const { unit } = pipeline.getColumn(stage.measure);
  const createWindow = (name: WindowFunctionName, window: WindowDefinition): SqlExpression => ({
    type: "window",
    name,
    args: [measure],
    window,
  });
  const toPercent = (part: SqlExpression, whole: SqlExpression): LoweredValue => {
    return { sql: createCall("divideSafely", [createBinary(100, "*", part), whole]), unit: percentUnit };
  };
  if (stage.type === "share")
    return toPercent(measure, createWindow("sum", { partitionBy: getPartitions(stage.partitionBy), orderBy: [] }));

  // In a grouped result each other dimension is a series. In a list the other columns only describe the row.
  const time = pipeline.getColumn(stage.time);
  const hasMeasures = !pipeline.getColumn(stage.measure).isDimension;
  const partitionBy = pipeline.relation.columns
    .filter((column) => hasMeasures && column.isDimension && column !== time)
    .map(({ sql }) => sql);
  if (stage.type === "running" && stage.periodCount === undefined) {
    return {
      sql: createWindow(stage.aggregate, { partitionBy, orderBy: [pipeline.toOrderTerm({ name: time.name })] }),
      unit,
    };
  }
  if (!time.bucket) throw createQueryError(`${time.name} is not a time bucket, so it has no earlier period.`);
  // A RANGE frame over the period's index, unlike LAG or a ROWS frame, is right when a period has no row.
  const orderBy: OrderTerm[] = [
    { expression: getPeriodIndex(pipeline.readColumn(time.name), time.bucket), nulls: "none" },
  ];
  const count = stage.periodCount ?? 1;
  if (stage.type === "running") {
    return {
      sql: createWindow(stage.aggregate, { partitionBy, orderBy, preceding: { from: count - 1, to: 0 } }),
      unit,
    };
  }
  const previous: SqlExpression = {
    type: "case",
    // The frame of a row with no time is its own peers.
    branches: [
      {
        condition: { type: "isNull", operand: pipeline.readColumn(time.name), negated: true },
        result: createWindow("max", { partitionBy, orderBy, preceding: { from: count, to: count } }),
      },
    ],
  };
  if (stage.form === "previous") return { sql: previous, unit };
  // The earlier value is a column of its own, so that the window is written once.
  const previousName = `${stage.name}_base`;
  pipeline.relation.columns.push({ sql: previous, name: previousName, hidden: true, isDimension: false });
  pipeline.startSelect();
  const difference = createBinary(pipeline.readColumn(stage.measure), "-", createColumn(previousName));
  return stage.form === "difference"
    ? { sql: difference, unit }
    : toPercent(difference, createCall("abs", [createColumn(previousName)]));
}
