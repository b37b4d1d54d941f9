import { combineConditions, createCall, createColumn, createLiteral } from "../sql/expressions";
import type { SelectQuery, SqlExpression, TableId } from "../sql/select-query";
import type { JoinStep } from "./join-graph";
import type { LoweringContext } from "./lowering-context";
import type { ModelIndex } from "./model-index";
import type { Entity } from "./semantic-model";
import type { AggregateExpression, Predicate, SemanticQuery } from "./semantic-query";
import { listConjuncts, listEntities } from "./traverse-query";

export function isSameTable({ source: first }: Entity, { source: second }: Entity): boolean {
  if (first.type === "elements" || second.type === "elements") return false;
  return first.table.name === second.table.name && first.table.schema === second.table.schema;
}

/** Whether `step` leads from the rows of a flat table to a coarser grain of the same table. */
export function isFlatStep(index: ModelIndex, { from, to }: Pick<JoinStep, "from" | "to">): boolean {
  const [rows, groups] = [index.getEntity(from), index.getEntity(to)];
  return rows.source.type === "table" && groups.source.type === "grouped" && isSameTable(rows, groups);
}

export function isStoredOnEveryRow({ key, source }: Entity, column: string): boolean {
  return source.type === "grouped" && [...key, ...(source.repeatedColumns ?? [])].includes(column);
}

/** The flat table's own entity, if counting its distinct keys gives the same as counting the groups of `grain`. */
export function findFlatCountRoot(
  { index }: LoweringContext,
  query: SemanticQuery,
  grain: string,
  aggregates: AggregateExpression[],
): string | undefined {
  const rows = index.graph.listSteps(grain).find(({ to }) => isFlatStep(index, { from: to, to: grain }))?.to;
  if (rows === undefined || [grain, rows].some((entity) => index.getEntity(entity).defaultFilter)) return undefined;
  const testsOnly = (entity: string, predicate: Predicate | undefined): boolean =>
    !predicate || listEntities(predicate).every((tested) => tested === entity);
  // "Has no such row" cannot be decided one stored row at a time.
  const isRowTest = (test: Predicate): boolean => testsOnly(grain, test) || ("args" in test && testsOnly(rows, test));
  const isPlainCount = aggregates.every(({ args, filter }) => args.length === 0 && testsOnly(grain, filter));
  return isPlainCount && listConjuncts(query.filter).every(isRowTest) ? rows : undefined;
}

/** One row for each key. A column of the coarser grain is repeated or filled once, and max() finds it in both cases. */
export function buildGroupedSelect({ key, fields }: Entity, table: TableId, columns: string[]): SelectQuery {
  const readValue = (name: string): SqlExpression => {
    // Empty text would be the maximum of a column of numbers.
    const mayBeBlank = fields.some(
      (field) => (field.column ?? field.name) === name && field.encoding?.type === "number" && !field.encoding.castType,
    );
    const column = mayBeBlank ? createCall("nullif", [createColumn(name), createLiteral("")]) : createColumn(name);
    return key.includes(name) ? createColumn(name) : { type: "aggregate", name: "max", args: [column] };
  };
  const groupBy = key.map((name) => createColumn(name));
  return {
    select: [...new Set([...key, ...columns])].map((name) => ({ expression: readValue(name), alias: name })),
    from: { type: "table", table },
    where: combineConditions(
      "and",
      groupBy.map((operand) => ({ type: "isNull", operand, negated: true })),
    ),
    groupBy,
  };
}
