import { isAskliteError } from "../../contract/errors";
import { isSameTable } from "../flat-table";
import { formatFormula } from "../formula/format-formula";
import { parseCondition } from "../formula/parse-formula";
import { findNamed, requireEntity, requireField } from "../formula/resolve-names";
import { createQueryError } from "../model-index";
import type { Entity, Metric, SemanticModel } from "../semantic-model";
import { isDerivedField } from "../semantic-model";
import { listEntities, listFields, mapChildren, type QueryNode } from "../traverse-query";
import { applyColumnDefinition } from "./apply-column";
import { applyJoinDefinition } from "./apply-joins";
import { applyMetricDefinitions, checkQuery, type ProblemRecorder } from "./apply-metrics";
import type { Definition, DefinitionOf } from "./definition";

export interface AppliedDefinitions {
  model: SemanticModel;
  /** Why each of these definitions does not apply. The others apply regardless. */
  problems: Map<Definition, string>;
}

/** The model with its users' overrides. Neither argument is mutated. */
export function applyDefinitions(inferred: SemanticModel, definitions: Definition[]): AppliedDefinitions {
  const problems = new Map<Definition, string>();
  if (definitions.length === 0) return { model: inferred, problems };
  const recordProblem: ProblemRecorder<Definition> = (definition, action) => {
    try {
      action();
    } catch (error) {
      if (!isAskliteError(error)) throw error;
      problems.set(definition, [error.message, error.hint].filter(Boolean).join(" "));
    }
    return problems.get(definition);
  };
  const listOfType = <Type extends Definition["type"]>(type: Type): DefinitionOf<Type>[] =>
    definitions.filter((definition): definition is DefinitionOf<Type> => definition.type === type);

  let model = inferred;
  function applyEach<Item extends Definition>(
    items: Item[],
    apply: (model: SemanticModel, item: Item) => SemanticModel,
  ): void {
    for (const item of items) {
      recordProblem(item, () => {
        model = apply(model, item);
      });
    }
  }
  applyEach(listOfType("rejection"), rejectEntity);
  applyEach(listOfType("column"), applyColumn);
  applyEach(listOfType("join"), applyJoin);
  applyEach(listOfType("filter"), applyFilter);
  for (const filter of listOfType("filter")) model = problems.has(filter) ? warnOfBrokenFilter(model, filter) : model;
  model = applyMetricDefinitions(model, listOfType("metric"), recordProblem);
  model = removeDanglingMetrics(model, listOfType("metric"));
  applyEach(listOfType("synonym"), applySynonym);
  return { model, problems };
}

function replaceItem<Item>(items: Item[], previous: Item, next: Item): Item[] {
  return items.map((item) => (item === previous ? next : item));
}

function updateEntity(model: SemanticModel, entity: Entity, changes: Partial<Entity>): SemanticModel {
  return { ...model, entities: replaceItem(model.entities, entity, { ...entity, ...changes }) };
}

/** A grain's columns go back to its table. An entity that is no longer inferred needs no rejection. */
function rejectEntity(model: SemanticModel, { table }: DefinitionOf<"rejection">): SemanticModel {
  const rejected = findNamed(model.entities, table);
  if (!rejected) return model;
  if (rejected.source.type === "table") throw createQueryError(`${rejected.name} is a stored table, not an inference.`);
  const owner = model.entities.find((entity) => entity.source.type === "table" && isSameTable(entity, rejected));
  const moveToOwner = (node: QueryNode): QueryNode => {
    const mapped = mapChildren(node, moveToOwner);
    return owner && "entity" in mapped && mapped.entity === rejected.name ? { ...mapped, entity: owner.name } : mapped;
  };
  const entities = model.entities.flatMap((entity) => {
    if (entity !== owner) return entity === rejected ? [] : [entity];
    const fields = entity.fields.map((field) =>
      field.grainEntity === rejected.name ? { ...field, grainEntity: undefined } : field,
    );
    return [{ ...entity, fields }];
  });
  const metrics = model.metrics
    .map((metric) => ({ ...metric, expression: moveToOwner(metric.expression) as Metric["expression"] }))
    .filter(({ expression }) => !listEntities(expression).includes(rejected.name));
  const joins = model.joins.filter(({ from, to }) => from.table !== rejected.name && to.table !== rejected.name);
  return { ...model, entities, joins, metrics };
}

