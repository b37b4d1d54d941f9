import { decline } from "../decline";
import { isBucketed, isRows, isSameColumn, listNamedTables, type Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import { applyDefaultAggregate, defaultLimit } from "./defaults";
import type { RequestDraft } from "./draft";

/** What "top customers" ranks by: the amount of their transactions or, for a category in a sheet with none, its count. */
function findImpliedRanking({ outputs, mentions }: RequestDraft, catalog: Catalog): Reference {
  const [ref = decline()] = outputs;
  const amount = catalog.findMainMeasure(ref.table);
  const isCategory = ref.column !== undefined && (isBucketed(ref) || catalog.getColumn(ref).repeats);
  if (amount && (isCategory || amount.table !== ref.table)) return { ...amount, aggregate: "sum" };
  const isCounted =
    isCategory &&
    catalog.soleTable &&
    (mentions.length > 0 || /reason|cause|issue|diagnos|type|categor/.test(catalog.getColumn(ref).words));
  return amount ?? (isCounted ? catalog.getRowCount(ref.table) : decline("missing_ranking", { ref }));
}

export function resolveOrder(draft: RequestDraft, catalog: Catalog): void {
  const { top, sort, peak, outputs } = draft;
  if (!draft.order && (sort || top?.descending !== undefined)) {
    const measures = outputs.filter((ref) => ref.aggregate || (top && catalog.isQuantity(ref)));
    const [ref, second] =
      measures.length > 0 || top
        ? measures
        : outputs.filter((ref, index) => index === 0 || !ref.column || !catalog.getColumn(ref).isKey);
    const isUndirected = !top && measures.length > 0 && !sort?.counts && sort?.descending === undefined;
    if (second || (!ref && !top) || (isUndirected && !catalog.soleTable)) decline();
    draft.order = { ref: ref ?? findImpliedRanking(draft, catalog), descending: isUndirected };
    draft.isDirectionImplied = true;
  }
  const { order } = draft;
  const isSingle = draft.plural === false || (draft.partition !== undefined && !draft.plural);
  if (top || peak) draft.limit = top?.limit ?? (peak === "several" || (top && !isSingle) ? defaultLimit : 1);
  else if (draft.random) draft.limit ??= draft.plural ? defaultLimit : 1;
  if (top?.offset) {
    if (!order || draft.partition || draft.share || draft.change || draft.running) decline("unsupported_analysis");
    order.offset = top.offset;
  }
  if (!order) return;
  const { rankingCondition } = order.ref;
  if (
    rankingCondition &&
    draft.limit &&
    !draft.filters.flat().some(({ ref }) => isSameColumn(ref, rankingCondition.ref))
  )
    draft.filters.push([rankingCondition]);
  if (draft.random || (sort && peak && !top)) decline();
  const explicit = sort?.descending ?? top?.descending;
  // A total that is "sorted by" is expected highest first.
  const isTotal = order.ref.isMetric === true || (catalog.soleTable !== undefined && order.ref.aggregate !== undefined);
  if (draft.isDirectionImplied) order.descending = explicit ?? (order.descending || isTotal);
  else if (sort?.descending !== undefined && sort.descending !== order.descending) decline();
}

/** A region has no single sales figure, nor a customer one amount: their rows are aggregated first. */
export function resolveSums(draft: RequestDraft, catalog: Catalog): void {
  const { outputs, order, filters, peak } = draft;
  // In "which floor has the highest sales", the number is a category.
  const isCategory = (ref: Reference): boolean =>
    !catalog.isQuantity(ref) ||
    (catalog.soleTable !== undefined &&
      peak !== undefined &&
      !draft.subject &&
      outputs.length === 1 &&
      ref === outputs[0] &&
      !isSameColumn(ref, order?.ref ?? ref) &&
      catalog.getColumn(ref).kind === "integer" &&
      catalog.getColumn(ref).repeats);
  const hasManyRows = (ref: Reference, table: string): boolean =>
    ref.table === table
      ? ref.column !== undefined &&
        (isBucketed(ref) || catalog.getColumn(ref).repeats) &&
        isCategory(ref) &&
        !(ref.unit === "day" && !catalog.getColumn(ref).repeats)
      : !catalog.listParents(ref.table).has(table);
  const isNamed = ({ table }: Reference): boolean => listNamedTables(draft).includes(table);
  const isOfManyRows = (measure: Reference, owners: Reference[]): boolean =>
    !measure.aggregate &&
    catalog.isQuantity(measure) &&
    (!isNamed(measure) || (catalog.soleTable !== undefined && owners.length > 0)) &&
    owners.every((owner) => hasManyRows(owner, measure.table));
  const owners = outputs.filter(isCategory);

  if (
    order &&
    (peak || draft.keys.length > 0 || draft.top) &&
    (owners.length > 0 || draft.groups.length > 0) &&
    isOfManyRows(order.ref, owners)
  ) {
    const isAggregated =
      !peak ||
      catalog.getDefaultAggregate(order.ref) !== "avg" ||
      owners.some(isBucketed) ||
      /popularity|nps|csat|satisfaction|rating|vote/.test(catalog.getColumn(order.ref).words);
    if (isAggregated) {
      order.ref = applyDefaultAggregate(order.ref, catalog);
      draft.outputs = outputs.map((ref) =>
        !owners.includes(ref) && isOfManyRows(ref, owners) ? applyDefaultAggregate(ref, catalog) : ref,
      );
    } else if (
      (draft.subject && !catalog.soleTable) ||
      (catalog.soleTable && !order.ref.guessed && (catalog.soleTable.label.length === 0 || !draft.subject))
    )
      decline("average_or_single", { ref: order.ref });
  }
  for (const condition of filters.flat()) {
    const { ref, test } = condition;
    // "How many customers spent over 50" tests each one's total, and "have an invoice total over 50" each invoice.
    const testsTotal = outputs.length === 1 && (catalog.soleTable || ref.isMetric || draft.hasAmountVerb);
    if (
      !catalog.isMoney(ref) ||
      owners.length !== outputs.length ||
      !isOfManyRows(ref, outputs) ||
      (!testsTotal && outputs.some(({ aggregate }) => aggregate))
    )
      continue;
    if (outputs.some((output) => output.column && catalog.getColumn(output).grain && output.aggregate) && !ref.isMetric)
      continue;
    if (test.type === "against") decline();
    if (test.type === "compare" || test.type === "between") condition.ref = applyDefaultAggregate(ref, catalog);
  }
  // "Revenue and units sold last month".
  const scope = filters.flat().flatMap(({ ref, documentKey }) => (documentKey ? [] : ref));
  const isTotal = (ref: Reference): boolean => {
    if (!catalog.isQuantity(ref) || !/^(sum|closing)$/.test(catalog.getDefaultAggregate(ref))) return false;
    const isEventAmount =
      ref.isMetric || (catalog.soleTable !== undefined && !draft.plural && catalog.soleTable.label.length === 0);
    const isWide = scope.every(
      (tested) =>
        tested.column !== undefined &&
        (catalog.getColumn(tested).isTime || tested.isPerLine || hasManyRows(tested, ref.table)),
    );
    return (
      Boolean(ref.aggregate) ||
      (isWide &&
        (isEventAmount ||
          ((!isNamed(ref) || (catalog.soleTable !== undefined && !draft.plural)) && scope.length > 0))) ||
      Boolean(ref.isMetric) ||
      catalog.getDefaultAggregate(ref) === "closing"
    );
  };
  // "Revenue by product, sorted by revenue" sorts by the same total.
  if (order && !order.ref.aggregate)
    order.ref = outputs.find((ref) => ref.aggregate && isSameColumn(ref, order.ref)) ?? order.ref;
  if (order || draft.limit || draft.distinct || draft.chart === "scatter") return;
  if (outputs.every((ref) => ref.aggregate || isTotal(ref)))
    draft.outputs = outputs.map((ref) => applyDefaultAggregate(ref, catalog));
  const [rows, other] = outputs;
  // "How long does it take to close a ticket" asks for the average.
  if (
    rows?.formula?.operator === "days" &&
    !rows.aggregate &&
    !other &&
    draft.subject &&
    !draft.plural &&
    filters.length === 0
  )
    Object.assign(draft, { outputs: [applyDefaultAggregate(rows, catalog)], subject: undefined });
  // "Sales last month", in a table of sales.
  if (
    rows &&
    !other &&
    isRows(rows) &&
    !rows.isRowNoun &&
    !draft.everything &&
    /\b(sales|revenue)$/.test(catalog.getTable(rows.table).words) &&
    filters.some(([{ test }]) => test.type === "period")
  )
    Object.assign(draft, { outputs: [applyDefaultAggregate(rows, catalog)], subject: undefined });
}
