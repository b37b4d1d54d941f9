import { quoteIdentifier } from "@/core/sql/quote";
import { listNodes, rejectQuery } from "../syntax/syntax-tree";
import type { BoundColumn, BoundExpression, Source, SourceDatabase } from "./scope";
import { createConstant, getAffinity, type Value } from "./value";

/** These read the clock or the host's time zone for some arguments. */
const timeFunctions = new Set(["date", "time", "datetime", "julianday", "unixepoch", "strftime"]);
const clockArguments = "'now', 'subsec', 'subsecond'";
const pureFunctions = new Set(
  `abs ceil char coalesce concat concat_ws floor format ifnull instr json_valid length lower ltrim max min nullif printf
  replace round rtrim sign substr substring trim typeof upper at_time_zone parse_duration parse_time`.split(/\s+/),
);

function formatExpression(expression: BoundExpression, formatColumn: (column: BoundColumn) => string): string {
  if (expression.type === "literal") return expression.sql;
  if (expression.type === "column") return formatColumn(expression.column);
  const args = expression.args.map((argument) => formatExpression(argument, formatColumn));
  const [first, ...rest] = args;
  switch (expression.type) {
    case "function":
      if (!pureFunctions.has(expression.name) && !timeFunctions.has(expression.name))
        rejectQuery(`The function ${expression.name}`);
      return `${expression.name}(${args.join(", ")})`;
    case "cast":
      return `CAST(${first} AS ${quoteIdentifier(expression.name)})`;
    case "case": {
      const getKeyword = (index: number): string => (index % 2 ? "THEN" : index < args.length - 1 ? "WHEN" : "ELSE");
      return `CASE ${args.map((sql, index) => `${getKeyword(index)} ${sql}`).join(" ")} END`;
    }
    case "operator":
      if (expression.name === "IN") return `(${first} IN (${rest.join(", ")}))`;
      return rest.length === 0
        ? `(${expression.name} ${first})`
        : `(${first} ${expression.name} ${rest.join(" ESCAPE ")})`;
    default:
      return rejectQuery("An aggregate or a subquery in this function");
  }
}

export function isConstant(expression: BoundExpression): boolean {
  return listNodes(expression).every(({ type }) => type !== "column" && type !== "aggregate" && type !== "subquery");
}

/** SQLite evaluates it, once for each statement. */
export function translateConstant(expression: BoundExpression, database: SourceDatabase): Value {
  const value = expression.type === "literal" ? expression.value : undefined;
  const constant = value === undefined ? database.evaluate(formatExpression(expression, () => "NULL")) : value;
  return { ...createConstant(constant), affinity: expression.type === "cast" ? getAffinity(expression.name) : "none" };
}

function formatStoredColumn({ source, index }: BoundColumn): string {
  if (index < 0) return ["rowid", "_rowid_", "oid"].find((name) => !source.columnNames.includes(name)) ?? "";
  const column = source.table?.columns[index];
  return column && !column.hasCollation ? quoteIdentifier(column.name) : rejectQuery("A column with a collation");
}

/**
 * A stored column, or an expression over one table's columns that SQLite computed when it copied them. That keeps its
 * exact behaviour for date buckets, case conversion and the like.
 */
export function translateCachedColumn(expression: BoundExpression, database: SourceDatabase): Value {
  const nodes = listNodes(expression);
  const sources = new Set<Source>(nodes.flatMap((node) => (node.type === "column" ? node.column.source : [])));
  const [source] = sources;
  if (!source?.table || sources.size > 1) return rejectQuery("A function of several tables or of a subquery");
  // An outer join's missing row has NULL for every copied column.
  if (source.isNullable && database.evaluate(formatExpression(expression, () => "NULL")) !== null) {
    rejectQuery("A function that has a value for a missing row");
  }
  const sql = formatExpression(expression, formatStoredColumn);
  const clockTests = new Set(nodes.flatMap(listClockTests));
  // A BLOB makes the copy unusable.
  const guardedSql = clockTests.size > 0 ? `iif(${[...clockTests].join(" OR ")}, x'', ${sql})` : sql;
  const { name, type, magnitude } =
    source.table.findCachedColumn(guardedSql) ?? rejectQuery(`There is no usable copy of ${sql}.`);
  const stored =
    expression.type === "column" ? (source.table.columns[expression.column.index]?.affinity ?? "numeric") : "none";
  const affinity = expression.type === "cast" ? getAffinity(expression.name) : stored;
  return { sql: type === "null" ? "NULL" : `${source.alias}.${name}`, type, magnitude, affinity };
}

/** The conditions under which a node would read the clock for a row. */
function listClockTests(node: BoundExpression): string[] {
  if (node.type === "literal" && /^current_/i.test(node.sql)) rejectQuery("The current time in a function of a column");
  if (node.type !== "function" || !timeFunctions.has(node.name)) return [];
  const [time, ...modifiers] = node.args.slice(node.name === "strftime" ? 1 : 0);
  const isFixed = modifiers.every((modifier) => modifier.type === "literal" && !/localtime|utc/i.test(modifier.sql));
  if (!time || isConstant(time) || !isFixed) return rejectQuery("A time that may change between statements");
  return [`${formatExpression(time, formatStoredColumn)} COLLATE NOCASE IN (${clockArguments})`];
}
