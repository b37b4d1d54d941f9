import type { Condition, Filter, QueryRequest, Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import { findUnitQuantity, isLineLevel, isPerUnit } from "../schema/line-items";
import { isKind, isLink, type Term } from "../terms";

function toDocumentCondition(
  condition: Condition,
  documentKey: Reference,
  isContained: boolean,
  catalog: Catalog,
): Condition {
  const { ref, test, negated } = condition;
  if (!isLineLevel(ref, documentKey, catalog)) return condition;
  const isRange = test.type === "compare" || test.type === "between";
  const isTotal = isRange && !ref.isPerLine && catalog.isQuantity(ref) && catalog.getDefaultAggregate(ref) === "sum";
  if (isTotal) return { ...condition, ref: { ...ref, aggregate: ref.aggregate ?? "sum" }, documentKey };
  const testsValue = isRange || test.type === "is" || "text" in test;
  return testsValue && (isContained || negated) ? { ...condition, documentKey } : condition;
}

/**
 * In a table of line items, the conditions after "orders" are about whole orders: "with quantity over 4" tests the sum of
 * an order's lines, and "with a lamp" selects its other lines too.
 */
export function bindDocumentConditions(terms: Term[], catalog: Catalog): void {
  let documentKey: Reference | undefined;
  let isContained = false;
  for (const [index, term] of terms.entries()) {
    if (term.kind === "link") isContained = isLink(term, "with", "verb");
    else if (term.kind === "column" || term.kind === "measure") {
      const { table, column } = term.ref;
      const isDocument = column !== undefined && catalog.getColumn(term.ref).grain && !isKind(terms[index - 1], "each");
      documentKey = isDocument ? { table, column } : undefined;
      isContained = false;
    } else if (term.kind === "filter" && documentKey && !term.isCompared) {
      const key = documentKey;
      const filter = term.filter.map((condition) => toDocumentCondition(condition, key, isContained, catalog));
      if (filter.every((condition) => condition.documentKey)) terms[index] = { ...term, filter: filter as Filter };
    } else if (!isKind(term, "and", "both", "filter")) documentKey = undefined;
  }
}

/** A follow-up's condition on a column that the previous question tested for whole orders does so too. */
export function inheritDocumentKey(filter: Filter, previousFilters: Filter[], catalog: Catalog): Filter {
  const [{ ref }] = filter;
  const documentKey = previousFilters
    .flat()
    .find((previous) => previous.ref.table === ref.table && previous.ref.column === ref.column)?.documentKey;
  return documentKey
    ? (filter.map((condition) => toDocumentCondition(condition, documentKey, true, catalog)) as Filter)
    : filter;
}

/** `ref`, with a weight that is stored per unit multiplied by the line's quantity. */
function toLineValue(ref: Reference, catalog: Catalog): Reference {
  const [operand, factor] = ref.formula?.operands ?? [];
  if (ref.formula && operand && typeof factor === "number")
    return { ...ref, formula: { ...ref.formula, operands: [toLineValue(operand, catalog), factor] } };
  const quantity = findUnitQuantity(ref, catalog);
  if (!quantity || !isPerUnit(ref, catalog)) return ref;
  const { ref: stored, words } = catalog.getColumn(ref);
  return {
    ...ref,
    column: `${words} × ${quantity.words}`,
    formula: { operator: "*", operands: [stored, quantity.ref] },
  };
}

/** Makes each sum of a weight that is stored per unit count every unit. */
export function resolveUnitValues(request: QueryRequest, catalog: Catalog): QueryRequest {
  const resolve = (ref: Reference): Reference => (ref.aggregate === "sum" ? toLineValue(ref, catalog) : ref);
  const resolveFilter = (filter: Filter): Filter =>
    filter.map((condition) => ({ ...condition, ref: resolve(condition.ref) })) as Filter;
  const { outputs, order, filters, shareFilters } = request;
  return {
    ...request,
    outputs: outputs.map(resolve),
    order: order && { ...order, ref: resolve(order.ref) },
    filters: filters.map(resolveFilter),
    shareFilters: shareFilters?.map(resolveFilter),
  };
}
