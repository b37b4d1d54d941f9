import type { StructuredQuery } from "@/core/contract/structured-query";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import type { Catalog } from "../../catalog/catalog";
import { compileSemanticQuery, loadSemanticModel } from "../../catalog/semantic/source-model";
import type { CallContext } from "../../services";
import { AggregateOutputs, findTimeField } from "./aggregate-outputs";
import { getUtcCalendar, toSemanticQuery } from "./aggregate-statement";
import type { FieldScope } from "./scope";

/** The source's model, with the query's inferences verified. Undefined for a query with no named metric or time bucket. */
export async function loadModelForAggregate(
  { retrieval_params }: StructuredQuery,
  scope: FieldScope,
  catalog: Catalog,
  context: CallContext,
): Promise<SemanticModel | undefined> {
  const { group_by = [], metrics = [], filter_conditions = [] } = retrieval_params;
  if (group_by.every((group) => typeof group === "string") && metrics.every(({ metric }) => metric === undefined))
    return undefined;
  const { model } = await loadSemanticModel(context.services, catalog);
  const outputs = new AggregateOutputs(retrieval_params, scope, model);
  const filteredTimes = filter_conditions.flatMap(({ field: fieldName }) => {
    const field = scope.find(fieldName);
    const name = field && findTimeField(model, field)?.name;
    return name ? { name, expression: { type: "field", entity: field.table.name, name } as const } : [];
  });
  const dimensions = [...outputs.groups.filter(({ column }) => !column), ...filteredTimes];
  const measures = outputs.metrics.filter(({ expression }) => expression.type === "metric");
  // Compiling the inferred parts verifies them, which may correct the model.
  await compileSemanticQuery(context, catalog, toSemanticQuery(scope, dimensions, measures), getUtcCalendar());
  return (await loadSemanticModel(context.services, catalog)).model;
}
