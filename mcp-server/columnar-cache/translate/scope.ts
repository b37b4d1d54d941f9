import { type ColumnName, type Expression, rejectQuery, type Scalar } from "../syntax/syntax-tree";
import type { Affinity, StorageClass, Value } from "./value";

/** A SQLite table, as far as the translation depends on it. */
export interface StoredTable {
  name: string;
  /** In the order of `SELECT *`, with names in lower case. */
  columns: { name: string; affinity: Affinity; hasCollation: boolean }[];
  hasRowid: boolean;
  /** The INTEGER PRIMARY KEY column. */
  rowidAlias?: string;
  hasDescendingIndex: boolean;
  rowCount: number;
  /** The DuckDB table that holds the copy. */
  cacheTable: string;
  /** The copy of a SQLite expression over this table's columns. Undefined if there is none that can be used. */
  findCachedColumn(expression: string): { name: string; type: StorageClass; magnitude: number } | undefined;
}

/** What a translation needs from the SQLite database. */
export interface SourceDatabase {
  /** Rejects the query if there is no such table, or it cannot be copied. */
  getTable(name: string): StoredTable;
  /** Evaluates an expression that reads no table. */
  evaluate(sql: string): Scalar;
}

/** An item of a FROM clause. */
export interface Source {
  /** The name that qualifies its columns in the statement, and the one that does so in the translation. */
  name?: string;
  alias: string;
  columnNames: (string | undefined)[];
  /** The columns of USING, which a bare name and `*` take from an earlier source. */
  mergedNames: string[];
  isNullable: boolean;
  /** A table has `table`, and a subquery has `outputs`. */
  table?: StoredTable;
  outputs?: Value[];
}

/** `index` is -1 for the rowid. */
export interface BoundColumn {
  source: Source;
  index: number;
}

export type BoundExpression = Expression<BoundColumn>;

export interface BoundItem {
  expression: BoundExpression;
  alias?: string;
}

/** Resolves names as SQLite does: to a source's column, or else to the alias of one of `items`. */
export function bindExpression(expression: Expression, sources: Source[], items: BoundItem[] = []): BoundExpression {
  const bind = (child: Expression): BoundExpression => bindExpression(child, sources, items);
  if (expression.type === "column") return bindColumn(expression.column, sources, items);
  if (expression.type === "literal") {
    const name = expression.sql.toLowerCase();
    const isShadowed =
      /^(?:true|false)$/.test(name) &&
      [...sources.flatMap(({ columnNames }) => columnNames), ...items.map(({ alias }) => alias)].includes(name);
    return isShadowed ? rejectQuery(`A column named ${name}`) : expression;
  }
  const args = expression.args.map(bind);
  if (expression.type !== "aggregate") return { ...expression, args };
  const { filter, window } = expression;
  return {
    ...expression,
    args,
    filter: filter && bind(filter),
    window: window && {
      ...window,
      partitionBy: window.partitionBy.map(bind),
      orderBy: window.orderBy.map((term) => ({ ...term, expression: bind(term.expression) })),
    },
  };
}

function bindColumn({ table, name }: ColumnName, sources: Source[], items: BoundItem[]): BoundExpression {
  const candidates = table === undefined ? sources : sources.filter((source) => source.name === table);
  const source = candidates.find(({ columnNames }) => columnNames.includes(name));
  if (source) return { type: "column", column: { source, index: source.columnNames.indexOf(name) } };
  if (/^(?:rowid|_rowid_|oid)$/.test(name)) {
    const [owner, ...others] = candidates;
    if (!owner?.table?.hasRowid || others.length > 0) return rejectQuery("This rowid");
    const { rowidAlias } = owner.table;
    return {
      type: "column",
      column: { source: owner, index: rowidAlias ? owner.columnNames.indexOf(rowidAlias) : -1 },
    };
  }
  const item = table === undefined ? items.find(({ alias }) => alias === name) : undefined;
  return item?.expression ?? rejectQuery(`The name ${name}, which may belong to an outer query`);
}
