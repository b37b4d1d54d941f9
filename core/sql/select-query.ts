import type { AggregateName, FunctionName, FunctionOptions, WindowFunctionName } from "./functions";

export type SqlValue = string | number | boolean | null;
export type ComparisonOperator = "=" | "<>" | "<" | "<=" | ">" | ">=";

export interface TableId {
  /** Absent for a table in the default schema. */
  schema?: string;
  name: string;
}

export type CallExpression = {
  [Name in FunctionName]: { type: "call"; name: Name; args: SqlExpression[]; option: FunctionOptions[Name] };
}[FunctionName];

export type SqlExpression =
  /** `table` is the alias of a source, or the name of a source that has no alias. */
  | { type: "column"; table?: string; name: string }
  | { type: "allColumns" }
  /** With `columnType`, `value` is as a result shows it, and is written so that it equals the stored value of that type. */
  | { type: "literal"; value: SqlValue; columnType?: string }
  /** A number whose digits a double cannot hold. */
  | { type: "numeral"; text: string }
  | { type: "binary"; operator: ComparisonOperator | "+" | "-" | "*"; left: SqlExpression; right: SqlExpression }
  | { type: "and" | "or"; operands: SqlExpression[] }
  | { type: "not"; operand: SqlExpression }
  | { type: "isNull"; operand: SqlExpression; negated?: boolean }
  /** Several `operands` are compared as one row value. */
  | { type: "in"; operands: SqlExpression[]; values: SqlExpression[] | SelectQuery; negated?: boolean }
  | { type: "exists"; query: SelectQuery; negated?: boolean }
  | { type: "subquery"; query: SelectQuery }
  | { type: "case"; branches: { condition: SqlExpression; result: SqlExpression }[]; otherwise?: SqlExpression }
  /** `count` with no `args` counts rows. */
  | { type: "aggregate"; name: AggregateName; args: SqlExpression[]; filter?: SqlExpression }
  | { type: "window"; name: WindowFunctionName; args: SqlExpression[]; window: WindowDefinition }
  | CallExpression;

export interface WindowDefinition {
  partitionBy: SqlExpression[];
  orderBy: OrderTerm[];
  /** A RANGE frame: the rows whose sort key is `from` to `to` less than the current row's. */
  preceding?: { from: number; to: number };
}

export interface OrderTerm {
  expression: SqlExpression;
  descending?: boolean;
  /** "last" by default, on every engine. "none" states that the key is never NULL. */
  nulls?: "first" | "last" | "none";
}

/** The columns by which a search index identifies a row. */
export interface RowKey {
  columns: string[];
  /** A key is then a JSON number. Any other key is a JSON array. */
  isRowId?: boolean;
  /** Otherwise equal rows share a key, and a key may hold NULL. */
  isUnique: boolean;
}

/** The rows of a table that have the given keys. Each key's `position` and `score` are columns of `lookupAlias`. */
export interface LookupSource {
  type: "lookup";
  table: TableId;
  alias: string;
  key: RowKey;
  /** As JSON text. */
  keys: string[];
  scores?: number[];
  /** The declared types of the columns whose keys have to be cast. */
  columnTypes?: Record<string, string>;
}

export type QuerySource =
  | LookupSource
  | { type: "table"; table: TableId; alias?: string }
  | { type: "query"; query: SelectQuery; alias: string }
  /** One row for each element of `list`, in the column `value`. Without `separator`, `list` is a JSON array. */
  | { type: "elements"; list: SqlExpression; separator?: string; alias: string; distinct?: boolean };

export interface JoinClause {
  kind: "inner" | "left";
  source: QuerySource;
  on: SqlExpression;
}

export interface SelectItem {
  expression: SqlExpression;
  alias?: string;
}

/** A SELECT statement of no particular engine. It is plain JSON, so it can be sent to a runner. */
export interface SelectQuery {
  with?: { name: string; query: SelectQuery }[];
  distinct?: boolean;
  select: SelectItem[];
  from?: QuerySource;
  joins?: JoinClause[];
  where?: SqlExpression;
  groupBy?: SqlExpression[];
  having?: SqlExpression;
  /** Further branches of a UNION ALL. `orderBy`, `limit` and `offset` apply to the whole union. */
  unionAll?: SelectQuery[];
  orderBy?: OrderTerm[];
  limit?: number;
  offset?: number;
}
