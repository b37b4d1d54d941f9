import { AskliteError } from "../contract/errors";
import type { Join } from "../contract/schema";
import { describePath, JoinGraph, type JoinStep, type StepCost } from "./join-graph";
import type { Entity, Field, Metric, SemanticModel } from "./semantic-model";
import type { Expression, FieldReference } from "./semantic-query";
import { listAggregates, listEntities, listMetricNames } from "./traverse-query";

const indexes = new WeakMap<SemanticModel, ModelIndex>();

export function getModelIndex(model: SemanticModel): ModelIndex {
  const index = indexes.get(model) ?? new ModelIndex(model);
  indexes.set(model, index);
  return index;
}

export function createQueryError(message: string, hint?: string): AskliteError {
  return new AskliteError("invalid_request", message, hint);
}

/** Lookups in a `SemanticModel`. Each throws an `AskliteError` for a name that the model lacks. */
export class ModelIndex {
  readonly graph: JoinGraph;
  private readonly entities: Map<string, Entity>;

  constructor(readonly model: SemanticModel) {
    this.entities = new Map(model.entities.map((entity) => [entity.name, entity]));
    this.graph = new JoinGraph(model.joins, ({ table, columns }, other) => {
      const { key, uniqueKeys = [] } = this.getEntity(table);
      const isCovered = (names: string[]): boolean => names.length > 0 && names.every((name) => columns.includes(name));
      // An element belongs to one row, although the list column is no key.
      return [key, ...uniqueKeys].some(isCovered) || this.getEntity(other.table).source.type === "elements";
    });
  }

  hasEntity(name: string): boolean {
    return this.entities.has(name);
  }

  getEntity(name: string): Entity {
    const entity = this.entities.get(name);
    if (!entity) throw new AskliteError("unknown_table", `No table named ${name}.`);
    return entity;
  }

  getField({ entity, name }: Omit<FieldReference, "type">): Field {
    const field = this.getEntity(entity).fields.find((candidate) => candidate.name === name);
    if (!field) throw new AskliteError("unknown_column", `${entity} has no column named ${name}.`);
    return field;
  }

  getMetric(name: string): Metric {
    const metric = this.model.metrics.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
    if (!metric) throw createQueryError(`No metric named ${name}.`);
    return metric;
  }

  /** The stored tables that `expression` aggregates, also through its metrics. A coarser grain counts as its flat table. */
  listMeasuredTables(expression: Expression, visitedMetrics: Metric[] = []): string[] {
    const entities = listAggregates(expression).flatMap(({ entity, args }) => entity ?? args.flatMap(listEntities));
    const names = listMetricNames(expression).map((name) => name.toLowerCase());
    const metrics = this.model.metrics.filter(
      (metric) => names.includes(metric.name.toLowerCase()) && !visitedMetrics.includes(metric),
    );
    return [
      ...entities.map((name) => (this.entities.get(name)?.source.type === "grouped" && this.findOwner(name)) || name),
      ...metrics.flatMap((metric) => this.listMeasuredTables(metric.expression, [...visitedMetrics, metric])),
    ];
  }

  /** The entity of the table that stores a list or a coarser grain. Undefined for a stored table. */
  findOwner(name: string): string | undefined {
    return this.getEntity(name).source.type === "table" ? undefined : this.graph.listSteps(name)[0]?.to;
  }

  findJoinTree(root: string, targets: string[], preferredJoins: Join[] = []): JoinStep[] {
    const result = this.graph.findTree(root, targets, createStepCost(preferredJoins));
    if ("steps" in result) return result.steps;
    if (result.failure === "unreachable") throw createQueryError(`No join connects ${root} to ${result.target}.`);
    const paths = result.paths.map(describePath).join(" or through ");
    throw createQueryError(`${root} can be joined to ${result.target} through ${paths}.`, "Name the one you mean.");
  }

  /** The steps from `from` to `to`. Undefined if there is no path, or several equally good ones. */
  findPath(from: string, to: string, preferredJoins: Join[] = []): JoinStep[] | undefined {
    const result = this.graph.findTree(from, [to], createStepCost(preferredJoins));
    return "steps" in result ? result.steps : undefined;
  }

  /** The entity from which all of `entities` are reached with no join to many rows; the first, if there is none. */
  findFinestEntity(entities: string[], preferredJoins: Join[] = []): string | undefined {
    const getCost = createStepCost(preferredJoins);
    const findRoot = (isForbidden: (step: JoinStep) => boolean): string | undefined =>
      [...new Set(entities)].find((root) => {
        const result = this.graph.findTree(root, entities, (step, previous) => {
          return isForbidden(step) ? Number.POSITIVE_INFINITY : getCost(step, previous);
        });
        return "steps" in result || result.failure === "ambiguous";
      });
    // Where the referenced column is not known to be unique, the referring side is still the finer one.
    const isReversed = (step: JoinStep): boolean => step.isToMany && step.from !== step.join.from.table;
    return findRoot((step) => step.isToMany) ?? findRoot(isReversed) ?? entities[0];
  }
}

function createStepCost(preferredJoins: Join[]): StepCost {
  const toKey = ({ from, to }: Join): string => JSON.stringify([from.table, from.columns, to.table, to.columns]);
  const preferred = new Set(preferredJoins.map(toKey));
  return (step, previous) => {
    if (preferred.size > 0 && preferred.has(toKey(step.join))) return 0.1;
    // Rows that only share a parent, such as a country, are rarely the relation meant.
    const sharesParent = previous?.isFromMany && !previous.isToMany && step.isToMany;
    // Of language_id and original_language_id, the column named like its key is the default.
    const hasRoleName = step.join.from.columns[0] !== step.join.to.columns[0];
    return 1 + (step.isToMany ? 0.2 : 0) + (sharesParent ? 2.5 : 0) + (hasRoleName ? 0.05 : 0);
  };
}
