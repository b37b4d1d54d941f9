import {
  type AggregateCall,
  listNodes,
  type Query,
  rejectQuery,
  type SortDirection,
  tryUnlessRejected,
} from "../syntax/syntax-tree";
import { translateAggregate, translateUngroupedValue } from "./aggregates";
import { translateCase, translateCast, translateFunction } from "./functions";
import { alignOperands, translateOperator } from "./operators";
import type { BoundColumn, BoundExpression, Source, SourceDatabase } from "./scope";
import { isConstant, translateCachedColumn, translateConstant } from "./sqlite-expression";
import { createCondition, toCondition, toKey, type Value } from "./value";

export interface ExpressionContext {
  database: SourceDatabase;
  /** The row count of the largest table so far. */
  getRowCount(): number;
  translateSubquery(query: Query): { sql: string; outputs: Value[] };
  /** Set where the expression is evaluated once for each group. `rowKeysBySource` has the keys that are rowids. */
  grouping?: { keys: Set<string>; rowKeysBySource: Map<Source, string> };
}

/** Some translations repeat their operand, so nested calls would grow without bound. */
const maxSqlLength = 100_000;

export function translateExpression(expression: BoundExpression, context: ExpressionContext): Value {
  if (isConstant(expression)) return translateConstant(expression, context.database);
  const value = context.grouping ? translateForGroup(expression, context) : translateForRow(expression, context);
  return value.sql.length > maxSqlLength ? rejectQuery("The translation is too long.") : value;
}

function translateForRow(expression: BoundExpression, context: ExpressionContext): Value {
  if (expression.type === "column") {
    const { source, index } = expression.column;
    return source.outputs?.[index] ?? translateCachedColumn(expression, context.database);
  }
  // A comparison or a calculation is not worth a copy, since its constants change from query to query.
  const mayCopy = expression.type !== "operator" || expression.name === "||" || expression.name === "->>";
  if (!mayCopy) return translateNode(expression, context);
  return (
    tryUnlessRejected(() => translateNode(expression, context)) ?? translateCachedColumn(expression, context.database)
  );
}

function translateForGroup(expression: BoundExpression, context: ExpressionContext): Value {
  const { keys, rowKeysBySource } = context.grouping ?? rejectQuery("No grouping");
  const nodes = listNodes(expression);
  if (nodes.some(({ type }) => type === "aggregate" || type === "subquery")) return translateNode(expression, context);
  const value = translateForRow(expression, { ...context, grouping: undefined });
  if (keys.size === 0) return rejectQuery("A column beside an aggregate, without GROUP BY");
  if (keys.has(toKey(value).sql)) return value.type === "null" ? value : toKey(value);
  if (
    value.type !== "null" &&
    nodes.every((node) => node.type !== "column" || rowKeysBySource.has(node.column.source))
  ) {
    const source = expression.type === "column" && value.type === "text" ? expression.column.source : undefined;
    const rowKey = source && rowKeysBySource.get(source);
    const sql = source && rowKey ? compileRowLookup(source, rowKey, value.sql) : `any_value(${toKey(value).sql})`;
    return { ...toKey(value), sql };
  }
  return tryUnlessRejected(() => translateNode(expression, context)) ?? translateUngroupedValue(value);
}

/** Reads `column` of `source` once for each group, instead of once for each joined row. Both names are qualified. */
function compileRowLookup({ alias, table }: Source, rowKey: string, column: string): string {
  const requalify = (name: string): string => name.replace(`${alias}.`, "group_row.");
  return `(SELECT ${requalify(column)} FROM ${table?.cacheTable} AS group_row WHERE ${requalify(rowKey)} = ${rowKey})`;
}

function translateNode(expression: BoundExpression, context: ExpressionContext): Value {
  if (expression.type === "literal" || expression.type === "column") return rejectQuery("An ungrouped column");
  if (expression.type === "aggregate") return translateAggregateCall(expression, context);
  const args = expression.args.map((argument) => translateExpression(argument, context));
  if (expression.type === "operator") return translateOperator(expression.name, args);
  if (expression.type === "function") return translateFunction(expression.name, args);
  if (expression.type === "cast") return translateCast(expression.name, args);
  if (expression.type === "case") return translateCase(args);

  const {
    sql,
    outputs: [output = rejectQuery("No column")],
  } = context.translateSubquery(expression.query);
  const [operand] = args;
  if (!operand)
    return output.type === "null" ? output : { ...toKey(output), sql: `(SELECT ${output.sql} FROM (${sql}))` };
  const [left, right] = alignOperands(operand, output);
  if (operand.type === "null" || output.type === "null") rejectQuery("NULL in a subquery test");
  return createCondition(`${left} IN (SELECT ${right} FROM (${sql}))`);
}

export function formatDirection({ isDescending, hasNullsFirst }: SortDirection): string {
  return `${isDescending ? "DESC" : "ASC"} NULLS ${hasNullsFirst ? "FIRST" : "LAST"}`;
}

function translateAggregateCall(call: AggregateCall<BoundColumn>, context: ExpressionContext): Value {
  const {
    name,
    args: [argument],
    isDistinct,
    filter,
    window,
  } = call;
  const argumentContext = window ? context : { ...context, grouping: undefined };
  const translate = (expression: BoundExpression): Value => translateExpression(expression, argumentContext);
  const value = argument && translate(argument);
  let suffix = filter ? ` FILTER (WHERE ${toCondition(translate(filter))})` : "";
  if (window) {
    const partitionKeys = window.partitionBy.map((key) => translate(key).sql);
    const sortKeys = window.orderBy.map((term) => ({ ...term, ...translate(term.expression) }));
    if (window.frame && sortKeys[0]?.type !== "integer")
      rejectQuery("A window frame over a key that is not an integer");
    const clauses = [
      partitionKeys.length > 0 && `PARTITION BY ${partitionKeys}`,
      sortKeys.length > 0 && `ORDER BY ${sortKeys.map((key) => `${key.sql} ${formatDirection(key)}`)}`,
      window.frame,
    ];
    suffix += ` OVER (${clauses.filter(Boolean).join(" ")})`;
  }
  return translateAggregate(name, value, { isDistinct, suffix, rowCount: context.getRowCount() });
}
