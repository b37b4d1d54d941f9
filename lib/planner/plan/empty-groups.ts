import { getPathTo, type JoinStep } from "@/core/semantic/join-graph";
import { decline } from "../decline";
import { type Condition, type Filter, isRows, type QueryRequest } from "../request";
import type { Catalog } from "../schema/catalog";
import { listBranch } from "./joins";
import type { QueryPlan, RelatedTest } from "./plan-types";

function matchesZeroCount({ ref, test, negated = false }: Condition): boolean {
  if (ref.aggregate !== "count") return false;
  if (test.type === "between") return test.low <= 0 !== negated;
  if (test.type !== "compare") return false;
  const zeroComparison = test.value > 0 ? "<" : test.value < 0 ? ">" : "=";
  return test.comparison.includes(zeroComparison) !== negated;
}

/** Whether the profile has as many distinct foreign keys as `step.to` has rows. */
function isEveryRowReferenced({ join: { from }, to }: JoinStep, catalog: Catalog): boolean {
  const { distinct = 0 } = catalog.getColumn({ table: from.table, column: from.columns[0] });
  return distinct >= (catalog.getTable(to).rowCount ?? Number.POSITIVE_INFINITY);
}

/**
 * Starts the joins from the table of the groups, and moves the conditions on the counted rows into the aggregates.
 * Returns false, with `plan` unchanged, if the groups are not those of that table alone.
 */
function includeEmptyGroups(plan: QueryPlan, step: JoinStep): boolean {
  const groupTables = new Set(listBranch(step, plan.joins).map(({ to }) => to));
  const testsGroup = ({ ref }: Condition): boolean => groupTables.has(ref.table);
  const isGroupFilter = (filter: Filter): boolean => filter.every(testsGroup);
  const isGroupTest = ({ steps }: RelatedTest): boolean => groupTables.has(steps[0]?.from ?? "");
  if (
    !plan.groupBy.every(({ table }) => groupTables.has(table)) ||
    !plan.measures.every(({ table }) => table === plan.root) ||
    plan.where.some((filter) => filter.some(testsGroup) && !isGroupFilter(filter))
  )
    return false;
  const where = plan.where.filter((filter) => !isGroupFilter(filter));
  const related = plan.related.filter((test) => !isGroupTest(test));
  plan.emptyGroups = { table: step.to, measureTests: { where, related } };
  return true;
}

/** An inner join drops the groups that have no rows, and those have the lowest count or total. */
export function resolveEmptyGroups(plan: QueryPlan, request: QueryRequest, catalog: Catalog): void {
  const { groupBy, joins, having } = plan;
  const { order, limit, zeros } = request;
  const isAnalysis = request.share || request.change || request.running || request.firstEvent;
  // An empty group's total is NULL, which an average of the groups would skip.
  if (zeros && (isAnalysis || (request.rollup && plan.measures[0]?.aggregate !== "count"))) decline();
  if (isAnalysis) return;
  const step = joins.find(({ to }) => !catalog.isList(to) && groupBy.some(({ table }) => table === to));
  const lowestAggregate = order && !order.descending ? order.ref.aggregate : undefined;
  const ranksLowest = lowestAggregate === "count" || lowestAggregate === "sum";
  const selectsZero = having.flat().some(matchesZeroCount);
  if (!step) {
    if (zeros && request.rollup) decline();
    // A foreign key has no value for a parent with no rows.
    const [parent] = groupBy.flatMap((ref) => (ref.column && catalog.getColumn(ref).join?.to.table) || []);
    if (parent && catalog.hasTable(parent) && (ranksLowest || selectsZero)) plan.emptyGroups = { table: parent };
    return;
  }
  const isIncluded = zeros ?? (selectsZero || (lowestAggregate === "count" && limit !== undefined));
  if (isIncluded && includeEmptyGroups(plan, step)) return;
  if (zeros) decline();
  if (isIncluded && selectsZero) decline("empty_groups");

  const isFiltered = plan.related.length > 0 || plan.where.flat().some(({ ref }) => ref.table !== step.to);
  if (!isFiltered && getPathTo(step.to, joins).length === 1 && isEveryRowReferenced(step, catalog)) return;
  const isCountList = plan.measures[0]?.aggregate === "count" && groupBy.slice(0, 1).every(isRows);
  const listsAllGroups = isCountList && !isFiltered && limit === undefined && having.length === 0;
  if (listsAllGroups || selectsZero || ranksLowest || request.rollup) plan.emptyGroups = { table: step.to };
}
