import type { AggregateExpression, Expression, FieldReference, Predicate, SemanticQuery } from "./semantic-query";

export type QueryNode = Expression | Predicate;

/** Rebuilds a node with `transform` applied to each direct child. Subqueries are independent, so they are no children. */
export function mapChildren<Node extends QueryNode>(node: Node, transform: (child: QueryNode) => QueryNode): Node {
  return {
    ...node,
    ...("args" in node && { args: node.args.map(transform) }),
    ...("operands" in node && { operands: node.operands.map(transform) }),
    ...("condition" in node && { condition: transform(node.condition) }),
    ...("filter" in node && node.filter && { filter: transform(node.filter) }),
  };
}

/** The outermost nodes of the given types. */
export function findNodes<Type extends QueryNode["type"]>(
  root: QueryNode,
  types: Type[],
): Extract<QueryNode, { type: Type }>[] {
  const found: QueryNode[] = [];
  const visit = (node: QueryNode): QueryNode => {
    if (!types.includes(node.type as Type)) return mapChildren(node, visit);
    found.push(node);
    return node;
  };
  visit(root);
  return found as Extract<QueryNode, { type: Type }>[];
}

export function listAggregates(node: QueryNode): AggregateExpression[] {
  return findNodes(node, ["aggregate"]);
}

export function listMetricNames(node: QueryNode): string[] {
  return findNodes(node, ["metric"]).map(({ name }) => name);
}

export function listFields(node: QueryNode): FieldReference[] {
  return findNodes(node, ["field"]);
}

/** The fields that a query filters by, in any of its filters, or groups by. */
export function listTestedFields({ filter, dimensions, measures }: SemanticQuery): FieldReference[] {
  const aggregateFilters = measures.flatMap(({ expression }) => listAggregates(expression)).map((item) => item.filter);
  const groupKeys = measures.length > 0 ? dimensions.map(({ expression }) => expression) : [];
  return [filter, ...aggregateFilters, ...groupKeys].flatMap((node) => (node ? listFields(node) : []));
}

/** The entities that must be in the FROM clause to evaluate `node`. */
export function listEntities(node: QueryNode): string[] {
  return findNodes(node, ["field", "hasRelated"]).map(({ entity }) => entity);
}

export function listConjuncts(predicate: Predicate | undefined): Predicate[] {
  if (!predicate) return [];
  return predicate.type === "and" ? predicate.operands.flatMap(listConjuncts) : [predicate];
}

export function combinePredicates(predicates: (Predicate | undefined)[]): Predicate | undefined {
  const operands = predicates.flatMap(listConjuncts);
  return operands.length > 1 ? { type: "and", operands } : operands[0];
}

/** Restricts each aggregate and metric in `node` to the rows that pass `filter`. */
export function restrictAggregates<Node extends QueryNode>(node: Node, filter: Predicate | undefined): Node {
  if (!filter) return node;
  if (node.type !== "aggregate" && node.type !== "metric")
    return mapChildren(node, (child) => restrictAggregates(child, filter));
  return { ...node, filter: node.filter ? combinePredicates([node.filter, filter]) : filter };
}
