import type { JoinStep } from "@/core/semantic/join-graph";
import { decline } from "../decline";
import {
  deduplicateReferences,
  type Filter,
  isSameReference,
  listNamedTables,
  listReferences,
  listUnusedTables,
  type QueryRequest,
  type Reference,
} from "../request";
import type { Catalog } from "../schema/catalog";
import { isBridge, isJoinOnKey, isTransactionTable, listBranch } from "./joins";
import type { QueryPlan, RelatedTest } from "./plan-types";

/** Declines unless the joins in `tree` account for each implied column, named foreign key and verb such as "bought". */
export function checkImpliedColumns(request: QueryRequest, tree: JoinStep[], catalog: Catalog): void {
  const conditions = request.filters.flat();
  const refs = listReferences(request);
  const named = [...listNamedTables(request), ...refs.filter((ref) => !ref.guessed).map((ref) => ref.table)];
  const intermediateTables = tree.map((step) => step.from).filter((table) => table !== tree[0]?.from);
  const isNear = ({ table }: Reference): boolean =>
    intermediateTables.includes(table) ||
    named.some((name) => name === table || catalog.isLabelledBy(name, table) || catalog.isLabelledBy(table, name));
  if (named.length > 0 && !refs.every(isNear)) decline();
  // "In 2025 and 2026" is not about two columns of dates.
  const dates = conditions.filter(({ ref, test }) => ref.guessed && test.type === "period").map(({ ref }) => ref);
  if (deduplicateReferences(dates).length > 1) decline();
  // With a ring of keys among the named tables, the shortest joins need not be the ones meant.
  const isJoined = (a: string, b: string): boolean =>
    tree.some(({ from, to }) => [from, to].includes(a) && [from, to].includes(b));
  const hasJoinCycle = catalog.joins.some(
    ({ from, to }) => named.includes(from.table) && named.includes(to.table) && !isJoined(from.table, to.table),
  );
  if (hasJoinCycle) decline("ambiguous_join");
  const isTested = (ref: Reference): boolean => conditions.some((condition) => condition.ref.column === ref.column);
  if (request.via.some((ref) => !tree.some((step) => isJoinOnKey(step, ref)) && !isTested(ref))) decline();
  const passesEvents = tree.some(({ to, isToMany }) => isToMany && intermediateTables.includes(to));
  const isSupported = refs.some((ref) => ref.aggregate === "sum") || conditions.some(({ negated }) => negated);
  if (
    request.traded &&
    !passesEvents &&
    !isSupported &&
    !refs.some(({ table }) => isTransactionTable(catalog.getTable(table)))
  )
    decline();
}

/** Declines a sum of percentages that the semantic model marks as non-additive. */
export function checkSums(request: QueryRequest, catalog: Catalog): void {
  for (const ref of listReferences(request).filter(({ aggregate, column }) => aggregate === "sum" && column)) {
    const { name, unit, field } = catalog.getColumn(ref);
    if (unit?.type === "percent" && field?.additivity === "non-additive")
      decline("summed_rate", { names: [name], ref });
  }
}

export function checkRelated({ related, where }: QueryPlan, { filters, had, both }: QueryRequest): void {
  if (both && related.length < 2 && filters.length > 1) decline();
  // "The heads of departments" does not clearly ask for only those who have one.
  const isUnconditional = ({ steps, where, negated }: RelatedTest): boolean =>
    !negated && where.length === 0 && !steps.some(({ to }) => had.includes(to));
  // In "with no friends who are students", the last condition is about the friends.
  const absence = filters.findIndex(([{ test }]) => test.type === "exists");
  if (
    related.some(isUnconditional) ||
    (absence >= 0 && filters.slice(absence).some((filter) => where.includes(filter)))
  )
    decline();
}

/** Whether no one row can pass, as with "over 50 and under 20". */
export function areMutuallyExclusive(filters: Filter[]): boolean {
  const bounds = filters.flatMap(([{ ref, test, negated }, other]) => {
    if (other || negated) return [];
    if (test.type === "period")
      return [{ ref, low: Date.parse(test.from ?? ""), high: Date.parse(test.until ?? "") - 1 }];
    if (test.type !== "compare") return [];
    const bound = (other: string): number => (test.comparison[0] === other ? Number.NaN : test.value);
    return [{ ref, low: bound("<"), high: bound(">") }];
  });
  return bounds.some((one) => bounds.some((other) => isSameReference(one.ref, other.ref) && one.low > other.high));
}

