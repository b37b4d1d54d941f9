import type { SqlExpression } from "../sql/select-query";
import type { JoinScope } from "./join-scope";
import type { LoweringContext } from "./lowering-context";
import { createQueryError } from "./model-index";
import type { AggregateExpression } from "./semantic-query";
import { listFields } from "./traverse-query";

/** 1 for the latest row of each series in each partition that has a value. */
export function rankByRecency(
  context: LoweringContext,
  scope: JoinScope,
  entity: string,
  aggregate: AggregateExpression,
  partitionBy: SqlExpression[],
): SqlExpression {
  const { timeField, isNewestFirst, key } = context.index.getEntity(entity);
  const [argument] = aggregate.args;
  if (!timeField || !argument) throw createQueryError(`${entity} has no time column, so it has no closing value.`);
  if (key.length === 0)
    throw createQueryError(`${entity} has no primary key, so the last of its rows with equal ${timeField} is unknown.`);
  const lowerField = (name: string): SqlExpression => scope.lowerer.lowerDecoded({ type: "field", entity, name });
  const series = listFields(argument).flatMap((field) => context.index.getField(field).seriesFields ?? []);
  const orderBy = [
    { expression: { type: "isNull", operand: scope.lowerer.lowerDecoded(argument) }, nulls: "none" } as const,
    { expression: lowerField(timeField), descending: true },
    ...scope.getRowIdentity(entity).map((expression) => ({ expression, descending: !isNewestFirst })),
  ];
  return {
    type: "window",
    name: "dense_rank",
    args: [],
    window: { partitionBy: [...partitionBy, ...series.map(lowerField)], orderBy },
  };
}
