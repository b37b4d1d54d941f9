import { type Filter, isSameColumn, listReferences, type QueryRequest, type Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import { isLineLevel } from "../schema/line-items";
import type { RelatedTest } from "./plan-types";
import { splitConjunction } from "./split-conjunction";

/** The column of the line items that identifies the orders whose value `request` measures. */
function findValuedDocument(request: QueryRequest, catalog: Catalog): Reference | undefined {
  const amount = listReferences(request)
    .flatMap((ref) => [ref, ...(ref.formula?.operands.slice(0, 1) ?? [])] as Reference[])
    .find(({ totalPer }) => totalPer);
  if (!amount?.totalPer || amount.totalPer.column) return amount?.totalPer;
  const { table } = amount.totalPer;
  const join = catalog.listJoins(table).find(({ from, to }) => from.table === amount.table && to.table === table);
  return join?.from.columns.length === 1 ? { table: amount.table, column: join.from.columns[0] } : undefined;
}

/** Whether `ref` can differ between an order's lines, which are in the orders' own table or in a table that refers to it. */
function variesWithin(ref: Reference, documentKey: Reference, catalog: Catalog): boolean {
  const documentTable = catalog.getColumn(documentKey).join?.to.table;
  if (!documentTable || catalog.getColumn(documentKey).grain) return isLineLevel(ref, documentKey, catalog);
  return catalog.listParents(documentKey.table).difference(catalog.listParents(documentTable)).has(ref.table);
}

/**
 * Separates the filters of `request` that select whole orders by their line items. Each becomes a test of the lines that
 * share the order's key, so that the order's other lines still count.
 */
export function extractDocumentTests(request: QueryRequest, catalog: Catalog): [QueryRequest, RelatedTest[]] {
  const valuedKey = findValuedDocument(request, catalog);
  // A value for each category is of that category's lines.
  const impliedKey =
    valuedKey && !request.groups.some((ref) => !isSameColumn(ref, valuedKey) && variesWithin(ref, valuedKey, catalog))
      ? valuedKey
      : undefined;
  const getDocumentKey = (filter: Filter): Reference | undefined => {
    const [{ documentKey }] = filter;
    const isImplied = impliedKey && filter.every(({ ref }) => !ref.aggregate && variesWithin(ref, impliedKey, catalog));
    return documentKey ?? (isImplied ? impliedKey : undefined);
  };
  const tests: RelatedTest[] = [];
  const filters = request.filters.filter((filter) => {
    const sharedValue = getDocumentKey(filter);
    if (!sharedValue) return true;
    const isListed = request.outputs.some((ref) => !ref.aggregate && isSameColumn(ref, sharedValue));
    // A list of orders is grouped by their key, and shows the total that it tests.
    if (isListed && filter.every(({ ref }) => ref.aggregate)) return true;
    for (const part of splitConjunction(filter)) addTest(tests, part, sharedValue);
    return false;
  });
  return [{ ...request, filters }, tests];
}

/** Conditions on different columns are about one line. A total, an absence or a second value has a test of its own. */
function addTest(tests: RelatedTest[], filter: Filter, sharedValue: Reference): void {
  const [condition, other] = filter;
  const negated = condition.negated === true && !condition.ref.aggregate && !other;
  const isCompatible = ([{ ref, test }]: Filter): boolean =>
    Boolean(ref.aggregate) === Boolean(condition.ref.aggregate) &&
    !(test.type === "is" && isSameColumn(ref, condition.ref));
  const open = negated ? undefined : tests.find((test) => !test.negated && test.where.every(isCompatible));
  if (open) open.where.push(filter);
  else
    tests.push({
      steps: [],
      sharedValue,
      selectsDocuments: true,
      negated,
      where: [negated ? [{ ...condition, negated: false }] : filter],
    });
}
