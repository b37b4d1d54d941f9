import { decline } from "../decline";
import {
  deduplicateReferences,
  isBucketed,
  isRows,
  listReferences,
  type QueryRequest,
  type Reference,
} from "../request";
import type { Catalog } from "../schema/catalog";
import { applyDefaultAggregate } from "./defaults";
import { type RequestDraft, toRequest } from "./draft";
import {
  resolveDocumentTotals,
  resolveNewRows,
  resolveRollup,
  resolveShare,
  resolveTimeSeries,
} from "./resolve-analysis";
import { resolveUnitValues } from "./resolve-line-items";
import { resolveOrder, resolveSums } from "./resolve-ranking";

/** Fills in what a question leaves implicit: the count in "movies by year", the total in "top regions by sales". */
export function completeRequest(draft: RequestDraft, catalog: Catalog): QueryRequest {
  if (draft.amends && draft.outputs.length === 0) decline("no_previous_answer");
  resolveKeys(draft, catalog);
  // "Income vs expenses by month" is not a scatter plot of one against the other.
  if (draft.chart === "scatter" && draft.groups.some(isBucketed)) draft.chart = undefined;
  // A "versus" that compares nothing would otherwise be dropped.
  if (draft.chart === "scatter" && draft.outputs.length + draft.groups.length < 2) decline();
  resolveSubject(draft, catalog);
  resolveFrequencyRanking(draft, catalog);
  resolvePartition(draft, catalog);
  resolveGroups(draft, catalog);
  resolveOrder(draft, catalog);
  resolveSums(draft, catalog);
  resolveShare(draft, catalog);
  resolveRollup(draft, catalog);
  resolveDocumentTotals(draft);
  resolveNewRows(draft, catalog);
  resolveTimeSeries(draft, catalog);
  const [outputs, groups] = [deduplicateReferences(draft.outputs), deduplicateReferences(draft.groups)];
  return resolveUnitValues({ ...toRequest(draft), outputs, groups }, catalog);
}

function resolveKeys(draft: RequestDraft, catalog: Catalog): void {
  const { keys, top, outputs } = draft;
  const hasMeasure = outputs.some((ref) => ref.aggregate);
  const onlyQuantities = outputs.length > 0 && outputs.every((ref) => catalog.isQuantity(ref));
  for (const key of keys) {
    const isMeasure = key.aggregate || (catalog.isQuantity(key) && !hasMeasure && !onlyQuantities);
    // "Top customers by orders" ranks by a count, and "top products by region" ranks within each region.
    const isCounted = key.column === undefined || catalog.getColumn(key).grain !== undefined;
    const isDate = key.column !== undefined && catalog.getColumn(key).isTime && !isBucketed(key) && !key.guessed;
    // In "the oldest claim by report date", the date is the sort key. It replaces an implied date, and nothing else.
    const isSortDate = isDate && draft.peak !== undefined && outputs.some((ref) => !ref.aggregate);
    if (isSortDate && !(draft.order?.ref.column && catalog.getColumn(draft.order.ref).isTime)) decline();
    const ranks =
      isMeasure ||
      isSortDate ||
      (top && !hasMeasure && !onlyQuantities && !draft.order && keys.length === 1 && (isCounted || isDate));
    if (!ranks) draft.groups.push(key);
    // "The cheapest products by list price" names the column that the adjective implies.
    else if (draft.order) draft.order.ref = draft.order.ref.guessed || draft.order.ref.isDefault ? key : decline();
    else
      Object.assign(draft, {
        order: { ref: isCounted ? applyDefaultAggregate(key, catalog) : key, descending: true },
        isDirectionImplied: true,
      });
  }
}

/** "Who is the oldest?" and "Show Inception" name no table, but can only be about one. */
function resolveSubject(draft: RequestDraft, catalog: Catalog): void {
  const { order, filters, groups, who, outputs } = draft;
  if (outputs.length > 0) {
    // "Who moved in last" is not answered by a date.
    if (who && outputs.every((ref) => ref.column && !ref.aggregate && catalog.getColumn(ref).isTime)) decline();
    return;
  }
  // "Duplicate rows" and "highest revenue by region" show their groups.
  if (groups.length > 0 && (order?.ref.aggregate || filters.some(([{ ref }]) => ref.aggregate))) {
    draft.outputs.push(order?.ref ?? { table: groups[0]?.table ?? "", aggregate: "count" });
    return;
  }
  const first = groups.find(isRows) ?? (order?.ref.aggregate ? undefined : order?.ref) ?? filters[0]?.[0].ref;
  const isImplied =
    draft.everything || draft.share || draft.counts || (groups.length > 0 && !draft.amends) || draft.top;
  const table = draft.subject ?? first?.table ?? (isImplied ? catalog.soleTable?.name : undefined);
  const { label } = catalog.getTable(table ?? decline());
  const namesPeople = label.length > 1 || label[0]?.words === "full name";
  if (!table || (who && !draft.subject && !namesPeople && !(label.length > 0 && (order || catalog.soleTable))))
    decline();
  // "Which languages contain 'English'?" asks for the languages.
  const [searched] = filters[0] ?? [];
  const output = !draft.subject && !order && searched && "text" in searched.test ? searched.ref : { table };
  if (isRows(output)) draft.subject = table;
  draft.outputs.push(draft.counts ? catalog.getRowCount(table) : output);
}