/** Also applies to the column's copy in a coarser grain, and drops the inferences that relied on its previous type. */
function applyColumn(model: SemanticModel, definition: DefinitionOf<"column">): SemanticModel {
  const entity = requireEntity(model, definition.table);
  const previous = requireField(entity, definition.column);
  const next = requireField(applyColumnDefinition(entity, definition), previous.name);
  const owners = model.entities.filter(
    (other) =>
      other === entity || (isSameTable(other, entity) && other.fields.some(({ name }) => name === previous.name)),
  );
  const isRetyped = next.valueType !== previous.valueType || (previous.role === "measure" && next.role !== "measure");
  const isInvalidated = (node: QueryNode): boolean =>
    isRetyped &&
    listFields(node).some((field) => field.name === previous.name && owners.some(({ name }) => name === field.entity));
  const entities = model.entities.map((other) => {
    if (!owners.includes(other)) return other;
    const { defaultFilter, ...rest } = applyColumnDefinition(other, definition);
    return defaultFilter && !isInvalidated(defaultFilter.predicate) ? { ...rest, defaultFilter } : rest;
  });
  return { ...model, entities, metrics: model.metrics.filter(({ expression }) => !isInvalidated(expression)) };
}

function applyJoin(model: SemanticModel, definition: DefinitionOf<"join">): SemanticModel {
  const tables = model.entities.map(({ name, fields }) => ({
    name,
    columns: fields.filter((field) => !isDerivedField(field)),
  }));
  return { ...model, joins: applyJoinDefinition(model.joins, tables, definition) };
}

function applyFilter(model: SemanticModel, { table, formula }: DefinitionOf<"filter">): SemanticModel {
  const entity = requireEntity(model, table);
  const { name } = entity;
  let defaultFilter: Entity["defaultFilter"];
  if (formula !== null) {
    const predicate = parseCondition(formula, model, { table: name, isStrict: true });
    const other = listEntities(predicate).find((owner) => owner !== name);
    if (other) throw createQueryError(`A default filter of ${name} cannot use a column of ${other}.`);
    checkQuery(model, {
      measures: [{ name: "value", expression: { type: "aggregate", name: "count", args: [], entity: name } }],
      filter: predicate,
    });
    const message = `Only rows of ${name} where ${formatFormula(predicate, name)} are included.`;
    defaultFilter = { predicate, assumption: { message, isWarning: true } };
  }
  // A filter on other columns says nothing about which statuses count.
  const keepsAmountFilter =
    defaultFilter &&
    listFields(defaultFilter.predicate).every((field) => field.name !== entity.amountFilter?.statusField);
  return updateEntity(model, entity, {
    defaultFilter,
    amountFilter: keepsAmountFilter ? entity.amountFilter : undefined,
  });
}

/** The rows that a broken filter excluded are now included, so each answer on its table must say so. */
function warnOfBrokenFilter(model: SemanticModel, { table, formula }: DefinitionOf<"filter">): SemanticModel {
  const entity = findNamed(model.entities, table);
  if (!entity) return model;
  const warning = `The default filter of ${entity.name} (${formula}) no longer compiles, so it was not applied.`;
  const message = [entity.assumption?.message, warning].filter(Boolean).join(" ");
  return updateEntity(model, entity, { assumption: { message, isWarning: true } });
}

/** Removes each inferred metric that is built on a metric that was removed. */
function removeDanglingMetrics(model: SemanticModel, definitions: DefinitionOf<"metric">[]): SemanticModel {
  const names = new Set(model.metrics.map(({ name }) => name.toLowerCase()));
  const isDangling = (node: QueryNode): boolean =>
    node.type === "metric" ? !names.has(node.name.toLowerCase()) : "args" in node && node.args.some(isDangling);
  const metrics = model.metrics.filter(
    ({ name, expression }) => !isDangling(expression) || findNamed(definitions, name),
  );
  return metrics.length === model.metrics.length ? model : removeDanglingMetrics({ ...model, metrics }, definitions);
}

function applySynonym(model: SemanticModel, definition: DefinitionOf<"synonym">): SemanticModel {
  const { name, table, column, value } = definition;
  const addSynonym = <Item extends { synonyms?: string[] }>(item: Item): Item => ({
    ...item,
    synonyms: [...(item.synonyms ?? []), name],
  });
  if (definition.metric !== undefined) {
    const metric = findNamed(model.metrics, definition.metric);
    if (!metric) throw createQueryError(`No metric named ${definition.metric}.`);
    return { ...model, metrics: replaceItem(model.metrics, metric, addSynonym(metric)) };
  }
  if (table === undefined) throw createQueryError(`The synonym ${name} needs a table or a metric.`);
  const entity = requireEntity(model, table);
  if (column === undefined) return updateEntity(model, entity, addSynonym(entity));
  const field = requireField(entity, column);
  const next =
    value === undefined
      ? addSynonym(field)
      : { ...field, valueSynonyms: [...(field.valueSynonyms ?? []), { synonym: name, value }] };
  return updateEntity(model, entity, { fields: replaceItem(entity.fields, field, next) });
}
