import { decline } from "../decline";
import {
  deduplicateReferences,
  isRows,
  isSameColumn,
  isSameReference,
  listReferences,
  type QueryRequest,
  type Reference,
} from "../request";
import type { Catalog } from "../schema/catalog";
import { applyAggregate } from "./create-measure";
import { applyDefaultAggregate, defaultLimit } from "./defaults";
import { type RequestDraft, toRequest } from "./draft";
import { inheritPeriod } from "./periods";
import { resolveTimeSeries } from "./resolve-analysis";
import { inheritDocumentKey, resolveUnitValues } from "./resolve-line-items";

function isMeasure(ref: Reference, catalog: Catalog): boolean {
  return ref.aggregate !== undefined || catalog.isQuantity(ref);
}

/** A fragment such as "only 1995", "top 10 instead" or "what about profit" does not stand alone. */
export function isFollowUp(fragment: RequestDraft, previous: QueryRequest, catalog: Catalog): boolean {
  const { outputs, subject, amends, who, filters } = fragment;
  const namesRow = filters.some(
    ([{ ref }]) => ref.column && catalog.isLabel(ref) && ref.table === previous.order?.ref.table,
  );
  if (outputs.length === 0) {
    const isWhole =
      (fragment.share && filters.length > 0) ||
      filters.some(([{ ref }]) => ref.aggregate && fragment.groups.length > 0);
    return !who && (amends === true || (!namesRow && !isWhole && subject === undefined));
  }
  const previousRefs = listReferences(previous);
  const isSameRows = outputs.every((ref) => isRows(ref) && previousRefs.some(({ table }) => table === ref.table));
  const isOtherMeasure = outputs.every((ref) => isMeasure(ref, catalog)) && previousRefs.some((ref) => ref.aggregate);
  return amends === true && ((isSameRows && filters.length > 0) || isOtherMeasure);
}

/** After "average price by region", "what about cost" is an average too, and "median instead" is of the price. */
function listAmendedMeasures(
  previous: QueryRequest,
  { outputs, amendedAggregate }: RequestDraft,
  catalog: Catalog,
): Reference[] {
  const [last, other] = deduplicateReferences(
    [...previous.outputs, previous.order?.ref ?? []].flat().filter((ref) => ref.aggregate),
  );
  if (amendedAggregate) {
    if (!last || other || last.aggregate === "count" || previous.rollup || last.totalPer) decline();
    return [applyAggregate(last, amendedAggregate, catalog).ref];
  }
  return outputs
    .filter((ref) => isMeasure(ref, catalog))
    .map((ref) => {
      if (!last?.aggregate || ref.aggregate || !/^(avg|median|percentile|min|max|stddev)$/.test(last.aggregate))
        return applyDefaultAggregate(ref, catalog);
      // A price is averaged even if the question does not say so, and revenue is not.
      const isImplied = last.aggregate === catalog.getDefaultAggregate(last) && (ref.isMetric || catalog.isMoney(ref));
      return isImplied
        ? applyDefaultAggregate(ref, catalog)
        : { ...ref, aggregate: last.aggregate, parameter: last.parameter };
    });
}

/** "How many of those are laptops" is a whole question about the rows that `previous` selected. */
export function restrictToPrevious(draft: RequestDraft, previous: QueryRequest | undefined): RequestDraft {
  if (!previous) decline("no_previous_answer");
  const { filters, limit, share, change, firstEvent, about, mentions, had, via, traded } = previous;
  // Filters alone cannot select a top N, the groups that pass a test, or the matches of a search.
  if (limit || share || change?.periods || firstEvent || about || filters.flat().some(({ ref }) => ref.aggregate))
    decline("unsupported_analysis");
  return {
    ...draft,
    filters: [...filters, ...draft.filters],
    mentions: [...mentions, ...draft.mentions],
    had: [...had, ...draft.had],
    via: [...via, ...draft.via],
    traded: traded ?? draft.traded,
  };
}

