import { isFlatStep } from "@/core/semantic/flat-table";
import type { JoinStep } from "@/core/semantic/join-graph";
import type { ModelIndex } from "@/core/semantic/model-index";
import type { FieldReference, SemanticQuery } from "@/core/semantic/semantic-query";
import { listEntities, mapChildren, type QueryNode } from "@/core/semantic/traverse-query";
import { getFieldKey, toParameterName } from "./board-filters";

/** The entities by which every measure of a query can be filtered, nearest first. */
export interface QueryScope {
  /** The entities whose rows the query counts or lists. */
  grains: string[];
  /** Each counted row has at most one row in them. */
  direct: string[];
  /** A filter on them selects the counted rows that have a matching row. */
  related: string[];
}

const maxEntityCount = 50;

/** `node` and its descendants, including those in the formulas of its metrics. */
export function listNodes(index: ModelIndex, node: QueryNode): QueryNode[] {
  const metric = node.type === "metric" ? index.getMetric(node.name) : undefined;
  const children: QueryNode[] = metric && !metric.problem ? [metric.expression] : [];
  mapChildren(node, (child) => {
    children.push(child);
    return child;
  });
  return [node, ...children.flatMap((child) => listNodes(index, child))];
}

export function listQueryNodes(index: ModelIndex, { dimensions, measures, filter }: SemanticQuery): QueryNode[] {
  const roots = [...dimensions, ...measures].map(({ expression }): QueryNode => expression);
  return [...roots, ...(filter ? [filter] : [])].flatMap((root) => listNodes(index, root));
}

function listGrains(index: ModelIndex, { entity, dimensions, measures, joins }: SemanticQuery): string[] {
  const findFinest = (nodes: QueryNode[]): string | undefined =>
    index.findFinestEntity(nodes.flatMap(listEntities), joins);
  const grains =
    measures.length === 0
      ? [entity ?? findFinest(dimensions.map(({ expression }) => expression))]
      : measures
          .flatMap(({ expression }) => listNodes(index, expression))
          .flatMap((node) => (node.type === "aggregate" ? [node.entity ?? findFinest(node.args) ?? entity] : []));
  return [...new Set(grains.flatMap((grain) => grain ?? []))];
}

function collectEntities(index: ModelIndex, starts: string[], isFollowed: (step: JoinStep) => boolean): string[] {
  const names = new Set(starts);
  // A Set's iterator also visits the names that are added during the loop.
  for (const name of names) {
    for (const step of index.graph.listSteps(name)) {
      if (names.size < maxEntityCount && isFollowed(step)) names.add(step.to);
    }
  }
  return [...names];
}

export function getQueryScope(index: ModelIndex, query: SemanticQuery): QueryScope {
  const isToParent = (step: JoinStep): boolean =>
    !step.isToMany ||
    step.join.from.table === step.from ||
    isFlatStep(index, { from: step.to, to: step.from }) ||
    index.getEntity(step.to).source.type === "elements";
  const grains = listGrains(index, query);
  // Skip a parent's other child tables: a filter on refunds must not select sales through their shared region.
  const scopes = grains.map((grain) => {
    const direct = collectEntities(index, [grain], isToParent);
    const children = collectEntities(index, [grain], (step) => !isToParent(step) || isFlatStep(index, step));
    return { direct, all: collectEntities(index, [...direct, ...children], isToParent) };
  });
  const grouped = query.dimensions.flatMap(({ expression }) => listEntities(expression));
  const shared = (scopes[0]?.all ?? []).filter((name) => scopes.every(({ all }) => all.includes(name)));
  const isDirect = (name: string): boolean => scopes.every(({ direct }) => direct.includes(name));
  const related = [...new Set([...shared, ...grouped])].filter((name) => !isDirect(name));
  return { grains, direct: shared.filter(isDirect), related };
}

/** The first field of `entities` that a filter's `key` names. */
export function findFilterField(index: ModelIndex, entities: string[], key: string): FieldReference | undefined {
  for (const entity of entities) {
    const field = index
      .getEntity(entity)
      .fields.find(({ name }) => getFieldKey({ entity, name }) === key || [name, toParameterName(name)].includes(key));
    if (field) return { type: "field", entity, name: field.name };
  }
  return undefined;
}
