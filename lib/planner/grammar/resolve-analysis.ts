import { Temporal } from "temporal-polyfill";
import { addUnits, type CalendarUnit, calendarUnits } from "@/core/semantic/time-period";
import type { TimeUnit } from "@/core/sql/functions";
import { decline } from "../decline";
import {
  type Condition,
  deduplicateReferences,
  type Filter,
  isRows,
  isSameColumn,
  isSameReference,
  listReferences,
  type Period,
  type Reference,
} from "../request";
import type { Catalog } from "../schema/catalog";
import { chooseTimeUnit, toTimeBucket } from "../schema/time-columns";
import type { RequestDraft } from "./draft";
import { getPeriodUnit } from "./periods";

function shiftPeriod({ from = "", until = "", relative }: Period, unit: CalendarUnit): Period {
  const shiftDay = (day: string): Temporal.PlainDate => addUnits(Temporal.PlainDate.from(day), -1, unit);
  const [start, end] = [shiftDay(from), shiftDay(until)];
  const isYear = start.dayOfYear === 1 && end.equals(start.add({ years: 1 }));
  const perYear = { month: 12, quarter: 4 }[relative?.type === "calendar" ? (relative.unit as "month") : "month"];
  const offset = relative?.type === "calendar" && (relative.unit === unit ? 1 : unit === "year" && perYear);
  return {
    from: String(start),
    until: String(end),
    label: isYear ? String(start.year) : `${start} to ${end.subtract({ days: 1 })}`,
    relative: relative?.type === "calendar" && offset ? { ...relative, offset: relative.offset - offset } : undefined,
  };
}

function isPeriodFilter([{ test }]: Filter): boolean {
  return test.type === "period";
}

function isTimeGroup(ref: Reference, catalog: Catalog): boolean {
  return ref.column !== undefined && !ref.part && !ref.aggregate && catalog.getColumn(ref).isTime;
}

/** Moves the conditions that a percentage measures from `filters` to `shareFilters`. */
export function resolveShare(draft: RequestDraft, catalog: Catalog): void {
  if (!draft.share || !draft.shareFocus) return;
  const { filters, shareFocus, groups, outputs } = draft;
  const isGrouped = groups.length > 0 || outputs.some((ref) => !ref.aggregate);
  const isInFocus = ([{ ref }]: Filter): boolean => {
    // The question names an interval by its end date.
    const { formula } = ref.formula?.operator === "*" ? ref.formula.operands[0] : ref;
    const named = formula?.operator === "days" ? [ref, formula.operands[0]] : [ref];
    return shareFocus.some(
      (focus) => named.some((each) => isSameColumn(focus, each)) || (ref.aggregate && focus.table === ref.table),
    );
  };
  const conditions = filters.filter((filter) => !isPeriodFilter(filter));
  const candidates = conditions.filter(isInFocus);
  // In "percent cancelled, online vs phone", the compared values are the groups.
  const ungrouped = candidates.filter(([{ ref }]) => !groups.some((group) => isSameReference(group, ref)));
  const focused = ungrouped.length > 0 ? ungrouped : candidates;
  const fallback = isGrouped
    ? conditions.filter(([{ test }]) => test.type !== "is")
    : conditions.length > 0
      ? conditions
      : filters;
  const shareFilters = focused.length > 0 ? focused : fallback;
  if (focused.length === 0 && (fallback.length > 1 || (fallback.length === 0 && !isGrouped)))
    decline("ambiguous_share");
  // The period of a change selects what is compared, and is never the numerator of a share.
  if (draft.change && shareFilters.some(isPeriodFilter)) decline("ambiguous_share");
  // "East as a share of West" has two values of one column, which no row has at once.
  const values = focused.flatMap(([{ ref, test, negated }]) => (test.type === "is" && !negated ? ref : []));
  if (focused.length > 1 && (shareFocus.some(isRows) || deduplicateReferences(values).length < values.length))
    decline("ambiguous_share");
  // "The percentage of the requested amount that was awarded" may be the ratio of two totals.
  const testsAmount = shareFilters.some(([{ ref, test }]) => test.type === "missing" && catalog.isCurrency(ref));
  if (testsAmount && outputs.some((ref) => catalog.isCurrency(ref))) decline("ambiguous_share");
  // "Share of online vs store" is each value's share of the total.
  if (
    shareFilters.length === 0 ||
    shareFilters.some(([{ ref }]) => groups.some((group) => isSameReference(group, ref)))
  )
    return;
  Object.assign(draft, { shareFilters, filters: filters.filter((filter) => !shareFilters.includes(filter)) });
}

