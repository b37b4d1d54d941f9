import type { StructuredQuery } from "@/core/contract/structured-query";
import type { FilterOperand } from "@/core/semantic/column-filter";
import { getPeriodBounds } from "@/core/semantic/column-time-filter";
import { lowerSemanticQuery } from "@/core/semantic/lower-query";
import type { RowRestriction, UserCalendar } from "@/core/semantic/lowering-context";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import type { FieldReference, Output, Predicate, SemanticQuery } from "@/core/semantic/semantic-query";
import { parsePeriod } from "@/core/sql/period";
import type { OrderTerm, SqlExpression } from "@/core/sql/select-query";
import { type AggregateOutput, AggregateOutputs, findTimeField } from "./aggregate-outputs";
import { buildValidatedCondition } from "./conditions";
import type { FieldScope, QueryField } from "./scope";
import { buildOrderTerms, type OutputColumn, resolveOutputColumn, type Statement } from "./statement";

/** A structured query has no time zone. */
export function getUtcCalendar(): UserCalendar {
  return { today: new Date().toISOString().slice(0, 10), timeZone: "UTC" };
}

/** Result names may differ only in letter case, so the outputs are named by position. */
export function toSemanticQuery(
  scope: FieldScope,
  groups: AggregateOutput[],
  metrics: AggregateOutput[],
): SemanticQuery {
  const toOutputs = (outputs: AggregateOutput[], prefix: string): Output[] =>
    outputs.map(({ expression }, index) => ({ name: `${prefix}_${index + 1}`, expression }));
  const joins = scope.steps.map(({ join }) => join);
  return {
    entity: scope.base.name,
    dimensions: toOutputs(groups, "group"),
    measures: toOutputs(metrics, "metric"),
    stages: [],
    joins,
  };
}

/** `inferredModel` is given for a query with a named metric or a time bucket. */
export function buildAggregateStatement(
  query: StructuredQuery,
  scope: FieldScope,
  inferredModel?: SemanticModel,
): Statement & { assumptions?: string[] } {
  const requested = new AggregateOutputs(query.retrieval_params, scope, inferredModel ?? scope.createModel());
  const { groups, metrics } = requested;
  const semanticQuery = toSemanticQuery(scope, groups, metrics);
  const restriction = createRestriction(query, scope, inferredModel);
  const lowered = lowerSemanticQuery(requested.extendModel(), semanticQuery, getUtcCalendar(), restriction);

  const sources = new Map(
    [...semanticQuery.dimensions, ...semanticQuery.measures].map(({ name }, index) => [
      name,
      [...groups, ...metrics][index],
    ]),
  );
  // Lowering adds a group for the currency, where amounts have several.
  const outputs = lowered.columns.map(({ name }, index): OutputColumn => {
    const source = sources.get(name);
    return {
      name: source?.name ?? name,
      column: source?.column,
      sql: lowered.query.select[index]?.expression as SqlExpression,
    };
  });
  const keys = outputs.slice(0, -metrics.length);
  const resolveOutput = (name: string, fieldPath: string): OutputColumn =>
    outputs.find((output) => output.name === name) ??
    resolveOutputColumn(outputs, scope.find(name)?.name ?? name, fieldPath);
  const { fields, order_by } = query.response_constraints;
  const selected =
    fields?.map((name, position) => resolveOutput(name, `response_constraints.fields[${position}]`)) ?? outputs;
  // Default to descending order, so that a truncated result keeps the largest groups.
  const order = order_by?.length
    ? buildOrderTerms(order_by, resolveOutput)
    : [{ expression: outputs[keys.length]?.sql as SqlExpression, descending: true }];
  const tieBreakers = keys.map(({ sql }): OrderTerm => ({ expression: sql, nulls: "first" }));
  return {
    query: {
      ...lowered.query,
      select: selected.map(({ sql }, index) => ({ expression: sql, alias: `result_${index + 1}` })),
      orderBy: keys.length > 0 ? [...order, ...tieBreakers] : [],
    },
    names: selected.map(({ name }) => name),
    assumptions: inferredModel && lowered.assumptions.map(({ message }) => message),
  };
}

/** The filters hold for each joined row, with SQL's treatment of NULL. */
function createRestriction(query: StructuredQuery, scope: FieldScope, inferredModel?: SemanticModel): RowRestriction {
  const filteredFields = (query.retrieval_params.filter_conditions ?? []).flatMap(
    ({ field }) => scope.find(field) ?? [],
  );
  return {
    entities: scope.tables.map(({ name }) => name),
    testedFields: filteredFields.map(({ table, column }) => ({ type: "field", entity: table.name, name: column.name })),
    buildCondition: ({ getColumn, lowerPredicate }) =>
      buildValidatedCondition(query, scope, (field) => ({
        sql: getColumn(field.table.name, field.column.name),
        compare: inferredModel && createPeriodComparer(inferredModel, field, lowerPredicate),
      })),
  };
}

/** Compares a date with a field in its inferred encoding, so that a filter and a time bucket agree. */
function createPeriodComparer(
  model: SemanticModel,
  field: QueryField,
  lowerPredicate: (predicate: Predicate) => SqlExpression,
): FilterOperand["compare"] {
  const { name, encoding } = findTimeField(model, field) ?? {};
  if (!name || encoding?.type !== "time" || encoding.formats.every((format) => /^(?:iso|native|year)$/.test(format)))
    return undefined;
  const reference: FieldReference = { type: "field", entity: field.table.name, name };
  // The end of the year 9999 has no ISO form.
  const formatTime = (time?: number): string | undefined =>
    time === undefined
      ? undefined
      : new Date(Math.min(time, Date.UTC(9999, 11, 31, 23, 59, 59))).toISOString().slice(0, 19);
  return (operator, value) => {
    const period = parsePeriod(String(value));
    if (!period) return undefined;
    const { from, until } = getPeriodBounds(operator, period);
    return lowerPredicate({
      type: "inPeriod",
      period: { type: "range", from: formatTime(from), until: formatTime(until) },
      args: [reference],
    });
  };
}
