import type { Expression, Output, SemanticQuery, SortKey, Stage } from "@/core/semantic/semantic-query";
import { listEntities, mapChildren, type QueryNode } from "@/core/semantic/traverse-query";
import { describeExpression } from "./describe-query";

export type OutputList = "dimensions" | "measures";

export const emptyQuery: SemanticQuery = { dimensions: [], measures: [], stages: [] };

/** The entities that a query names, its main one first. */
export function listQueryEntities({ entity, measures, dimensions, filter }: SemanticQuery): string[] {
  const listOwners = (node: Expression): string[] =>
    node.type === "aggregate" && node.entity ? [node.entity] : listEntities(node);
  const outputEntities = [...measures, ...dimensions].flatMap(({ expression }) => listOwners(expression));
  return [...new Set([...(entity ? [entity] : []), ...outputEntities, ...(filter ? listEntities(filter) : [])])];
}

/** The final sort and limit, which the builder edits, and the stages before them, which it keeps. */
export function splitStages(stages: Stage[]): {
  retainedStages: Stage[];
  sortKeys: SortKey[];
  limit?: Extract<Stage, { type: "limit" }>;
} {
  const retainedStages = [...stages];
  const limit = retainedStages.at(-1);
  if (limit?.type === "limit") retainedStages.pop();
  const sort = retainedStages.at(-1);
  const sortKeys = sort?.type === "sort" && sort.keys !== "random" ? sort.keys : [];
  if (sortKeys.length > 0) retainedStages.pop();
  return { retainedStages, sortKeys, limit: limit?.type === "limit" ? limit : undefined };
}

export function updateStages(query: SemanticQuery, changes: Partial<ReturnType<typeof splitStages>>): SemanticQuery {
  const { retainedStages, sortKeys, limit } = { ...splitStages(query.stages), ...changes };
  const sort: Stage[] = sortKeys.length > 0 ? [{ type: "sort", keys: sortKeys }] : [];
  return { ...query, stages: [...retainedStages, ...sort, ...(limit ? [limit] : [])] };
}

/** The names of the columns that exist after `stages`. */
export function listColumnNames(query: SemanticQuery, stages = query.stages): string[] {
  const listOutputNames = ({ dimensions, measures }: Pick<SemanticQuery, OutputList>): string[] =>
    [...dimensions, ...measures].map(({ name }) => name);
  const aggregateIndex = stages.findLastIndex(({ type }) => type === "aggregate");
  const aggregate = stages[aggregateIndex];
  const addedNames = stages.slice(aggregateIndex + 1).flatMap((stage) => ("name" in stage ? [stage.name] : []));
  return [...listOutputNames(aggregate?.type === "aggregate" ? aggregate : query), ...addedNames];
}

/** Rebuilds a stage with `transform` applied to each column name that it reads. */
function mapReferences(stage: Stage, transform: (name: string) => string): Stage {
  const mapNode = <Node extends QueryNode>(node: Node): Node =>
    node.type === "output" ? { ...node, name: transform(node.name) } : mapChildren(node, mapNode);
  const mapKeys = (keys: SortKey[]): SortKey[] => keys.map((key) => ({ ...key, name: transform(key.name) }));
  const mapOutputs = (outputs: Output[]): Output[] =>
    outputs.map((output) => ({ ...output, expression: mapNode(output.expression) }));
  return {
    ...stage,
    ...("predicate" in stage && { predicate: mapNode(stage.predicate) }),
    ...("expression" in stage && { expression: mapNode(stage.expression) }),
    ...("partitionBy" in stage && { partitionBy: stage.partitionBy.map(transform) }),
    ...("orderBy" in stage && { orderBy: mapKeys(stage.orderBy) }),
    ...("keys" in stage && stage.keys !== "random" && { keys: mapKeys(stage.keys) }),
    ...("measure" in stage && { measure: transform(stage.measure) }),
    ...("time" in stage && { time: transform(stage.time) }),
    ...("measures" in stage && { dimensions: mapOutputs(stage.dimensions), measures: mapOutputs(stage.measures) }),
  } as Stage;
}

/** Drops the sort keys and stages that read a column that no longer exists. */
export function pruneStages(query: SemanticQuery): SemanticQuery {
  const stages: Stage[] = [];
  for (const stage of query.stages) {
    const names = listColumnNames(query, stages);
    const keys =
      stage.type === "sort" && stage.keys !== "random"
        ? stage.keys.filter(({ name }) => names.includes(name))
        : undefined;
    const candidate: Stage = keys ? { type: "sort", keys } : stage;
    let isValid = keys?.length !== 0;
    mapReferences(candidate, (name) => {
      isValid &&= names.includes(name);
      return name;
    });
    if (isValid) stages.push(candidate);
  }
  return { ...query, stages };
}

/** Renames a column in `stages`, and in the names of columns that were named after it. */
function renameColumn(stages: Stage[], previous: string, next: string): Stage[] {
  const renames = new Map([[previous, next]]);
  return stages.map((stage) => {
    const mapped = mapReferences(stage, (name) => renames.get(name) ?? name);
    // The outputs of an aggregate stage keep their names.
    if (mapped.type === "aggregate") renames.clear();
    if (!("name" in mapped)) return mapped;
    const name = mapped.name.replace(previous, () => next);
    renames.set(mapped.name, name);
    return { ...mapped, name };
  });
}

/** Replaces the output at `index`, or appends one if `index` is the list's length. Stages follow its new name. */
export function setOutput(
  query: SemanticQuery,
  list: OutputList,
  index: number,
  expression: Expression,
): SemanticQuery {
  const previous = query[list][index];
  const allNames = [...listColumnNames(query, []), ...listColumnNames(query)];
  const takenNames = allNames.filter((name) => name !== previous?.name).map((name) => name.toLowerCase());
  const baseName = describeExpression(expression);
  let name = baseName;
  for (let suffix = 2; takenNames.includes(name.toLowerCase()); suffix++) name = `${baseName} ${suffix}`;
  const stages = previous ? renameColumn(query.stages, previous.name, name) : query.stages;
  return { ...query, [list]: query[list].toSpliced(index, 1, { name, expression }), stages };
}

export function removeOutput(query: SemanticQuery, list: OutputList, index: number): SemanticQuery {
  return pruneStages({ ...query, [list]: query[list].toSpliced(index, 1) });
}