/** Whether a negation is about other rows of the same entity, as in "ordered in 2024 but not in 2025". */
function needsSetDifference(where: Filter[], { outputs }: QueryRequest): boolean {
  const conditions = where.flatMap(([condition, other]) => (other ? [] : [condition]));
  const countsValues = outputs.some(({ aggregate, column }) => aggregate === "count" && column);
  return conditions.some(({ ref, test, negated, never }) => {
    if (!negated || test.type === "missing") return false;
    if (never && countsValues) return true;
    // Tested on one row, the negation would exclude nothing that the other condition selects.
    return conditions.some((other) => {
      if (other.negated || !isSameReference(other.ref, ref)) return false;
      if (test.type !== "is" || other.test.type !== "is") return areMutuallyExclusive([[other], [{ ref, test }]]);
      return !other.test.values.some((value) => test.values.includes(value));
    });
  });
}

export function checkFilters(where: Filter[], request: QueryRequest, catalog: Catalog): void {
  const conditions = where.flat();
  if (conditions.some(({ test }) => test.type === "exists")) decline();
  const points = where.flatMap(([{ ref, test, negated }, other]) => {
    const isPoint = test.type === "is" || (test.type === "compare" && test.comparison === "=");
    return isPoint && !negated && !other ? `${ref.table}.${ref.column}` : [];
  });
  if (new Set(points).size < points.length) decline();
  // "Countries with A and B" may want those that have both, which one row cannot.
  const listsCategories = request.outputs.every(
    (ref) => !ref.aggregate && (ref.column ? catalog.getColumn(ref).repeats : ref.table !== conditions[0]?.ref.table),
  );
  const countsBuyers =
    request.traded && request.outputs.some(({ aggregate, column }) => aggregate === "count" && column);
  if (
    conditions.some(
      ({ test }) => test.type === "is" && (test.all === "surely" || (test.all && (listsCategories || countsBuyers))),
    )
  )
    decline();
  if (areMutuallyExclusive(where)) decline();
  if (needsSetDifference(where, request)) decline("unsupported_analysis");
  // Apart from a sum, an aggregate of a column that a filter fixes only restates the filter.
  const isFixed = ({ table, column, aggregate = "sum" }: Reference): boolean =>
    aggregate !== "sum" && points.includes(`${table}.${column}`);
  if (request.outputs.some(isFixed)) decline();
  // "Countries with no X" wants those where no row has it, not the rows that lack it.
  if (
    listsCategories &&
    !request.subject &&
    conditions.some(({ negated, test, never }) => negated && (never || !catalog.soleTable) && test.type !== "missing")
  )
    decline();
  // In "above the average in Oslo" or "of their team", the last words may belong to the average, to the rows or to both.
  const against = request.filters.findIndex(([{ test }]) => test.type === "against");
  const isNarrowed =
    against < request.filters.length - 1 || request.groups.length > 0 || listUnusedTables(request).length > 0;
  if (against >= 0 && (isNarrowed || request.outputs.some((ref) => ref.aggregate === "avg"))) decline();
  // "A and B or C" can be bracketed in two ways.
  const mixed = where.some((filter) => filter.some(({ ref }) => ref.column !== filter[0].ref.column));
  if (mixed && where.length > 1) decline("ambiguous_or");
}

export function checkRepeats(plan: QueryPlan, request: QueryRequest, catalog: Catalog): void {
  // Each measure is aggregated at its own grain, so a join to another measure's table repeats nothing.
  const leadsToMeasure = (step: JoinStep): boolean =>
    listBranch(step, plan.joins).some(({ to }) => plan.measures.some(({ table }) => table === to));
  const fanOutSteps = plan.joins.filter(
    (step) =>
      step.isToMany &&
      !leadsToMeasure(step) &&
      (plan.measures.length === 0 || catalog.isList(step.to) || !catalog.listParents(plan.root).has(step.to)),
  );
  plan.repeats = fanOutSteps.length > 0;
  const isChain = fanOutSteps.every(
    (step, index) => index === 0 || listBranch(fanOutSteps[index - 1] as JoinStep, plan.joins).includes(step),
  );
  if (!isChain) decline("unrelated_rows");
  if (plan.measures.length === 0) {
    // LIMIT 1 would give just one of "the stores in the largest district".
    const ranked = request.limit === undefined ? undefined : request.order?.ref.table;
    if (ranked && plan.select.some(({ table }) => !catalog.listParents(ranked).has(table)))
      decline("unsupported_analysis");
    return;
  }
  // A total that is counted in full in each of several groups is rarely what is meant, unless a bridge table assigns it.
  const unbridged = fanOutSteps.find(({ to }) => !isBridge(to, catalog) && !catalog.isList(to));
  if (unbridged && plan.measures.some(({ aggregate }) => aggregate === "sum" || aggregate === "avg"))
    decline("multiplied_rows", { names: [unbridged.to, plan.root] });
}