/** `previous`, with each part that `fragment` mentions replaced. */
export function amendRequest(previous: QueryRequest, fragment: RequestDraft, catalog: Catalog): QueryRequest {
  const { top, sort, keys, peak } = fragment;
  const filters = inheritPeriod(fragment.filters, previous.filters).map((filter) =>
    inheritDocumentKey(filter, previous.filters, catalog),
  );
  if (
    fragment.common ||
    fragment.distinct ||
    fragment.everything ||
    fragment.random ||
    fragment.isNew ||
    fragment.rollupAggregate
  )
    decline();
  // "Without 1995" narrows the previous filter; "only 1995" replaces the previous year.
  const retained = previous.filters.filter(
    ([old]) => !filters.some(([{ ref, negated }]) => !negated && isSameReference(old.ref, ref)),
  );
  const hasAnalysis = fragment.share || fragment.change || fragment.running;
  const request: RequestDraft = {
    ...structuredClone(previous),
    ...(hasAnalysis && {
      share: fragment.share,
      shareFilters: undefined,
      change: fragment.change,
      running: fragment.running,
    }),
    filters: [...retained, ...filters],
    via: [...previous.via, ...fragment.via],
    chart: fragment.chart ?? previous.chart,
    about: fragment.about ?? previous.about,
    zeros: fragment.zeros ?? previous.zeros,
    keys: [],
    attachmentCost: 0,
  };
  const rankingKey = keys.find((key) => isMeasure(key, catalog));
  const groups = [...fragment.groups, ...keys.filter((key) => key !== rankingKey)];
  if (
    fragment.counts &&
    (!previous.outputs.every(isRows) ||
      previous.limit !== undefined ||
      listReferences(previous).some((ref) => ref.aggregate))
  )
    decline();
  if (groups.length > 0 || fragment.counts) regroupRequest(request, groups, fragment.addsGroups === true, catalog);
  const measures = listAmendedMeasures(previous, fragment, catalog);
  if (measures.length > 0) {
    request.outputs = [...request.outputs.filter((ref) => !ref.aggregate), ...measures];
    if (request.order?.ref.aggregate) request.order.ref = measures[0] as Reference;
  }
  if (
    request.share &&
    !request.shareFilters &&
    request.groups.length + request.outputs.filter((ref) => !ref.aggregate).length === 0
  )
    decline("ambiguous_share");
  resolveTimeSeries(request, catalog);

  const measure = [request.order?.ref, ...request.outputs].find((ref) => ref?.aggregate);
  const named = fragment.order?.ref ?? rankingKey;
  const ref =
    named && measure && catalog.isQuantity(named)
      ? applyDefaultAggregate(named, catalog)
      : (named ?? request.order?.ref ?? measure);
  if (named || sort || top?.descending !== undefined) {
    const explicit = fragment.isDirectionImplied ? undefined : fragment.order?.descending;
    const descending = explicit ?? sort?.descending ?? top?.descending ?? fragment.order?.descending ?? true;
    request.order = { ref: ref ?? decline("missing_ranking"), descending };
  }
  if (top?.offset) decline("unsupported_analysis");
  if (top || peak) request.limit = top?.limit ?? (peak ? 1 : (previous.limit ?? defaultLimit));
  const amended = resolveUnitValues(toRequest(request), catalog);
  if (JSON.stringify(amended) === JSON.stringify(previous) && filters.length === 0 && !top && !fragment.chart)
    decline();
  return amended;
}

function regroupRequest(request: RequestDraft, groups: Reference[], isAdded: boolean, catalog: Catalog): void {
  const measures = [...request.outputs, ...(request.order ? [request.order.ref] : [])].filter((ref) => ref.aggregate);
  const table = request.subject ?? request.outputs[0]?.table ?? decline();
  const plainOutputs = measures.length > 0 ? request.outputs.filter((ref) => !ref.aggregate) : [];
  if (isAdded && request.limit !== undefined && request.order) {
    // A top N that is split is the top N of each group.
    request.partition = [...(request.partition ?? []), ...groups];
    return;
  }
  // A series needs its time buckets, and a rollup the groups that it averages across.
  const needsTime = Boolean(request.change ?? request.running) && !groups.some(({ unit }) => unit);
  const retained = [...request.groups, ...plainOutputs].filter(
    (old) =>
      !groups.some((group) => isSameColumn(group, old)) &&
      (isAdded || (needsTime && old.unit) || (request.rollup && isSameReference(old, request.rollup.over))),
  );
  const outputs =
    measures.length > 0
      ? measures.slice(0, Math.max(1, request.outputs.length - plainOutputs.length))
      : [catalog.getRowCount(table)];
  const cleared = { subject: undefined, order: undefined, limit: undefined, partition: undefined, chart: undefined };
  Object.assign(request, { groups: [...retained, ...groups], outputs, ...cleared });
}
