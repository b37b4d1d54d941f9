import { combineConditions, createBinary, createColumn } from "../sql/expressions";
import type { SelectItem, SelectQuery, SqlExpression } from "../sql/select-query";
import { rankByRecency } from "./closing-value";
import { decodeValue, toDisplayValue } from "./decode-value";
import { findFlatCountRoot } from "./flat-table";
import { canRepeatRows, type JoinStep } from "./join-graph";
import type { LoweredValue, LoweringContext } from "./lowering-context";
import { NameAllocator } from "./name-allocator";
import { planJoins } from "./plan-joins";
import type { AggregateExpression, SemanticQuery } from "./semantic-query";
import { recordOverlappingGroups } from "./sum-warnings";
import { listEntities } from "./traverse-query";
import { getAggregateTraits } from "./value-traits";

/** One grouped SELECT, without its select list. */
export interface GrainQuery {
  clauses: Omit<SelectQuery, "select">;
  dimensions: LoweredValue[];
  aggregates: LoweredValue[];
}

type SqlAggregate = Extract<SqlExpression, { type: "aggregate" }>;

/** What is known of an aggregate's result, given its first argument. */
export function describeAggregate(
  name: AggregateExpression["name"],
  argument?: LoweredValue,
): Omit<LoweredValue, "sql"> {
  const bucket = name === "min" || name === "max" ? argument?.bucket : undefined;
  return { ...getAggregateTraits(name, argument), bucket, notNull: name === "count" || name === "countDistinct" };
}

/** Aggregates the rows of the entity `grain`. Each counts once in a group, however often the joins repeat it. */
export function lowerGrain(
  context: LoweringContext,
  query: SemanticQuery,
  grain: string,
  aggregates: AggregateExpression[],
): GrainQuery {
  const outputs = [...query.dimensions.map(({ expression }) => expression), ...aggregates.flatMap(({ args }) => args)];
  const predicates = [query.filter, ...aggregates.map(({ filter }) => filter)];
  const root =
    query.entity ?? getListOwner(context, grain) ?? findFlatCountRoot(context, query, grain, aggregates) ?? grain;
  const { scope, conditions, toSemiJoins } = planJoins(
    context,
    root,
    [grain, ...outputs.flatMap(listEntities)],
    predicates,
  );
  recordOverlappingGroups(context, query, grain, aggregates, scope.steps);
  const { lowerer } = scope;
  const dimensions = query.dimensions.map(({ expression }) =>
    toDisplayValue(lowerer.lowerValue(expression), context.timeZone),
  );
  const dimensionSql = dimensions.map(({ sql }) => sql);

  const lowered = aggregates.map((aggregate) => {
    const values = aggregate.args.map((argument) => lowerer.lowerValue(argument));
    const filter = toSemiJoins(aggregate.filter);
    const condition = filter && lowerer.lowerPredicate(filter);
    const args = values.map((value) => decodeValue(value, context.timeZone));
    // A row of NULLs represents "no row of the grain", which count(*) would count.
    if (args.length === 0 && scope.isOptional(grain)) args.push(scope.getRowIdentity(grain).at(-1) as SqlExpression);
    const { name } = aggregate;
    const sql: SqlAggregate = { type: "aggregate", name: name === "closing" ? "sum" : name, args, filter: condition };
    const recency =
      name === "closing"
        ? rankByRecency(context, scope, grain, aggregate, [...dimensionSql, ...(condition ? [condition] : [])])
        : undefined;
    const description = describeAggregate(name, values[0]);
    // A row that the joins repeat can be in several groups.
    return { ...description, isAdditive: description.isAdditive && !canRepeatRows(grain, scope.steps), sql, recency };
  });

  // The lists of an entity with no key have distinct elements, so grouping by them repeats no row within a group.
  const isGroupedDistinctList = ({ from, to }: JoinStep): boolean =>
    getListOwner(context, to) === from &&
    context.index.getEntity(from).key.length === 0 &&
    query.dimensions.some(({ expression }) => expression.type === "field" && expression.entity === to);
  const steps = scope.steps.filter((step) => step.to === grain || !isGroupedDistinctList(step));
  const affected = canRepeatRows(grain, steps)
    ? aggregates.filter(({ name }) => !/^(?:min|max|countDistinct)$/.test(name))
    : [];
  let identity = affected.length > 0 ? scope.getRowIdentity(grain) : [];
  // Counting distinct keys needs no subquery.
  if (identity.length === 1 && affected.every(({ args }) => args.length === 0)) {
    for (const [index, { sql }] of lowered.entries()) {
      if (aggregates[index]?.args.length === 0) Object.assign(sql, { name: "countDistinct", args: identity });
    }
    identity = [];
  }
  const isRepeated = identity.length > 0;
  const clauses = scope.buildClauses(toSemiJoins(query.filter), conditions);
  if (!isRepeated && !lowered.some(({ recency }) => recency)) {
    return { clauses: { ...clauses, groupBy: dimensionSql }, dimensions, aggregates: lowered };
  }

  // A subquery gives one row for each row of the grain in each group, and the outer query aggregates it.
  const select: SelectItem[] = [];
  const names = new NameAllocator();
  const exposeValue = (expression: SqlExpression, preferredName = "value"): SqlExpression => {
    if (expression.type === "literal") return expression;
    const existing = select.find((item) => JSON.stringify(item.expression) === JSON.stringify(expression));
    const alias = existing?.alias ?? names.allocate(expression.type === "column" ? expression.name : preferredName);
    if (!existing) select.push({ expression, alias });
    return createColumn(alias);
  };
  const outerDimensions = dimensions.map((value, index) => ({
    ...value,
    sql: exposeValue(value.sql, query.dimensions[index]?.name),
  }));
  for (const column of identity) exposeValue(column);
  const groupKeys = [...dimensionSql, ...identity];
  const outerAggregates = lowered.map(({ sql, recency, ...value }): LoweredValue => {
    const flag: SqlExpression | undefined = sql.filter && {
      type: "case",
      branches: [{ condition: sql.filter, result: { type: "literal", value: 1 } }],
    };
    // The filter may hold for only some of the joined copies of a row. It then holds for the row.
    const rowFlag: SqlExpression | undefined =
      flag && isRepeated
        ? { type: "window", name: "max", args: [flag], window: { partitionBy: groupKeys, orderBy: [] } }
        : flag;
    const tests = [
      rowFlag && createBinary(exposeValue(rowFlag, "is_included"), "=", 1),
      recency && createBinary(exposeValue(recency, "recency"), "=", 1),
    ];
    const filter = rowFlag || recency ? combineConditions("and", tests) : undefined;
    return { ...value, sql: { ...sql, args: sql.args.map((argument) => exposeValue(argument)), filter } };
  });
  const from = { type: "query", alias: "grain_rows", query: { distinct: isRepeated, select, ...clauses } } as const;
  return {
    clauses: { from, groupBy: outerDimensions.map(({ sql }) => sql) },
    dimensions: outerDimensions,
    aggregates: outerAggregates,
  };
}

/** A list has no table of its own, so a query over its elements starts from the entity that holds it. */
export function getListOwner({ index }: LoweringContext, entity: string): string | undefined {
  return index.getEntity(entity).source.type === "elements" ? index.findOwner(entity) : undefined;
}
