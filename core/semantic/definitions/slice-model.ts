import { findByName } from "../../contract/similar-names";
import { findFormulaTable } from "../formula/format-formula";
import { getModelIndex } from "../model-index";
import type { Entity, Metric, SemanticModel } from "../semantic-model";
import type { Expression } from "../semantic-query";

/** The part of a model that an editor needs. Its size does not grow with the columns of unrelated tables. */
export interface ModelSlice {
  tableNames: string[];
  /** The requested entities, and then those joined to them, nearest first. */
  entities: Entity[];
  metrics: (Pick<Metric, "name"> & { table?: string })[];
}

const maxEntityCount = 25;

/** Starts from the tables of `metricNames` and from `tables`, or else from the entity with the most joins. */
export function sliceModel(model: SemanticModel, tables: string[], metricNames: string[]): ModelSlice {
  const index = getModelIndex(model);
  const validMetrics = model.metrics.filter(({ problem }) => !problem);
  // A valid metric has no cycle.
  function findTable(node: Expression): string | undefined {
    if (node.type !== "metric")
      return findFormulaTable(node) ?? ("args" in node ? node.args.map(findTable).find(Boolean) : undefined);
    const metric = findByName(validMetrics, node.name);
    return metric && findTable(metric.expression);
  }
  const requested = [...metricNames.flatMap((name) => findTable({ type: "metric", name }) ?? []), ...tables];
  const names = new Set(requested.filter((name) => index.hasEntity(name)));
  const countJoins = ({ name }: Entity): number => index.graph.listSteps(name).length;
  const storedEntities = model.entities.filter(({ source }) => source.type === "table");
  const [mostJoined] = storedEntities.toSorted((first, second) => countJoins(second) - countJoins(first));
  if (names.size === 0 && mostJoined) names.add(mostJoined.name);
  // A Set's iterator also visits the names that are added during the loop.
  for (const name of names) {
    for (const { to } of index.graph.listSteps(name)) if (names.size < maxEntityCount) names.add(to);
  }
  return {
    tableNames: model.entities.filter(({ source }) => source.type !== "elements").map(({ name }) => name),
    entities: [...names].map((name) => index.getEntity(name)),
    metrics: validMetrics.map(({ name, expression }) => ({ name, table: findTable(expression) })),
  };
}
