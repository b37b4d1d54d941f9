import type { LoweringContext } from "./lowering-context";
import type { Entity } from "./semantic-model";
import type { AggregateExpression, Predicate, SemanticQuery } from "./semantic-query";
import {
  combinePredicates,
  listAggregates,
  listConjuncts,
  listFields,
  mapChildren,
  type QueryNode,
} from "./traverse-query";

type AmountFilter = NonNullable<Entity["amountFilter"]>;

function toAmountPredicate(entity: string, { statusField, excludedValues }: AmountFilter): Predicate {
  const status = { type: "field", entity, name: statusField } as const;
  return { type: "not", operands: [{ type: "in", values: excludedValues, args: [status] }] };
}

/** Whether `node` groups or selects rows by status. "Excluding refunded" does not: it asks for no failed payment. */
function selectsByStatus(node: QueryNode, entity: string, { statusField, excludedValues }: AmountFilter): boolean {
  if (!listFields(node).some((field) => field.entity === entity && field.name === statusField)) return false;
  const negated = node.type === "not" ? node.operands[0] : undefined;
  return negated?.type !== "in" || !negated.values.every((value) => excludedValues.includes(value));
}

/** Adds each entity's `amountFilter` to the aggregates of its amounts. Metrics must have been expanded. */
export function applyAmountFilters(
  { index, recordAssumption }: Pick<LoweringContext, "index" | "recordAssumption">,
  query: SemanticQuery,
): SemanticQuery {
  if (query.ignoreDefaultFilters) return query;
  const queryTests = [...listConjuncts(query.filter), ...query.dimensions.map(({ expression }) => expression)];
  const measures = query.measures.map((output) => {
    // The denominator of "the share that failed" includes the rows of its numerator.
    const tests = [...queryTests, ...listAggregates(output.expression).flatMap(({ filter }) => listConjuncts(filter))];
    const listFilters = ({ name, args }: AggregateExpression): Predicate[] => {
      const fields = name === "count" || name === "countDistinct" ? [] : args.flatMap(listFields);
      return [...Map.groupBy(fields, ({ entity }) => entity)].flatMap(([entity, ownFields]) => {
        const filter = index.getEntity(entity).amountFilter;
        if (!filter || !ownFields.some((field) => filter.amountFields.includes(field.name))) return [];
        if ([...tests, ...args].some((test) => selectsByStatus(test, entity, filter))) return [];
        recordAssumption(filter.assumption, { entity });
        return toAmountPredicate(entity, filter);
      });
    };
    const restrict = <Node extends QueryNode>(node: Node): Node =>
      node.type === "aggregate"
        ? { ...node, filter: combinePredicates([node.filter, ...listFilters(node)]) }
        : mapChildren(node, restrict);
    return { ...output, expression: restrict(output.expression) };
  });
  return { ...query, measures };
}