/** "The most common genre" counts the rows that have each. */
function resolveFrequencyRanking(draft: RequestDraft, catalog: Catalog): void {
  const key = draft.outputs.find((ref) => !ref.aggregate);
  const { common = draft.sort?.counts && !draft.outputs.some((ref) => ref.aggregate) && draft.sort } = draft;
  if (!common) return;
  if (!key || draft.order) decline();
  const measured = draft.outputs.filter((ref) => ref.aggregate).map((ref) => ref.table);
  const named = [...measured, ...draft.mentions, draft.subject];
  const children = catalog.joins.filter((join) => join.to.table === key.table).map((join) => join.from.table);
  const countsOwnRows =
    key.column !== undefined && (children.length === 0 || !(catalog.isLabel(key) || catalog.getColumn(key).primaryKey));
  const table =
    named.find((name) => name && name !== key.table) ??
    (countsOwnRows ? key.table : children.length === 1 ? children[0] : undefined);
  draft.order = { ref: catalog.getRowCount(table ?? decline(), key), descending: common.descending ?? false };
  if (draft.common) draft.peak = draft.plural && catalog.soleTable ? "several" : "one";
  if (countsOwnRows || draft.subject !== key.table) draft.subject = undefined;
}

/** In "top 3 products in each region", the groups partition the ranking. */
function resolvePartition(draft: RequestDraft, catalog: Catalog): void {
  const { groups, outputs } = draft;
  if (groups.length === 0 || !(draft.top || draft.peak)) return;
  const isGroup = (ref: Reference): boolean =>
    groups.some((group) => group.table === ref.table && group.column === ref.column);
  const ranked = outputs.filter((ref) => !ref.aggregate && !isGroup(ref));
  if (ranked.length === 0) return;
  // "Top 5 revenue by region" ranks the regions, but "top 2 amounts by city" may rank within each.
  if (ranked.every((ref) => catalog.isQuantity(ref)) && !draft.plural) return;
  Object.assign(draft, { partition: groups, groups: [], outputs: outputs.filter((ref) => !isGroup(ref)) });
}

function resolveGroups(draft: RequestDraft, catalog: Catalog): void {
  const { groups, outputs } = draft;
  const hasMeasure = outputs.some((output) => output.aggregate);
  // "The number of men and women" would leave nobody out, so it asks for each. A sum or count of some values is one figure.
  const isAdditive = outputs.every(({ aggregate = "sum" }) => aggregate === "sum" || aggregate === "count");
  for (const [{ ref, test }] of hasMeasure ? draft.filters : []) {
    if (
      test.type === "is" &&
      test.all &&
      (test.values.length === catalog.getColumn(ref).distinct || (catalog.soleTable && !isAdditive))
    )
      groups.push(ref);
  }
  const isAnalysis = draft.share || draft.change || draft.running;
  if (groups.length === 0 && !isAnalysis) return;
  const isGroup = (ref: Reference): boolean =>
    groups.some(
      (group) =>
        group.table === ref.table &&
        (group.column === ref.column || (isRows(group) && !(catalog.soleTable && catalog.isQuantity(ref)))),
    );
  const others = outputs.filter((ref) => !isGroup(ref) && !ref.aggregate);
  // In a single sheet, "customers by region" counts a column's distinct values.
  const isCountable = (ref: Reference): boolean =>
    isRows(ref) ||
    Boolean(catalog.getColumn(ref).grain) ||
    (catalog.soleTable !== undefined &&
      draft.plural === true &&
      ref === outputs[0] &&
      !catalog.getColumn(ref).isTime &&
      !hasMeasure &&
      !draft.order);
  const isAggregatable = (ref: Reference): boolean => catalog.isQuantity(ref) || isCountable(ref);
  if (listReferences(draft).some((ref) => ref.aggregate) && !draft.share) {
    // "Revenue and number of orders by region".
    if (catalog.soleTable || isAnalysis)
      draft.outputs = outputs.map((ref) =>
        others.includes(ref) && hasMeasure && isAggregatable(ref) ? applyDefaultAggregate(ref, catalog) : ref,
      );
    return;
  }
  if (draft.order?.ref.aggregate) return;
  const aggregated = isAnalysis ? others.filter(isAggregatable) : others;
  if (aggregated.length > 0 && aggregated.every(isAggregatable)) {
    const toMeasure = (ref: Reference): Reference =>
      draft.share && isRows(ref) && !/sales|revenue|expenses|spending/.test(catalog.getTable(ref.table).words)
        ? { ...ref, aggregate: "count" }
        : applyDefaultAggregate(ref, catalog);
    draft.outputs = outputs.map((ref) => (aggregated.includes(ref) ? toMeasure(ref) : ref));
    draft.subject = undefined;
    return;
  }
  if (isAnalysis) {
    const { table } = outputs[0] ?? decline();
    const amount = catalog.findMainMeasure(table);
    if (!hasMeasure)
      outputs.push(draft.share ? catalog.getRowCount(table) : { ...(amount ?? decline()), aggregate: "sum" });
    return;
  }
  // "The name of each customer" groups nothing.
  if ((others.length > 0 && !groups.every(isRows)) || groups.some(isBucketed)) decline();
  const [{ table }] = groups as [Reference];
  draft.mentions.push(...groups.map((group) => group.table), draft.subject ?? table);
  draft.subject = table;
  if (!outputs.some((ref) => ref.table === table)) outputs.unshift({ table });
  draft.groups = [];
}
