import type { Expression, Predicate, SemanticQuery } from "@/core/semantic/semantic-query";
import { resolvePeriod } from "@/core/semantic/time-period";
import { listConjuncts } from "@/core/semantic/traverse-query";
import { Decline, decline } from "../decline";
import type { Condition, Filter, QueryRequest, Reference, Scalar } from "../request";
import { createEmptyRequest } from "../request";
import { Catalog, type PlannerSchema } from "../schema/catalog";

function toReference(expression: Expression, catalog: Catalog): Reference {
  if (expression.type === "field") return catalog.getColumn({ table: expression.entity, column: expression.name }).ref;
  if (expression.type === "timeBucket") return { ...toReference(expression.args[0], catalog), unit: expression.unit };
  if (expression.type === "timePart") return { ...toReference(expression.args[0], catalog), part: expression.part };
  if (expression.type === "bin") return { ...toReference(expression.args[0], catalog), binWidth: expression.width };
  if (expression.type === "metric" && !expression.filter) {
    const metric = catalog.metrics.find(({ name }) => name === expression.name) ?? decline();
    return { ...metric.ref, aggregate: metric.defaultAggregate };
  }
  if (expression.type !== "aggregate" || expression.filter || expression.args.length > 1) decline();
  const {
    name,
    args: [argument],
    entity = "",
  } = expression;
  if (!argument)
    return { table: entity, ...catalog.columns.find(({ grain }) => grain?.entity === entity)?.ref, aggregate: "count" };
  return {
    ...toReference(argument, catalog),
    aggregate: name === "countDistinct" ? "count" : name === "count" ? decline() : name,
  };
}

function toCondition(predicate: Predicate, catalog: Catalog, today: string): Condition {
  if (predicate.type === "not") {
    const condition = toCondition(predicate.operands[0], catalog, today);
    return { ...condition, negated: !condition.negated };
  }
  const ref = "args" in predicate ? toReference(predicate.args[0], catalog) : decline();
  if (predicate.type === "in" && predicate.values.includes(null)) decline();
  if (predicate.type === "in") return { ref, test: { type: "is", values: predicate.values as Scalar[] } };
  if (predicate.type === "isMissing") return { ref, test: { type: "missing" } };
  if (predicate.type === "matchText") {
    const type = ({ anywhere: "contains", start: "starts", end: "ends" } as const)[predicate.pattern.position];
    return { ref, test: { type, text: predicate.pattern.text } };
  }
  if (predicate.type === "inPeriod") {
    const { from, until } = resolvePeriod(predicate.period, today);
    const label = [from && `from ${from}`, until && `before ${until}`].filter(Boolean).join(" and ");
    return { ref, test: { type: "period", from, until, label, relative: predicate.period } };
  }
  if (predicate.type !== "compare" || predicate.operator === "<>") decline();
  const [, operand] = predicate.args;
  const value = operand.type === "literal" && typeof operand.value === "number" ? operand.value : decline();
  return { ref, test: { type: "compare", comparison: predicate.operator, value } };
}

/** The request for a query from the query builder, so that a follow-up can amend it. Undefined if it has no equivalent. */
export function toQueryRequest(query: SemanticQuery, schema: PlannerSchema, today: string): QueryRequest | undefined {
  const outputs = [...query.dimensions, ...query.measures].filter(({ hidden }) => !hidden);
  const catalog = Catalog.of(schema, [], JSON.stringify(outputs));
  try {
    const refs = outputs.map(({ expression }) => toReference(expression, catalog));
    const isSummary = query.measures.length > 0;
    const request: QueryRequest = {
      ...createEmptyRequest(),
      outputs: refs.filter((ref) => !isSummary || ref.aggregate),
      groups: refs.filter((ref) => isSummary && !ref.aggregate),
      filters: listConjuncts(query.filter).map(
        (each) =>
          (each.type === "or" ? each.operands : [each]).map((operand) =>
            toCondition(operand, catalog, today),
          ) as Filter,
      ),
      distinct: query.distinct,
    };
    for (const stage of query.stages) {
      const [key] = stage.type === "sort" && stage.keys !== "random" ? stage.keys : [];
      const ref = refs[outputs.findIndex(({ name }) => name === key?.name)];
      if (stage.type === "limit" && !stage.offset) request.limit = stage.count;
      else request.order = { ref: ref ?? decline(), descending: key?.descending ?? false };
    }
    return request;
  } catch (error) {
    if (error instanceof Decline) return undefined;
    throw error;
  }
}
