import type { ModelIndex } from "./model-index";
import type { FieldReference, Output, SemanticQuery } from "./semantic-query";
import { listFields, mapChildren, type QueryNode } from "./traverse-query";

/** The same column of a flat table, in the entity that has one row for each of its values. */
export function resolveFieldGrain(index: ModelIndex, reference: FieldReference): FieldReference {
  const { source, fields } = index.getEntity(reference.entity);
  const field = fields.find(({ name }) => name === reference.name);
  if (field?.grainEntity) return { ...reference, entity: field.grainEntity };
  // A stored query may name a column that has since turned out to differ within a group.
  const rows = !field && source.type === "grouped" ? index.findOwner(reference.entity) : undefined;
  return rows === undefined ? reference : { ...reference, entity: rows };
}

/** Reads each column of a flat table at its own grain, so that an order's total counts once however it is named. */
export function resolveGrains(index: ModelIndex, query: SemanticQuery): SemanticQuery {
  function resolve<Node extends QueryNode>(node: Node): Node {
    if (node.type === "field") return resolveFieldGrain(index, node) as Node;
    const resolved = mapChildren(node, resolve);
    if (node.type !== "aggregate" || node.name === "count") return resolved;
    const fields = node.args.flatMap(listFields);
    const hasMoved = fields.length > 0 && fields.every((field) => resolveFieldGrain(index, field) !== field);
    return hasMoved ? { ...resolved, entity: undefined } : resolved;
  }
  const resolveOutput = (output: Output): Output => ({ ...output, expression: resolve(output.expression) });
  const { dimensions, measures, filter } = query;
  return {
    ...query,
    dimensions: dimensions.map(resolveOutput),
    measures: measures.map(resolveOutput),
    filter: filter && resolve(filter),
  };
}
