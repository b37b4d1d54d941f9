/** A SQLite value that is not a BLOB. An INTEGER is a bigint and a REAL is a number. */
export type Scalar = null | bigint | number | string;

/** `Column` is how the tree refers to a column: by name when parsed, and by its source once bound. */
export type Expression<Column = ColumnName> =
  /** `value` is set for a bound parameter. */
  | { type: "literal"; sql: string; value?: Scalar }
  | { type: "column"; column: Column }
  /** A prefix operator has one argument. `IN` has its list after its operand, and `LIKE` may end with its escape. */
  | { type: "operator"; name: string; args: Expression<Column>[] }
  | { type: "function"; name: string; args: Expression<Column>[] }
  | { type: "cast"; name: string; args: Expression<Column>[] }
  /** Pairs of a condition and a result, and then the ELSE result. */
  | { type: "case"; args: Expression<Column>[] }
  | AggregateCall<Column>
  /** With one argument it is `argument IN (query)`, and with none a scalar subquery. */
  | { type: "subquery"; query: Query; args: Expression<Column>[] };

export interface ColumnName {
  table?: string;
  name: string;
}

export interface AggregateCall<Column = ColumnName> {
  type: "aggregate";
  name: string;
  args: Expression<Column>[];
  isDistinct: boolean;
  filter?: Expression<Column>;
  /** `frame` is the text of a RANGE frame. */
  window?: { partitionBy: Expression<Column>[]; orderBy: OrderTerm<Column>[]; frame?: string };
}

export interface SortDirection {
  isDescending: boolean;
  hasNullsFirst: boolean;
}

export interface OrderTerm<Column = ColumnName> extends SortDirection {
  expression: Expression<Column>;
}

export type SelectItem = { expression: Expression; alias?: string } | { wildcard: { table?: string } };

export interface FromItem {
  relation: string | Query;
  alias?: string;
  isLeftJoin: boolean;
  on?: Expression;
  using?: string[];
}

export interface SelectCore {
  isDistinct: boolean;
  items: SelectItem[];
  from: FromItem[];
  where?: Expression;
  groupBy: Expression[];
  having?: Expression;
}

/** Every name is in lower case. */
export interface Query {
  commonTables: Map<string, Query>;
  /** The operands of UNION ALL. */
  cores: SelectCore[];
  orderBy: OrderTerm[];
  limit?: Expression;
  offset?: Expression;
}

/** The cache cannot be certain to give SQLite's result, so the statement runs on SQLite. */
class UnsupportedError extends Error {}

export function rejectQuery(reason: string): never {
  throw new UnsupportedError(reason);
}

/** Returns undefined if `compute` rejects the query. */
export function tryUnlessRejected<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof UnsupportedError) return undefined;
    throw error;
  }
}

/** SQLite ignores the case of ASCII letters only. */
export function foldName(name: string): string {
  return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** `expression` and its descendants, except those inside a subquery. */
export function listNodes<Column>(expression: Expression<Column>): Expression<Column>[] {
  const children = "args" in expression ? [...expression.args] : [];
  if (expression.type === "aggregate") {
    const { filter, window: { partitionBy = [], orderBy = [] } = {} } = expression;
    children.push(...(filter ? [filter] : []), ...partitionBy, ...orderBy.map((term) => term.expression));
  }
  return [expression, ...children.flatMap(listNodes)];
}
