import type { JoinStep } from "@/core/semantic/join-graph";
import { decline } from "../decline";
import {
  createPresenceCondition,
  type Filter,
  isSameReference,
  listNamedTables,
  listReferences,
  listUnusedTables,
  type QueryRequest,
  type Reference,
} from "../request";
import type { Catalog } from "../schema/catalog";
import {
  areMutuallyExclusive,
  checkFilters,
  checkImpliedColumns,
  checkRelated,
  checkRepeats,
  checkSums,
} from "./checks";
import { extractDocumentTests } from "./document-tests";
import { resolveEmptyGroups } from "./empty-groups";
import { getResultShape } from "./grouping";
import { findJoins, listBranch } from "./joins";
import type { QueryPlan, RelatedTest } from "./plan-types";
import { resolveOrder } from "./ranking";
import { splitConjunction } from "./split-conjunction";

/** Chooses the joins for a request, and refuses it where they would make the answer wrong. */
export function planQuery(request: QueryRequest, catalog: Catalog): QueryPlan {
  checkSums(request, catalog);
  const [rowRequest, documentTests] = extractDocumentTests(request, catalog);
  const plan = planRows(rowRequest, catalog);
  plan.related.push(...documentTests);
  return plan;
}

function planRows(request: QueryRequest, catalog: Catalog): QueryPlan {
  const shape = getResultShape(request, catalog);
  const valueTests = relateByValue(request, catalog);
  const { shareFilters = [] } = request;
  const filters = [...request.filters, ...shareFilters].filter(
    (filter) => !shape.having.includes(filter) && valueTests.length === 0,
  );
  const outputReferences = [...shape.select, ...shape.groupBy, ...(request.order ? [request.order.ref] : [])];
  const outputTables = new Set([shape.root, ...outputReferences.map((ref) => ref.table)]);
  const tables = [
    ...outputTables,
    ...listNamedTables(request),
    ...listReferences(request).map((ref) => ref.table),
    ...(request.change?.periods ?? []).map(({ ref }) => ref.table),
  ];
  const tree = findJoins(shape.root, tables, request, catalog);
  checkImpliedColumns(request, tree, catalog);

  const { limit, random, share, partition, change, running, rollup, firstEvent } = request;
  if (limit !== undefined && (limit < 1 || !Number.isInteger(limit))) decline();
  const plan: QueryPlan = {
    ...shape,
    limit,
    random,
    share,
    partition,
    change,
    running,
    rollup,
    firstEvent,
    joins: [],
    optional: [],
    where: [],
    related: [...valueTests],
    cost: 0,
  };
  const createBranchTest = (steps: JoinStep[]) => (filter: Filter) =>
    filter.some(({ ref }) => steps.some((step) => step.to === ref.table));
  const relatedFilters = new Set<Filter>();
  for (const step of tree) {
    if (step.from !== plan.root && !plan.joins.some((join) => join.to === step.from)) continue;
    const steps = listBranch(step, tree);
    const own = filters.filter(createBranchTest(steps));
    const absent = own.some(([{ test, ref }]) => test.type === "exists" && ref.table === step.to);
    if (steps.some(({ to }) => outputTables.has(to)) || !(step.isToMany || absent)) plan.joins.push(step);
    else {
      plan.related.push(...createRelatedTests(steps, own, request));
      for (const filter of own) relatedFilters.add(filter);
    }
  }
  plan.where = filters.filter((filter) => !relatedFilters.has(filter));
  checkFilters(
    plan.where.filter((filter) => !shareFilters.includes(filter)),
    request,
    catalog,
  );
  checkRelated(plan, request);
  if (shareFilters.length > 0) separateShareTests(plan, shareFilters);
  checkRepeats(plan, request, catalog);
  if (plan.measures.length === 0 && !plan.repeats && plan.select[0]?.table === plan.root) {
    plan.optional = plan.joins.flatMap((step) => {
      const { table, columns } = step.join.from;
      const isNullable = table === step.from && catalog.getColumn({ table, column: columns[0] }).mayBeNull;
      return isNullable && outputTables.has(step.to) && !filters.some(createBranchTest(listBranch(step, tree)))
        ? listBranch(step, tree)
        : [];
    });
  }
  // A parent table that is only named, as in "orders with a shipper", must have a row.
  const requiredTables = listUnusedTables(request).filter((table) => request.had.includes(table));
  for (const step of plan.joins) {
    const { table, columns } = step.join.from;
    if (requiredTables.includes(step.to) && listBranch(step, tree).length === 1)
      plan.where.push([createPresenceCondition({ table, column: columns[0] })]);
  }
  // "Emails with more than one student" lists values, and NULL is not one.
  const [listed, otherGroup] = plan.groupBy;
  const isValueList = plan.having.length > 0 && request.groups.length === 0 && !otherGroup;
  if (
    isValueList &&
    listed?.column &&
    catalog.getColumn(listed).mayBeNull &&
    !plan.where.some(([{ ref }]) => isSameReference(ref, listed))
  )
    plan.where.push([createPresenceCondition(listed)]);
  resolveEmptyGroups(plan, request, catalog);
  resolveOrder(plan, request, catalog);
  plan.distinct ||= valueTests.length > 0 && plan.measures.length === 0;
  plan.cost = tree.length * 0.9 + (plan.related.length - valueTests.length) * 0.3;
  return plan;
}

