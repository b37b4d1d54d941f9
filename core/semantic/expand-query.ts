import { applyAmountFilters } from "./amount-filter";
import { isSameTable } from "./flat-table";
import type { LoweringContext } from "./lowering-context";
import { createQueryError } from "./model-index";
import { resolveFieldGrain, resolveGrains } from "./resolve-grain";
import type { Expression, FieldReference, Output, Predicate, SemanticQuery, SortKey, Stage } from "./semantic-query";
import {
  combinePredicates,
  listAggregates,
  listConjuncts,
  listFields,
  mapChildren,
  type QueryNode,
} from "./traverse-query";

type ExpansionContext = Pick<LoweringContext, "index" | "recordAssumption">;

/** Replaces metrics by their formulas, applies amount filters, and keeps amounts in different currencies apart. */
export function expandQuery(context: ExpansionContext, query: SemanticQuery): SemanticQuery {
  const measures = query.measures.map((output) => ({
    ...output,
    expression: expandMetrics(context, output.expression) as Expression,
  }));
  return splitByCurrency(context, applyAmountFilters(context, resolveGrains(context.index, { ...query, measures })));
}

function expandMetrics(
  context: ExpansionContext,
  node: QueryNode,
  filter?: Predicate,
  parents: string[] = [],
): QueryNode {
  if (node.type === "aggregate") return { ...node, filter: combinePredicates([node.filter, filter]) };
  if (node.type !== "metric") return mapChildren(node, (child) => expandMetrics(context, child, filter, parents));
  const { name, expression, assumption, problem } = context.index.getMetric(node.name);
  if (problem)
    throw createQueryError(`The metric ${name} no longer compiles: ${problem}`, "Correct it on the Definitions page.");
  if (parents.includes(name))
    throw createQueryError(`The metric ${name} refers to itself: ${[...parents, name].join(" → ")}.`);
  context.recordAssumption(assumption, { metric: name });
  return expandMetrics(context, expression, combinePredicates([node.filter, filter]), [...parents, name]);
}

function splitByCurrency(context: ExpansionContext, query: SemanticQuery): SemanticQuery {
  const { index } = context;
  // A flat table and its grouped entity may both have the column.
  const isSameField = (expression: Expression, field: FieldReference): boolean =>
    expression.type === "field" &&
    expression.name === field.name &&
    expression.readsCurrency === field.readsCurrency &&
    (expression.entity === field.entity ||
      isSameTable(index.getEntity(expression.entity), index.getEntity(field.entity)));
  const selectsOneValue = (filter: Predicate | undefined, field: FieldReference): boolean =>
    listConjuncts(filter).some((test) => {
      const isEquality =
        (test.type === "in" && test.values.length === 1) || (test.type === "compare" && test.operator === "=");
      return isEquality && isSameField(test.args[0], field);
    });

  const aggregated = query.measures
    .flatMap(({ expression }) => listAggregates(expression))
    .filter(({ name }) => name !== "count" && name !== "countDistinct")
    .flatMap(({ args, filter }) => args.flatMap(listFields).map((field) => ({ field, filter })));
  const ranked = listRankedFields(query).map((field) => ({ field, filter: undefined }));
  const dimensions = [...query.dimensions];
  const partitionNames = new Set<string>();
  for (const {
    field: { entity, name },
    filter,
  } of [...aggregated, ...ranked]) {
    const { unit } = index.getField({ entity, name });
    if (unit?.type !== "currency" || (unit.field === undefined && !unit.codesBySymbol)) continue;
    const currency = resolveFieldGrain(
      index,
      unit.field === undefined
        ? { type: "field", entity, name, readsCurrency: true }
        : { type: "field", entity: unit.entity ?? entity, name: unit.field },
    );
    const existing = dimensions.find(({ expression }) => isSameField(expression, currency));
    const isGrouped = existing !== undefined && ranked.length === 0;
    if (isGrouped || selectsOneValue(combinePredicates([query.filter, filter]), currency)) continue;
    const output = existing ?? { name: unit.field ?? `${name}_currency`, expression: currency };
    if (!existing) dimensions.push(output);
    partitionNames.add(output.name);
    const message = `${name} is in several currencies, so it is given for each ${unit.field ?? "currency"} and not ${ranked.length > 0 ? "ranked" : "added"} across them.`;
    context.recordAssumption({ message, isWarning: true }, { entity, field: name });
  }
  if (partitionNames.size === 0) return query;
  const names = [...partitionNames];
  const stages = query.stages.flatMap((stage, stageIndex): Stage | Stage[] => {
    const previous = query.stages[stageIndex - 1];
    if (stage.type === "limit" && !stage.offset && previous?.type === "sort" && previous.keys !== "random") {
      return limitEachPartition(stage.count, previous.keys, names);
    }
    if ("partitionBy" in stage) return { ...stage, partitionBy: [...stage.partitionBy, ...names] };
    if (stage.type !== "aggregate") return stage;
    const currencies = names.map((name): Output => ({ name, expression: { type: "output", name } }));
    return { ...stage, dimensions: [...stage.dimensions, ...currencies] };
  });
  return { ...query, dimensions, stages };
}

/** The fields that select the top rows of a list: those of the first key of a sort that a limit follows. */
function listRankedFields({ measures, dimensions, stages: [sort, limit] }: SemanticQuery): FieldReference[] {
  const isRanking = measures.length === 0 && sort?.type === "sort" && limit?.type === "limit" && !limit.offset;
  const key = isRanking && sort.keys !== "random" ? sort.keys[0] : undefined;
  return dimensions.filter(({ name }) => name === key?.name).flatMap(({ expression }) => listFields(expression));
}

/** Amounts in different currencies cannot be ranked against each other, so each currency has its own top rows. */
function limitEachPartition(count: number, orderBy: SortKey[], partitionBy: string[]): Stage[] {
  const name = "currency_rank";
  const args: [Expression, Expression] = [
    { type: "output", name },
    { type: "literal", value: count },
  ];
  return [
    { type: "rank", name, hidden: true, partitionBy, orderBy },
    { type: "filter", predicate: { type: "compare", operator: "<=", args } },
    { type: "sort", keys: [...partitionBy.map((column) => ({ name: column })), ...orderBy] },
  ];
}
