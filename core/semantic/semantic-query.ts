import type { Join } from "../contract/schema";
import type { AggregateName, TextPattern, TimePart, TimeUnit } from "../sql/functions";
import type { ComparisonOperator, SqlValue } from "../sql/select-query";
import type { TimePeriod } from "./time-period";

export const scalarFunctions = ["abs", "round", "floor", "coalesce", "nullif", "lower", "length", "concat"] as const;

export interface FieldReference {
  type: "field";
  entity: string;
  name: string;
  /** Reads the currency of an amount's text, not its number. Only the compiler sets it. */
  readsCurrency?: boolean;
}

export interface AggregateExpression {
  type: "aggregate";
  /** `closing` is a semi-additive field's latest value in each group, added up over its `seriesFields`. */
  name: AggregateName | "closing";
  /** `count` with no arguments counts the rows of `entity`. */
  args: Expression[];
  /** The grain: each row of this entity counts once in a group. By default, the finest entity in `args`. */
  entity?: string;
  filter?: Predicate;
}

export type Expression =
  | FieldReference
  | AggregateExpression
  /** In a stage: a dimension, a measure, or a column that an earlier stage added. */
  | { type: "output"; name: string }
  | { type: "literal"; value: SqlValue }
  /** `filter` is added to each aggregate of the metric. */
  | { type: "metric"; name: string; filter?: Predicate }
  /** Division is floating-point, and NULL for a divisor of 0. */
  | { type: "arithmetic"; operator: "+" | "-" | "*" | "/"; args: [Expression, Expression] }
  | { type: "timeBucket"; unit: TimeUnit; args: [Expression] }
  | { type: "timePart"; part: TimePart; args: [Expression] }
  /** The days from the second argument to the first, with a fraction. */
  | { type: "dateDifference"; args: [Expression, Expression] }
  | { type: "today" }
  /** The lower bound of the bin that holds the argument. */
  | { type: "bin"; width: number; args: [Expression] }
  /** `concat` joins with spaces. */
  | { type: "function"; name: (typeof scalarFunctions)[number]; args: Expression[] }
  | { type: "conditional"; condition: Predicate; args: [whenTrue: Expression, otherwise: Expression] }
  /** The single value of an independent query, such as an overall average. */
  | { type: "subquery"; query: SemanticQuery };

/** A predicate is true or false, never unknown: a comparison with NULL is false, so its `not` is true. */
export type Predicate =
  | { type: "and" | "or"; operands: Predicate[] }
  | { type: "not"; operands: [Predicate] }
  | { type: "compare"; operator: ComparisonOperator; args: [Expression, Expression] }
  /** With `asGrouped`, it compares the value that a dimension shows, and a null in `values` matches NULL. */
  | { type: "in"; values: SqlValue[]; args: [Expression]; asGrouped?: boolean }
  | { type: "inQuery"; query: SemanticQuery; args: [Expression] }
  | { type: "matchText"; pattern: TextPattern; args: [Expression] }
  /** NULL, or empty text. */
  | { type: "isMissing"; args: [Expression] }
  | { type: "inPeriod"; period: TimePeriod; args: [Expression] }
  /** The row of `entity` has a row of `related` that passes `filter`. */
  | { type: "hasRelated"; entity: string; related: string; filter?: Predicate };

export interface Output {
  /** The result column's name. Unique in its query, in any letter case. */
  name: string;
  expression: Expression;
  /** Grouped by, or read by a stage, but left out of the result. */
  hidden?: boolean;
  /** In a list, shows a field in its stored form. It is still sorted and compared by its decoded value. */
  asStored?: boolean;
}

export interface SortKey {
  name: string;
  descending?: boolean;
}

/** A step that applies to the result so far. All names are those of its columns. */
export type Stage =
  | { type: "filter"; predicate: Predicate }
  | ({ type: "derive" } & Output)
  /** Ties share a rank. */
  | { type: "rank"; name: string; hidden?: boolean; partitionBy: string[]; orderBy: SortKey[] }
  /** A measure against its value `periodCount` buckets of `time` earlier; NULL if that period has no row. */
  | {
      type: "change";
      name: string;
      measure: string;
      time: string;
      periodCount: number;
      form: "previous" | "difference" | "percent";
    }
  /** A percentage of the total of each partition. */
  | { type: "share"; name: string; measure: string; partitionBy: string[] }
  /** Over the last `periodCount` buckets of `time`, or over all earlier rows. */
  | {
      type: "running";
      name: string;
      measure: string;
      time: string;
      aggregate: "sum" | "avg" | "min" | "max";
      periodCount?: number;
    }
  | { type: "aggregate"; dimensions: Output[]; measures: Output[] }
  /** NULL sorts last. */
  | { type: "sort"; keys: SortKey[] | "random" }
  | { type: "limit"; count: number; offset?: number };

/** A question in terms of a `SemanticModel`. With no measures it lists rows. It is plain JSON, and is stored. */
export interface SemanticQuery {
  /**
   * The entity that joins start from, so that its rows with no related row are kept. By default, each measure starts
   * from its own grain, and a list from the finest entity of its dimensions.
   */
  entity?: string;
  dimensions: Output[];
  measures: Output[];
  /** A condition on the many side of a join that no output uses means "has such a row", and repeats no row. */
  filter?: Predicate;
  stages: Stage[];
  /** In a list, equal rows are given once. */
  distinct?: boolean;
  /** The joins to prefer, where several paths connect two entities. */
  joins?: Join[];
  /** Drops the rows that have no partner in a joined entity. By default they are kept, with NULLs. */
  dropUnmatched?: boolean;
  /** Includes the rows that default filters leave out, such as soft-deleted ones. */
  ignoreDefaultFilters?: boolean;
}
