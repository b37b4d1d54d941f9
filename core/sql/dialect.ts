import type { AggregateName, FunctionOptions } from "./functions";
import type { LookupSource, SqlValue, TableId } from "./select-query";

export type DialectName = "sqlite" | "duckdb" | "postgres" | "mysql" | "trino";

/** Compiled arguments. A function reads only as many as it takes. */
export type Arguments = [string, string, string, ...string[]];

/** A result has no AND or OR outside parentheses. Wrap an argument with `parenthesize` beside an infix operator. */
export type FunctionCompilers = {
  [Name in keyof FunctionOptions]: (args: Arguments, option: FunctionOptions[Name]) => string;
} & Record<AggregateName, (args: Arguments) => string>;

/** What differs between engines in the text of a query. */
export interface Dialect {
  name: DialectName;
  /** Quotes a name only where the engine requires it, so that the SQL stays readable. */
  quoteIdentifier(name: string): string;
  formatLiteral(value: SqlValue): string;
  /** The literal for a value of `columnType` as a result shows it. Undefined where the plain literal equals it. */
  formatTypedLiteral?(value: string | number, columnType: string): string | undefined;
  functions: FunctionCompilers;
  /** The FROM item for the elements of `list`, with the column `value`. `alias` is quoted. */
  compileElements(list: string, separator: string | undefined, alias: string): string;
  /** Replaces the join to a VALUES list. `table` is the FROM item of the source's table. */
  compileLookup?(source: LookupSource, table: string): string;
  /** A list of rows in FROM has to be written as a UNION ALL. */
  lacksValuesTable?: boolean;
  /** A name in HAVING, ORDER BY or a window is looked up in the select list first. */
  prefersAliases?: boolean;
  compilePage(limit: number | undefined, offset: number | undefined): string;
  /** Where NULL sorts when ORDER BY does not say. */
  nullOrder: "lowest" | "highest" | "last";
  supportsNullsClause: boolean;
  supportsAggregateFilter: boolean;
}

/** Adds parentheses unless `sql` is one term: a name, a literal, a function call or a parenthesized expression. */
export function parenthesize(sql: string): string {
  let depth = 0;
  for (const [token] of sql.matchAll(/'[^']*'|"[^"]*"|`[^`]*`| (?:OVER|FILTER) (?=\()|[()\s-]/g)) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (depth === 0 && token.length === 1) return `(${sql})`;
  }
  return sql;
}

export function quoteTableId({ quoteIdentifier }: Pick<Dialect, "quoteIdentifier">, { schema, name }: TableId): string {
  return schema === undefined ? quoteIdentifier(name) : `${quoteIdentifier(schema)}.${quoteIdentifier(name)}`;
}

/** The literal that equals a value of `columnType`, given as a result shows it. */
export function formatColumnValue(dialect: Dialect, value: SqlValue, columnType: string | undefined): string {
  const isTyped = columnType && (typeof value === "string" || typeof value === "number");
  return (isTyped && dialect.formatTypedLiteral?.(value, columnType)) || dialect.formatLiteral(value);
}
