import type { Join } from "@/core/contract/schema";
import type { Entity, Field, Metric, SemanticModel } from "@/core/semantic/semantic-model";
import { listEntities } from "@/core/semantic/traverse-query";
import { qualifyTable } from "../../connectors/federation/member-tables";
import type { TableInference } from "../inference/rules/infer-table";
import { inferSalesMetrics } from "../inference/rules/sales-metrics";
import { qualifyJoin } from "./combine-profiles";

export interface MemberModel {
  id: string;
  /** With the member's own definitions applied. */
  model: SemanticModel;
  inferences: TableInference[];
}

/** A copy of a part of a model, with its references to entities qualified and those to metrics renamed. */
function qualifyReferences<Part>(memberId: string, part: Part, renameMetric = (name: string): string => name): Part {
  return JSON.parse(JSON.stringify(part), (key, value) => {
    if (typeof value === "string" && (key === "entity" || key === "grainEntity"))
      return qualifyTable(memberId, value).name;
    return value?.type === "metric" ? { ...value, name: renameMetric(value.name) } : value;
  });
}

/** A SQLite column that mixes numbers and text holds only text in DuckDB. */
function convertField(field: Field): Field {
  const { encoding } = field;
  if (encoding?.type === "number") return { ...field, encoding: { ...encoding, ignoresText: undefined } };
  if (encoding?.type !== "boolean") return field;
  const { trueValues, falseValues } = encoding;
  if (![...trueValues, ...falseValues].some((value) => typeof value === "string")) return field;
  const toText = (values: typeof trueValues): typeof trueValues => values.map((value) => value?.toString() ?? null);
  return { ...field, encoding: { ...encoding, trueValues: toText(trueValues), falseValues: toText(falseValues) } };
}

function qualifyEntity(memberId: string, entity: Entity, referencingColumns: Set<string>): Entity {
  const { name } = qualifyTable(memberId, entity.name);
  const qualified = qualifyReferences(memberId, entity);
  let { source } = qualified;
  if (source.type !== "elements") {
    const tableName = [source.table.schema ?? [], source.table.name].flat().join(".");
    source = { ...source, table: qualifyTable(memberId, tableName).id };
  }
  const fields = qualified.fields.map(convertField).map((field): Field => {
    const isReference = field.role === "measure" && referencingColumns.has(JSON.stringify([name, field.name]));
    return isReference ? { ...field, role: "identifier", additivity: undefined, unit: undefined } : field;
  });
  return { ...qualified, name, source, fields };
}

/** The model of a federation. `joins` are the joins of its catalog, of which those between members are added. */
export function combineModels(members: MemberModel[], joins: Join[]): SemanticModel {
  const owners = new Map(
    members.flatMap(({ id, model }) => model.entities.map(({ name }) => [qualifyTable(id, name).name, id])),
  );
  const crossJoins = joins.filter(({ from, to }) => owners.get(from.table) !== owners.get(to.table));
  const referencingColumns = new Set(
    crossJoins.flatMap(({ from }) => from.columns.map((column) => JSON.stringify([from.table, column]))),
  );
  const namesakes = Map.groupBy(
    members.flatMap(({ model }) => model.metrics),
    ({ name }) => name.toLowerCase(),
  );
  // As between tables, a name that several members have is prefixed, so that none is chosen silently.
  const metrics = members.flatMap(({ id, model }) => {
    const rename = (name: string): string => (namesakes.get(name.toLowerCase())?.[1] ? `${id} ${name}` : name);
    return model.metrics.map((metric): Metric => {
      const name = rename(metric.name);
      const synonyms = name === metric.name ? metric.synonyms : [metric.name, ...(metric.synonyms ?? [])];
      return { ...qualifyReferences(id, metric, rename), name, synonyms };
    });
  });

  const tables = members.flatMap(({ id, inferences }) =>
    inferences.map((table) => ({ ...table, entity: qualifyEntity(id, table.entity, referencingColumns) })),
  );
  const isCrossMember = ({ expression }: Metric): boolean =>
    new Set(listEntities(expression).map((entity) => owners.get(entity))).size > 1;
  const crossMetrics = Map.groupBy(inferSalesMetrics(tables, joins).filter(isCrossMember), ({ name }) => name)
    .values()
    .flatMap(([first, second]) => {
      if (!first || second || namesakes.has(first.name.toLowerCase())) return [];
      const { table, ...metric } = first;
      return [metric];
    });
  const entitiesByName = Map.groupBy(
    members.flatMap(({ model }) => model.entities),
    ({ name }) => name.toLowerCase(),
  );
  // A sentence needs the member's id only for a table name that several members have.
  const getLabel = ({ name, label, source }: Entity): string | undefined =>
    label ?? (source.type === "table" && !entitiesByName.get(name.toLowerCase())?.[1] ? name : undefined);
  return {
    entities: members.flatMap(({ id, model }) =>
      model.entities.map((entity) => ({ ...qualifyEntity(id, entity, referencingColumns), label: getLabel(entity) })),
    ),
    joins: [...members.flatMap(({ id, model }) => model.joins.map((join) => qualifyJoin(id, join))), ...crossJoins],
    metrics: [...metrics, ...crossMetrics],
  };
}
