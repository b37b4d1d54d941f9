import { createCall, createColumn, createLiteral } from "../sql/expressions";
import type { SelectQuery, SqlExpression } from "../sql/select-query";
import { toDisplayValue } from "./decode-value";
import { ExpressionLowerer } from "./lower-expression";
import { type GrainQuery, getListOwner, lowerGrain } from "./lower-grain";
import type { LoweredValue, LoweringContext, Relation } from "./lowering-context";
import { createQueryError } from "./model-index";
import { NameAllocator } from "./name-allocator";
import { planJoins } from "./plan-joins";
import type { AggregateExpression, Output, SemanticQuery } from "./semantic-query";
import { listAggregates, listEntities, listFields } from "./traverse-query";

export function toRelationColumn(
  { name, hidden }: Output,
  value: LoweredValue,
  isDimension: boolean,
): Relation["columns"][number] {
  return { ...value, name, hidden, isDimension };
}

/** Lowers the dimensions, measures and filter of a query: everything before its stages. */
export function lowerOutputs(context: LoweringContext, query: SemanticQuery): Relation {
  return query.measures.length > 0 ? lowerSummary(context, query) : lowerList(context, query);
}

function lowerList(context: LoweringContext, query: SemanticQuery): Relation {
  const entities = query.dimensions.flatMap(({ expression }) => listEntities(expression));
  const finest = query.entity ?? context.index.findFinestEntity(entities, query.joins);
  if (finest === undefined) throw createQueryError("The query has no dimension or measure that refers to a table.");
  const { scope, conditions, toSemiJoins } = planJoins(context, getListOwner(context, finest) ?? finest, entities, [
    query.filter,
  ]);
  const columns = query.dimensions.map((output) => {
    const value = scope.lowerer.lowerValue(output.expression);
    return toRelationColumn(output, output.asStored ? value : toDisplayValue(value, context.timeZone), true);
  });
  const clauses = scope.buildClauses(toSemiJoins(query.filter), conditions);
  return { clauses: { ...clauses, distinct: query.distinct }, columns, phase: "rows" };
}

/** Aggregates each grain separately, so that no join multiplies a sum. */
function lowerSummary(context: LoweringContext, query: SemanticQuery): Relation {
  const toKey = (aggregate: AggregateExpression): string => JSON.stringify(aggregate);
  const unique = new Map(
    query.measures.flatMap(({ expression }) => listAggregates(expression)).map((item) => [toKey(item), item]),
  );
  const grains = Map.groupBy(unique.values(), ({ entity, args, name }) => {
    const grain = entity ?? context.index.findFinestEntity(args.flatMap(listEntities), query.joins) ?? query.entity;
    if (grain === undefined) throw createQueryError(`The aggregate ${name} refers to no table.`);
    return grain;
  });
  const [first, ...rest] = [...grains].map(([grain, aggregates]) => lowerGrain(context, query, grain, aggregates));
  if (!first) throw createQueryError("A measure needs an aggregate or a metric.");
  const keys = [...grains.values()].flat().map(toKey);
  const nameAllocator = new NameAllocator(query.dimensions.map(({ name }) => name));
  const names = [...grains].flatMap(([grain, aggregates]) =>
    aggregates.map(({ name, args }) =>
      nameAllocator.allocate(`${name.replace("Distinct", "_distinct")}_${args.flatMap(listFields)[0]?.name ?? grain}`),
    ),
  );
  // Two at a time: PostgreSQL takes a column that is NULL in the first two branches of a union for text.
  const combined = rest.reduce((left, right) => combineGrains(query, [left, right], names), first);

  const lowerer = new ExpressionLowerer(context, {
    resolveAggregate: (aggregate) => combined.aggregates[keys.indexOf(toKey(aggregate))] as LoweredValue,
  });
  const columns = [
    ...query.dimensions.map((output, index) =>
      toRelationColumn(output, combined.dimensions[index] as LoweredValue, true),
    ),
    ...query.measures.map((output) => toRelationColumn(output, lowerer.lowerValue(output.expression), false)),
  ];
  return { clauses: combined.clauses, columns, phase: "groups" };
}

/** Matches the grains' groups by UNION ALL and GROUP BY: unlike a FULL JOIN, that matches NULL dimensions on every engine. */
function combineGrains(query: SemanticQuery, grains: [GrainQuery, GrainQuery], aggregateNames: string[]): GrainQuery {
  const aggregates = grains.flatMap((grain) => grain.aggregates);
  const dimensionNames = query.dimensions.map(({ name }) => name);
  const getAggregateName = (index: number): string => aggregateNames[index] as string;
  const [first, ...unionAll] = grains.map((grain): SelectQuery => {
    const select = [
      ...grain.dimensions.map(({ sql }, index) => ({ expression: sql, alias: dimensionNames[index] })),
      ...aggregates.map((value, index) => ({
        expression: grain.aggregates.includes(value) ? value.sql : createLiteral(null),
        alias: getAggregateName(index),
      })),
    ];
    return { select, ...grain.clauses };
  }) as [SelectQuery, ...SelectQuery[]];
  const groupBy = dimensionNames.map((name) => createColumn(name));
  return {
    clauses: { from: { type: "query", alias: "grains", query: { ...first, unionAll } }, groupBy },
    dimensions: grains[0].dimensions.map((value, index) => ({
      ...value,
      sql: groupBy[index] as SqlExpression,
      notNull: false,
    })),
    aggregates: aggregates.map((value, index) => {
      const sql: SqlExpression = { type: "aggregate", name: "max", args: [createColumn(getAggregateName(index))] };
      // Only a count is never NULL, and a group that its grain lacks has a count of 0.
      return { ...value, sql: value.notNull ? createCall("coalesce", [sql, 0]) : sql };
    }),
  };
}
