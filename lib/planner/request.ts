import type { TimePeriod } from "@/core/semantic/time-period";
import type { AggregateName, TimePart, TimeUnit } from "@/core/sql/functions";
import type { ChartType } from "@/lib/results/chart/chart-types";

/** A unit that a question may give a number in. */
export interface MeasureUnit {
  /** Its symbol, or the ISO 4217 code of a currency. */
  name: string;
  dimension: string;
  /** Its size in the base unit of its dimension. A unit that no factor converts has none. */
  size?: number;
}

/** One `from` is `factor` of the unit named `to`. */
export interface UnitConversion {
  from: MeasureUnit;
  to: string;
  factor: number;
}

/** `count` of a column counts its distinct values. `custom` is for a metric or formula that holds its own aggregates. */
export type Aggregate = Exclude<AggregateName, "countDistinct"> | "closing" | "custom";
export type Comparison = "=" | "<" | "<=" | ">" | ">=";
export type Scalar = string | number | boolean;

export interface Formula {
  /** `days` is the time from the second operand to the first. `percent` is 100 times the quotient. */
  operator: "+" | "-" | "*" | "/" | "percent" | "days";
  operands: [Reference, Reference | number];
}

/** A table's rows, a column, a metric or a formula, or an aggregate of any of them. */
export interface Reference {
  table: string;
  /** The name of a field or a metric, or the label of a formula. */
  column?: string;
  isMetric?: boolean;
  formula?: Formula;
  unit?: TimeUnit;
  part?: TimePart;
  binWidth?: number;
  aggregate?: Aggregate;
  /** The fraction of a percentile, or the second column of a correlation. */
  parameter?: number | Reference;
  /** The question only implies the column, so its table must be one that the question is about anyway. */
  guessed?: boolean;
  /** The measure that a word such as "busiest" ranks by, unless the question names another. */
  isDefault?: boolean;
  /** A table of amounts is named by a word for its rows, as "orders" names a table of sales, so it is counted. */
  isRowNoun?: boolean;
  /** A condition that a row must pass to be ranked by this column: an average rating needs enough votes. */
  rankingCondition?: Condition;
  /** The amount is stored for each line item, and is meant as the total for each of these: "order value". */
  totalPer?: Reference;
  /** The question says that the value is one line item's: "line total", "a product over 2 kg". */
  isPerLine?: boolean;
  /** With the `weekday` part: two groups, Saturday and Sunday against the other days. */
  splitsWeekend?: boolean;
}

/** The days from `from` up to, but not including, `until`. */
export interface Period {
  from?: string;
  until?: string;
  label: string;
  /** Set if the period moves with today's date. The query stores it instead of the bounds. */
  relative?: TimePeriod;
  /** The question names a month or a quarter and no year. */
  isYearImplied?: boolean;
}

export type Test =
  /** `all` is for "A and B", which may ask for rows that have both. */
  | { type: "is"; values: Scalar[]; all?: "surely" | "perhaps" }
  | { type: "compare"; comparison: Comparison; value: number }
  | { type: "column"; comparison: Comparison; other: Reference }
  /** Compares with an aggregate of the same column over all rows. */
  | { type: "against"; comparison: Comparison; aggregate: Aggregate }
  | { type: "between"; low: number; high: number }
  | { type: "contains" | "starts" | "ends"; text: string }
  | ({ type: "period" } & Period)
  /** "No stock" is also a stock of zero. */
  | { type: "missing"; orZero?: boolean }
  | { type: "exists" };

export interface Condition {
  ref: Reference;
  test: Test;
  negated?: boolean;
  /** What is negated is a verb, as in "do not sell X": no related row may pass the test. */
  never?: boolean;
  /** Set if the question gave the number a unit. `test` holds the converted number. */
  conversion?: UnitConversion;
  /** The key of the orders, in a table of line items, that the condition selects with all of their lines. */
  documentKey?: Reference;
}

/** Conditions of which one must hold. */
export type Filter = [Condition, ...Condition[]];

export interface Order {
  ref: Reference;
  descending: boolean;
  /** A second column, for ties. */
  next?: Reference;
  /** The number of leading rows to skip: 1 for "second highest". */
  offset?: number;
}

/** A measure against its value one `unit` earlier; by default, in the previous time bucket. */
export interface Change {
  unit?: TimeUnit;
  /** A series shows the difference beside the percentage. */
  showsDifference?: boolean;
  /** Two periods, or two values of a column, to compare instead of a series. */
  periods?: [earlier: Condition, later: Condition];
}

