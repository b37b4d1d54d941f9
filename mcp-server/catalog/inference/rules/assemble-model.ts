import type { Join } from "@/core/contract/schema";
import type { Entity, Field, Metric, SemanticModel } from "@/core/semantic/semantic-model";
import type { TableInference } from "./infer-table";
import { inferSalesMetrics, type OwnedMetric } from "./sales-metrics";

/** Combines what each table means with what the joins between them add. */
export function assembleModel(inferences: TableInference[], joins: Join[]): SemanticModel {
  const joinsByTable = Map.groupBy(joins, ({ from }) => from.table);
  const tablesByName = new Map(inferences.map((table) => [table.entity.name, table]));
  const tables = inferences.map((table) => {
    const outgoing = joinsByTable.get(table.entity.name) ?? [];
    const currencyOwner = findCurrencyOwner(table, outgoing, tablesByName);
    const withoutGrain = removeRedundantGrain(table, outgoing);
    return { ...withoutGrain, entity: applyJoins(withoutGrain.entity, outgoing, currencyOwner) };
  });
  const metrics = [
    ...inferSalesMetrics(tables, joins),
    ...tables.flatMap(({ entity, metrics }) => metrics.map((metric) => ({ ...metric, table: entity.name }))),
  ];
  return {
    entities: tables.flatMap(({ entity, derivedEntities }) => [entity, ...derivedEntities]),
    joins: [...joins, ...tables.flatMap((table) => table.joins)],
    metrics: assignUniqueNames(metrics),
  };
}

/** The table that gives the currency of a table's amounts: itself, or the sale that its rows are the lines of. */
export function findCurrencyOwner(
  table: TableInference,
  outgoing: Join[],
  tablesByName: Map<string, TableInference>,
): TableInference | undefined {
  if (table.currency) return table;
  const isOwner = (parent: TableInference | undefined): boolean =>
    parent?.currency !== undefined && (parent.sales.isSales || /account|账户/i.test(parent.entity.name));
  return outgoing.map(({ to }) => tablesByName.get(to.table)).find(isOwner);
}

/** A column that refers to another table is an identifier, and an amount has the currency of `currencyOwner`. */
function applyJoins(entity: Entity, outgoing: Join[], currencyOwner: TableInference | undefined): Entity {
  if (outgoing.length === 0) return entity;
  const joinColumns = new Set(outgoing.flatMap(({ from }) => from.columns));
  const inherited = currencyOwner?.entity.name === entity.name ? undefined : currencyOwner;
  const fields = entity.fields.map((field): Field => {
    if (field.role === "measure" && joinColumns.has(field.name))
      return { ...field, role: "identifier", additivity: undefined, unit: undefined };
    if (!inherited?.currency || field.unit?.type !== "currency" || field.unit.code) return field;
    return { ...field, unit: { ...inherited.currency.unit, entity: inherited.entity.name } };
  });
  return { ...entity, fields };
}

/** The lines of a normalized schema refer to a table of orders, which makes a second entity of orders ambiguous. */
function removeRedundantGrain(table: TableInference, outgoing: Join[]): TableInference {
  const { entity, derivedEntities, joins, metrics } = table;
  const grouped = derivedEntities.find(({ source }) => source.type === "grouped");
  if (!grouped || !outgoing.some(({ from }) => from.columns.includes(grouped.key[0] as string))) return table;
  if (entity.fields.some(({ grainEntity }) => grainEntity)) return table;
  return {
    ...table,
    entity: { ...entity, label: undefined, synonyms: undefined },
    derivedEntities: derivedEntities.filter((derived) => derived !== grouped),
    joins: joins.filter(({ to }) => to.table !== grouped.name),
    metrics: metrics.filter(({ expression }) => !JSON.stringify(expression).includes(JSON.stringify(grouped.name))),
  };
}

/** Where several tables have a metric of one name, each is prefixed with its table, so that none is chosen silently. */
function assignUniqueNames(metrics: OwnedMetric[]): Metric[] {
  return [...Map.groupBy(metrics, ({ name }) => name).values()].flatMap((namesakes) => {
    const byTable = Map.groupBy(namesakes, ({ table }) => table);
    return [...byTable.values()].map(([first]) => {
      const { table, ...metric } = first as OwnedMetric;
      return byTable.size === 1
        ? metric
        : { ...metric, name: `${table} ${metric.name}`, synonyms: [metric.name, ...(metric.synonyms ?? [])] };
    });
  });
}