/** Gives a change or a running aggregate its time buckets, or else the two periods that it compares. */
export function resolveTimeSeries(draft: RequestDraft, catalog: Catalog): void {
  const { change, running, groups, outputs, filters } = draft;
  if ((!change && !running) || change?.periods) return;
  const timeGroup = [...groups, ...outputs].find((ref) => isTimeGroup(ref, catalog));
  if (timeGroup) {
    if (timeGroup.unit || catalog.getColumn(timeGroup).kind !== "date") return;
    // `timeGroup` may be the catalog's own reference, which later questions share, so it is copied.
    const bucket: Reference = { ...timeGroup, unit: running?.unit ?? "day" };
    const applyBucket = (ref: Reference): Reference => (ref === timeGroup ? bucket : ref);
    Object.assign(draft, { groups: groups.map(applyBucket), outputs: outputs.map(applyBucket) });
    return;
  }
  const periodFilter = filters.find(isPeriodFilter);
  const [condition] = periodFilter ?? [];
  const period =
    condition?.test.type === "period" && condition.test.from && condition.test.until ? condition.test : undefined;
  const length =
    period &&
    (getPeriodUnit(period) ??
      (period.relative?.type === "calendar" && period.relative.endsToday ? period.relative.unit : undefined));
  const lag = (change?.unit ?? length) as CalendarUnit | undefined;
  if (change && condition && period && length && lag && calendarUnits.indexOf(lag) >= calendarUnits.indexOf(length)) {
    const earlier: Condition = { ref: condition.ref, test: { type: "period", ...shiftPeriod(period, lag) } };
    Object.assign(draft, {
      change: { periods: [earlier, condition] },
      filters: filters.filter((filter) => filter !== periodFilter),
    });
    return;
  }
  // "Which region grew the most" does not say since when.
  if (change && !change.unit && draft.top) decline("unsupported_analysis");
  const measure = outputs.find((ref) => ref.aggregate) ?? outputs[0] ?? decline();
  const namedDate = condition?.ref ?? draft.timeColumn;
  const column = namedDate
    ? catalog.getColumn(namedDate)
    : (catalog.findTimeColumn(measure.table) ?? decline("missing_time_column"));
  const unit: TimeUnit =
    change?.unit ?? running?.unit ?? (length === "year" ? "month" : length ? "day" : chooseTimeUnit(column));
  groups.unshift(toTimeBucket(column, unit) ?? decline("missing_time_column"));
}

/** "New customers" are dated by their own date if they have one, and else by their first event. */
export function resolveNewRows(draft: RequestDraft, catalog: Catalog): void {
  if (!draft.isNew) return;
  const [noun, other] = draft.outputs;
  const time = [...draft.groups, ...draft.filters.map(([{ ref }]) => ref)].find((ref) => isTimeGroup(ref, catalog));
  if (!noun || !time) decline();
  if (
    noun.table === time.table &&
    (noun.column === undefined || catalog.isQuantity(noun) || catalog.getColumn(noun).grain)
  )
    return;
  const isCountOrList = (noun.aggregate ?? "count") === "count" && !other && !draft.order && !draft.share;
  if (!isCountOrList || draft.groups.some((group) => !isSameColumn(group, time))) decline("unsupported_analysis");
  draft.firstEvent = { table: time.table, column: time.column };
}

/** "Median order value" adds up the line items of each order, and takes the median of those totals. */
export function resolveDocumentTotals(draft: RequestDraft): void {
  const [ref, ...others] = listReferences(draft).filter(({ totalPer, aggregate }) => totalPer && aggregate !== "sum");
  if (!ref?.totalPer) return;
  const { aggregate, parameter, totalPer: over } = ref;
  const isOnlyOutput = draft.outputs.length === 1 && draft.outputs[0] === ref && others.length === 0;
  if (!aggregate || parameter !== undefined || !isOnlyOutput || draft.rollup) decline("unsupported_analysis");
  Object.assign(draft, {
    outputs: [{ ...ref, aggregate: "sum" }],
    groups: [...draft.groups, over],
    rollup: { aggregate, over },
  });
}

/** "Average orders per customer" is the average across customers of each one's count. */
export function resolveRollup(draft: RequestDraft, catalog: Catalog): void {
  const { perGroup, groups, outputs } = draft;
  const index = outputs.findIndex((ref) => ref.aggregate);
  const measure = outputs[index];
  const over = perGroup ?? (draft.rollupAggregate && groups[0]);
  if (!measure || !over || !groups.includes(over)) {
    if (draft.rollupAggregate) decline();
    return;
  }
  const otherGroups = groups.filter((group) => group !== over);
  // Each row is its own group in "average revenue per order".
  if (isRows(over) && over.table === measure.table && measure.column !== undefined) {
    draft.groups = otherGroups;
    outputs[index] = { ...measure, aggregate: measure.aggregate === "sum" ? "avg" : measure.aggregate };
    return;
  }
  const isAdditive = measure.aggregate === "avg" && catalog.getDefaultAggregate(measure) === "sum";
  const isFlow =
    isAdditive &&
    /\b(revenue|sales|profit|spend(ing)?|income|expenses?|quantity|units)$/.test(catalog.getColumn(measure).words);
  const isOverEvents = isAdditive && (measure.isMetric === true || catalog.getTable(measure.table).label.length === 0);
  // "Average revenue per month" averages the months' totals, but "average amount per region" lists the regions.
  const overWords = over.column === undefined ? catalog.getTable(over.table).words : catalog.getColumn(over).words;
  const isOverEntities =
    Boolean(over.unit) ||
    /customer|client|user|order|patient|member|donor|visit|session|email/.test(overWords) ||
    Boolean(over.column && catalog.getColumn(over).grain);
  // The rows of a parent table with no label, such as events, are too many to list.
  const isOverParents = isRows(over) && catalog.getTable(over.table).label.length === 0;
  const averagesTotals =
    isOverEvents && (isOverParents || (isOverEntities && (isFlow || over.unit === "day" || over.unit === "week")));
  const aggregate = draft.rollupAggregate ?? (averagesTotals ? "avg" : undefined);
  if (!aggregate) return;
  if (outputs.length > 1) decline("unsupported_analysis");
  if (averagesTotals && !draft.rollupAggregate) outputs[index] = { ...measure, aggregate: "sum" };
  draft.rollup = { aggregate, over };
}