/** An aggregate over the last `periodCount` time buckets, or over all earlier ones. */
export interface Running {
  aggregate: "sum" | "avg";
  periodCount?: number;
  unit?: TimeUnit;
}

/** What a question asks for, before any join is chosen. It is stored with the answer, so fields cannot be renamed. */
export interface QueryRequest {
  /** The table whose rows the question is about. */
  subject?: string;
  outputs: Reference[];
  filters: Filter[];
  groups: Reference[];
  order?: Order;
  limit?: number;
  /** `limit` applies within each group of these. */
  partition?: Reference[];
  /** Other tables that the question names. */
  mentions: string[];
  /** Those of `mentions` that the rows must have, as in "customers with orders". */
  had: string[];
  /** Foreign keys that the question names, such as "support rep". */
  via: Reference[];
  /** The question says "both", so two conditions may be about different rows. */
  both?: boolean;
  distinct?: boolean;
  everything?: boolean;
  random?: boolean;
  /** Adds the measure as a percentage: of the rows that pass `shareFilters`, or else of each group in the total. */
  share?: boolean;
  shareFilters?: Filter[];
  change?: Change;
  running?: Running;
  /** Aggregates the measure again across the groups of `over`: "average orders per customer". */
  rollup?: { aggregate: Aggregate; over: Reference };
  /** Dates each output by its earliest value of this time column: "new customers". */
  firstEvent?: Reference;
  /** Whether groups with nothing to count take part, where the question says. */
  zeros?: boolean;
  /** A verb such as "bought" must be explained by a table of transactions. */
  traded?: boolean;
  /** Words to search for. */
  about?: string;
  chart?: ChartType;
  /** The statement that `filters` and `chart` amend, if the planner did not write it. */
  sql?: string;
}

export function isSameColumn(a: Reference, b: Reference): boolean {
  return a.table === b.table && a.column === b.column && a.isMetric === b.isMetric;
}

export function isSameReference(a: Reference, b: Reference): boolean {
  const keys = ["unit", "part", "binWidth", "aggregate", "parameter"] as const;
  return isSameColumn(a, b) && keys.every((key) => a[key] === b[key]);
}

export function deduplicateReferences(refs: Reference[]): Reference[] {
  const refsByColumn = Map.groupBy(refs, ({ column }) => column);
  const firstRefs = refs.map(
    (ref) => refsByColumn.get(ref.column)?.find((other) => isSameReference(ref, other)) ?? ref,
  );
  return [...new Set(firstRefs)];
}

/** The period or values that one side of a comparison selects. */
export function getConditionLabel({ test }: Condition): string {
  return test.type === "is" ? test.values.join(", ") : test.type === "period" ? test.label : "";
}

export function isRows(ref: Reference): boolean {
  return ref.column === undefined && ref.aggregate === undefined;
}

/** Whether `ref` puts a column's values into time buckets, time parts or bins. */
export function isBucketed(ref: Reference): boolean {
  return Boolean(ref.unit ?? ref.part ?? ref.binWidth);
}

/** The references that a request shows, groups by, sorts by or tests. */
export function listReferences({
  outputs,
  groups,
  order,
  filters,
  partition = [],
  shareFilters = [],
}: QueryRequest): Reference[] {
  const tested = [...filters, ...shareFilters].flat().map(({ ref }) => ref);
  return [...outputs, ...groups, ...partition, ...(order ? [order.ref] : []), ...tested];
}

/** The tables that a request names and does not use. */
export function listUnusedTables(request: QueryRequest): string[] {
  const used = new Set([request.subject, ...listReferences(request).map(({ table }) => table)]);
  return [...new Set(request.mentions).difference(used)];
}

/** The tables that a request names, excluding those that only hold one of its columns. */
export function listNamedTables(request: QueryRequest): string[] {
  const rows = listReferences(request).flatMap((ref) => (ref.column ? [] : ref.table));
  return [...(request.subject ? [request.subject] : []), ...request.mentions, ...rows];
}

/** The condition that `ref` has a value. */
export function createPresenceCondition(ref: Reference): Condition {
  return { ref, test: { type: "missing" }, negated: true };
}

export function createEmptyRequest(): QueryRequest {
  return { outputs: [], filters: [], groups: [], mentions: [], had: [], via: [] };
}
