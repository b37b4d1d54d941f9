import { decline } from "../decline";
import { createPresenceCondition, isRows, isSameReference, type Order, type QueryRequest } from "../request";
import type { Catalog } from "../schema/catalog";
import type { QueryPlan } from "./plan-types";

/** Dates and sums of money that are stored as they were typed. */
const unsortable = /^(?:[$€£]\d|\d\d?[/.-]\w{1,3}[/.-]\d{2,4}\b|\d{1,3},\d{3}\b)/;

/** Rows "with revenue over 100 million" come highest first, so that a cut list keeps those that matter. */
function getOrderFromFilter(
  { where }: QueryPlan,
  { outputs, random }: QueryRequest,
  catalog: Catalog,
): Order | undefined {
  const tested = where.find((filter) => filter.length === 1 && catalog.isQuantity(filter[0].ref))?.[0];
  if (random || !outputs.every(isRows) || tested?.test.type !== "compare" || tested.test.comparison === "=")
    return undefined;
  return { ref: tested.ref, descending: tested.test.comparison.startsWith(">") };
}

/** Whether a request lists the values of one column, so that each appears once: "customers with orders over 500". */
function isValueList({ outputs: [ref, other], subject, order, limit }: QueryRequest, catalog: Catalog): boolean {
  if (!ref?.column || other || (order && (limit !== undefined || !isSameReference(order.ref, ref)))) return false;
  const { repeats, isTime, words, kind, distinct = 0 } = catalog.getColumn(ref);
  // In a sheet, a customer has several rows, but two rows with one value of "name" are two people.
  if (catalog.soleTable && kind === "text" && !/^((full|first|last) )?name$/.test(words)) return true;
  if (order) return false;
  const isFew = !catalog.isQuantity(ref) || (catalog.getDefaultAggregate(ref) === "avg" && distinct <= 30);
  return !subject && isFew && repeats && !isTime && (!catalog.isLabel(ref) || catalog.soleTable !== undefined);
}

export function resolveOrder(plan: QueryPlan, request: QueryRequest, catalog: Catalog): void {
  const key = plan.groupBy.find((ref) => ref.unit && (request.change || request.running)) ?? plan.groupBy[0];
  const [measure] = plan.measures;
  const isTime = key?.column !== undefined && (catalog.getColumn(key).isTime || key.binWidth !== undefined);
  const defaultOrder =
    key && measure && !plan.countsGroups ? { ref: isTime ? key : measure, descending: !isTime } : undefined;
  plan.order = request.order ?? defaultOrder ?? getOrderFromFilter(plan, request, catalog);
  const { order, limit } = request;
  plan.distinct = plan.measures.length === 0 && (request.distinct || isValueList(request, catalog) || plan.isGrainList);
  if (plan.distinct && order && limit && !plan.isGrainList) decline();
  if (order?.ref.column && !order.ref.aggregate) {
    const { name, samples, field } = catalog.getColumn(order.ref);
    if (!field?.encoding && samples.some((sample) => unsortable.test(String(sample))))
      decline("unsortable_text", { names: [name, String(samples[0])] });
  }
  if (!order || limit === undefined) return;
  // A missing value is not the lowest, nor the most common.
  const ranked = plan.measures.length > 0 ? plan.groupBy : [order.ref];
  for (const { table, column, formula, isMetric } of ranked) {
    const ref = { table, column };
    if (column && !formula && !isMetric && catalog.getColumn(ref).mayBeNull)
      plan.where.push([createPresenceCondition(ref)]);
  }
}