/** Moves the conditions on the numerator of a percentage out of those that select the rows. */
function separateShareTests(plan: QueryPlan, shareFilters: Filter[]): void {
  const isShareTest = ({ steps }: RelatedTest): boolean =>
    shareFilters.flat().some(({ ref }) => steps.some(({ to }) => to === ref.table));
  plan.shareTests = {
    where: plan.where.filter((filter) => shareFilters.includes(filter)),
    related: plan.related.filter(isShareTest),
  };
  plan.where = plan.where.filter((filter) => !shareFilters.includes(filter));
  plan.related = plan.related.filter((test) => !isShareTest(test));
}

/** In "cities with both A and B" or "with no A", each test is of any row that has the same city. */
function relateByValue(request: QueryRequest, catalog: Catalog): RelatedTest[] {
  const [output, other] = request.outputs as [Reference, Reference?];
  const { table, column, unit } = output;
  const filters = request.filters.flatMap(splitConjunction);
  const [[first] = [], [second] = []] = filters;
  const isAlone = listReferences(request).every(
    (ref) => ref.table === table && (!ref.aggregate || (ref === output && ref.aggregate === "count")),
  );
  if (
    !column ||
    unit ||
    request.share ||
    catalog.getColumn(output).grain ||
    other ||
    !first ||
    !isAlone ||
    !catalog.getColumn(output).repeats
  )
    return [];
  if (filters.flat().some(({ ref }) => ref.column === column)) return [];
  const sharedValue = { table, column };
  const test = (filter: Filter): RelatedTest => {
    return { steps: [], sharedValue, where: [[{ ...filter[0], negated: false }]], negated: filter[0].negated === true };
  };
  if (first.test.type === "exists")
    return second ? [{ steps: [], sharedValue, where: filters.slice(1), negated: true }] : [];
  // In "completed both A and B", a value or a period applies to both rows. A number may test only one, or a total.
  const conjunction = request.filters.find(([{ test }]) => test.type === "is" && test.all === "surely");
  const commonFilters = request.filters.filter((filter) => filter !== conjunction);
  const isRowCondition = ([{ ref, test, negated }]: Filter): boolean =>
    !negated &&
    ref.column !== conjunction?.[0].ref.column &&
    (test.type === "period" || (test.type === "is" && !test.all));
  if (conjunction?.length === 1 && !conjunction[0].negated && commonFilters.every(isRowCondition))
    return splitConjunction(conjunction).map((filter) => ({ ...test(filter), where: [filter, ...commonFilters] }));
  if (filters.some((filter) => filter.length > 1) || filters.length > 2) return [];
  if (!second)
    return (first.never || (first.negated && first.test.type === "period")) && !request.subject
      ? filters.map(test)
      : [];
  const [{ test: explicit }] = request.filters[0] as Filter;
  const needsTwoRows =
    request.both ||
    (!first.negated && second.negated) ||
    (explicit.type === "is" && explicit.all !== "perhaps" && !first.negated) ||
    areMutuallyExclusive(filters);
  return needsTwoRows && isSameReference(first.ref, second.ref) ? filters.map(test) : [];
}

/** Splits a branch's filters into tests: "has A and B but not C" takes three, "has an A over 5" one. */
function createRelatedTests(steps: JoinStep[], filters: Filter[], request: QueryRequest): RelatedTest[] {
  if (filters.flat().some(({ ref }) => !steps.some((step) => step.to === ref.table))) decline();
  const tests: RelatedTest[] = [];
  for (const filter of filters.flatMap(splitConjunction)) {
    const [{ ref, test, negated, never }, ...others] = filter;
    const open = tests.at(-1);
    const isAbsence =
      negated === true &&
      others.length === 0 &&
      test.type !== "missing" &&
      (test.type === "exists" || never === true || !request.mentions.includes(ref.table) || open !== undefined);
    const repeatsColumn =
      (test.type === "is" || request.both) &&
      open?.where.some(([other]) => other.ref.table === ref.table && other.ref.column === ref.column);
    if (test.type === "exists" && others.length > 0) decline();
    if (!open || isAbsence || repeatsColumn) tests.push({ steps, where: [], negated: isAbsence });
    if (test.type !== "exists") tests.at(-1)?.where.push(isAbsence ? [{ ref, test }] : filter);
  }
  return tests.length > 0 ? tests : [{ steps, where: [], negated: false }];
}
