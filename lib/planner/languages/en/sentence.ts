import { noRowsNotice } from "@/core/contract/findings";
import { formatCount } from "@/core/text/format-text";
import type { CheckedRows } from "@/lib/threads/chat-message";
import type { QueryPlan } from "../../plan/plan-types";
import { getConditionLabel, isRows, isSameReference, type Order, type Reference } from "../../request";
import type { Catalog } from "../../schema/catalog";
import { CellFormatter } from "../cell-formatter";
import type { PlannedRequest } from "../language";
import { listAssumptions, listModelAssumptions } from "./assumptions";
import {
  capitalize,
  describeReading,
  describeReference,
  describeSuperlative,
  formatList,
  getResultNoun,
} from "./reading";

/** The most rows that a sentence names. */
const maxNamedRows = 5;

/** The truncation warning and the notices of a result. */
function listCaveats({ rows, truncated, notices = [] }: CheckedRows): string[] {
  const cut = `The result was cut: these are the first ${formatCount(rows.length, "row")}, and more exist.`;
  return truncated ? [cut, ...notices] : notices;
}

/** That notice is then the answer's finding. */
export function hasNoRowsNotice({ notices = [] }: CheckedRows): boolean {
  return notices.some((notice) => notice.startsWith(noRowsNotice));
}

/** The low and the peak of a measure over groups that are not sorted by it, such as months. */
function describeRange(plan: QueryPlan, result: CheckedRows, catalog: Catalog): string | undefined {
  const index = plan.select.findIndex((ref) => ref.aggregate);
  const known = result.rows.filter((row) => typeof row[index] === "number" && row[0] !== null);
  const sorted = known.toSorted((a, b) => Number(a[index]) - Number(b[index]));
  const measure = plan.select[index];
  if (!measure || sorted.length < 2) return undefined;
  const formatter = new CellFormatter({ ...result, rows: sorted });
  const values = sorted.map((row) => formatter.formatCell(row, index));
  const [low, high] = [values[0], values.at(-1)];
  const [least, most] = [low, high].map((value) => {
    const names = sorted
      .filter((_, rowIndex) => values[rowIndex] === value)
      .map((row) => formatter.formatRow(row, index).join(" / "));
    const many = `${names.length} ${plan.groupBy.length > 1 ? "groups" : getResultNoun(plan, catalog)}`;
    return `${value} (${names.length > 2 ? many : formatList(names)})`;
  });
  return `The ${describeReference(measure, catalog)} ${low === high ? `is always ${low}` : `ranges from ${least} to ${most}`}.`;
}

/** The first rows of a ranking. `index` is that of the column that it is ranked by. */
function describeLeaders(order: Order, index: number, result: CheckedRows, names: string[], catalog: Catalog): string {
  const best = describeSuperlative(order, catalog);
  const formatter = new CellFormatter(result);
  const values = result.rows.slice(0, maxNamedRows).map((row) => formatter.formatCell(row, index));
  if (index === 0) return `${capitalize(best)} is ${values[0]}.`;
  const tieCount = result.rows.filter((row) => row[index] === result.rows[0]?.[index]).length;
  // A sentence cannot start with a small letter, and a stored value keeps its spelling.
  const quoted = names.map((name) => (/^\p{Ll}/u.test(names[0] ?? "") ? `“${name}”` : name));
  const tied = tieCount > 3 ? [...quoted.slice(0, 2), `${tieCount - 2} others`] : quoted.slice(0, tieCount);
  const next = quoted.slice(tieCount, 3).map((name, index) => `${name} (${values[tieCount + index]})`);
  const followers = next.length > 0 ? `, followed by ${formatList(next)}` : "";
  const isDecade = /^\d{4}s$/.test(names[0] ?? "");
  const verb = tieCount > 1 ? "tie for" : isDecade ? "have" : "has";
  return `${isDecade ? "The " : ""}${formatList(tied)} ${verb} ${best} (${values[0]})${followers}.`;
}

/** The finding of a query whose last column is derived from its measure, or undefined for any other. */
function describeAnalysis({ request, plan, catalog }: PlannedRequest, result: CheckedRows): string | undefined {
  const { change, running, rollup, share, partition, firstEvent } = request;
  const { rows } = result;
  // The query adds a column when amounts are in several currencies.
  const hasExtraColumn = result.columns.length > plan.select.length;
  if (!(change || running || rollup || share || partition || firstEvent || hasExtraColumn)) return undefined;
  const formatter = new CellFormatter(result);
  const [first, last] = [formatter.formatRow(rows[0]), formatter.formatRow(rows.at(-1))];
  const isSingle = rows.length === 1;
  const subject = plan.measures[0] ? describeReference(plan.measures[0], catalog) : "";
  const formatPercent = (row: CheckedRows["rows"][number] | undefined, sign: "auto" | "exceptZero"): string => {
    const value = row?.at(-1);
    return typeof value === "number"
      ? `${value.toLocaleString("en", { maximumFractionDigits: 1, signDisplay: sign })}%`
      : "not known";
  };
  const label = (row: string[], width: number): string => row.slice(0, -width).join(" / ");
  if (rollup)
    return isSingle
      ? `The ${rollup.aggregate === "avg" ? "average" : rollup.aggregate} ${subject.replace(/^total /, "")} per ${rollup.over.unit ?? describeReference(rollup.over, catalog)} is ${first.at(-1)}.`
      : `Found ${formatCount(rows.length, "row")}.`;
  if (change?.periods) {
    const owner = first.length > 4 ? `For ${label(first, 4)}, the` : "The";
    const [base, compared] = change.periods.map(getConditionLabel);
    if (change.periods[0].test.type === "is")
      return `${owner} ${subject} is ${first.at(-3)} for ${compared} and ${first.at(-4)} for ${base}. The difference is ${first.at(-2)}.`;
    return `${owner} ${subject} went from ${first.at(-4)} to ${first.at(-3)}. The change is ${formatPercent(result.rows[0], "exceptZero")}.`;
  }
  const index = request.order ? 0 : rows.length - 1;
  const changeRow = request.order ? first : last;
  const valueCount = change?.showsDifference ? 3 : 2;
  if (change)
    return `In ${label(changeRow, valueCount)}, the ${subject} is ${changeRow.at(-valueCount)}. The change is ${formatPercent(result.rows[index], "exceptZero")}.`;
  if (running)
    return `The ${running.periodCount ? "moving" : "running"} ${running.aggregate === "sum" ? "total" : "average"} is ${last.at(-1)} in ${label(last, 2)}.`;
  if (share && first.length === 2) return `That is ${formatPercent(result.rows[0], "auto")} of all (${first[0]}).`;
  if (share)
    return (
      rows
        .slice(0, 3)
        .map(
          (row, rowIndex) => `${label(formatter.formatRow(row), 2)}: ${formatPercent(result.rows[rowIndex], "auto")}`,
        )
        .join(", ") + (rows.length > 3 ? `, and ${rows.length - 3} more.` : ".")
    );
  if (firstEvent && plan.measures.length > 0 && first.length === 1)
    return `The ${subject.replace(/number of (different )?/, "number of new ")} is ${first[0]}.`;
  if (hasExtraColumn && plan.groupBy.length === 0 && first.length === 2)
    return `The ${subject} is ${formatList(rows.map((row) => formatter.formatRow(row).toReversed().join(" ")))}.`;
  return partition || firstEvent || hasExtraColumn ? `Found ${formatCount(rows.length, "row")}.` : undefined;
}

/** Whether `result` is the one row of NULLs that aggregates give when they have no input. */
export function isEmptyTotal({ request, plan }: PlannedRequest, { rows }: CheckedRows): boolean {
  const isTotal = plan.measures.length > 0 && plan.groupBy.length === (request.rollup ? 1 : 0);
  const isFiltered = plan.where.length + plan.related.length > 0;
  // A deviation or a correlation is also NULL for some rows that do match.
  const needsOnlyRows = plan.measures.every(({ aggregate = "" }) => !/^(stddev|variance|corr)$/.test(aggregate));
  return isTotal && isFiltered && needsOnlyRows && rows.length === 1 && rows.flat().every((cell) => cell === null);
}

/** A total is also NULL if rows match and none has a value, which only a column with no NULLs rules out. */
function describeEmptyTotal({ plan, catalog }: PlannedRequest): string {
  const mayBeNull = (ref: Reference): boolean => {
    if (ref.column === undefined) return false;
    const { mayBeNull: isNullable, rowExpression } = catalog.getColumn(ref);
    if (!ref.isMetric && !ref.formula) return isNullable;
    if (ref.formula) return ref.formula.operands.some((operand) => typeof operand !== "number" && mayBeNull(operand));
    return (
      rowExpression?.type !== "field" ||
      !catalog.hasTable(rowExpression.entity) ||
      mayBeNull({ table: rowExpression.entity, column: rowExpression.name })
    );
  };
  const figures = formatList(plan.measures.map((ref) => describeReference(ref, catalog, plan.root)));
  return plan.measures.some(mayBeNull) ? `No rows match that have a value for the ${figures}.` : noRowsNotice;
}

function describeFinding(planned: PlannedRequest, result: CheckedRows): string {
  const { request, plan, catalog } = planned;
  const { select, measures, groupBy, order } = plan;
  const { rows } = result;
  const [first] = rows;
  if (!first) return "Nothing matches.";
  if (isEmptyTotal(planned, result)) return describeEmptyTotal(planned);
  const formatter = new CellFormatter(result);
  if (result.truncated) return "";
  const analysis = describeAnalysis(planned, result);
  if (analysis) return analysis;
  const isTotal = measures.length > 0 && groupBy.length === 0;
  if (plan.countsGroups || (isTotal && select.length === 1 && select[0]?.aggregate === "count")) {
    const isOne = first[0] === 1;
    const kinds = plan.countsGroups ? groupBy : select.map((ref) => ({ ...ref, aggregate: undefined }));
    const noun = getResultNoun({ ...plan, groupBy: kinds }, catalog, isOne ? 1 : 2);
    const counted = `${formatter.formatCell(first, 0)} ${kinds.every((ref) => isRows(ref) || catalog.getColumn(ref).grain) ? "" : "different "}${noun}`;
    const isFiltered = request.filters.length + plan.related.length > 0;
    return isFiltered ? `${counted} ${isOne ? "matches" : "match"}.` : `There ${isOne ? "is" : "are"} ${counted}.`;
  }
  const index = order ? select.findIndex((ref) => isSameReference(ref, order.ref)) : -1;
  const unnamed = select.findIndex((ref) => ref.column === undefined || !catalog.isLabel(ref));
  const width = Math.min(Math.max(1, unnamed, groupBy.length), index > 0 ? index : select.length);
  const suffix = select[width - 1]?.unit === "decade" ? "s" : "";
  const listNames = (): string[] =>
    rows
      .slice(0, maxNamedRows)
      .map((row) => formatter.formatRow(row, width).join(groupBy.length > 1 ? " / " : " ") + suffix);
  const kinds = plan.distinct && select.length === 1 ? select : groupBy;
  const hasNoRowNoun = kinds.length > 1 || (kinds.length === 0 && (plan.distinct || plan.repeats));
  const total = hasNoRowNoun
    ? formatCount(rows.length, "row")
    : `${rows.length.toLocaleString("en")} ${getResultNoun({ ...plan, groupBy: kinds }, catalog, rows.length)}`;
  const [head] = select as [Reference];
  const hasNames = index === 0 || groupBy.length > 0 || !head.column || catalog.getColumn(head).kind === "text";
  if (order && index >= 0 && hasNames && (plan.limit !== undefined || order.ref.aggregate)) {
    const found = plan.having.length > 0 && !plan.limit ? `Found ${total}. ` : "";
    return found + describeLeaders(order, index, result, listNames(), catalog);
  }
  const spread = groupBy.length > 0 ? describeRange(plan, result, catalog) : undefined;
  if (spread) return spread;
  const listsNames = request.outputs.every(isRows) && catalog.getTable(plan.root).label.length > 0;
  if (isTotal || (rows.length === 1 && select.length <= 4 && !listsNames)) {
    const figures = select.map(
      (ref, index) => `the ${describeReference(ref, catalog, plan.root)} is ${formatter.formatCell(first, index)}`,
    );
    return `${capitalize(formatList(figures))}.`;
  }
  const isNamed = select.length === 1 || catalog.isLabel(head);
  return rows.length <= maxNamedRows && isNamed ? `Found ${total}: ${formatList(listNames())}.` : `Found ${total}.`;
}

/** The answer text for a query that has no plan, with its caveats and assumptions. */
export function describePlainResult(result: CheckedRows): string {
  const [first = []] = result.rows;
  const isScalar = result.rows.length === 1 && first.length === 1;
  const finding = isScalar
    ? `The answer is ${new CellFormatter(result).formatCell(first, 0)}.`
    : `Found ${formatCount(result.rows.length, "row")}.`;
  return [finding, ...listCaveats(result), ...listModelAssumptions(result)].join(" ");
}

/** The answer, as plain text: the finding, its caveats and assumptions, and the reading. */
export function describeAnswer(planned: PlannedRequest, result: CheckedRows): string {
  const sentences = [
    hasNoRowsNotice(result) ? "" : describeFinding(planned, result),
    ...listCaveats(result),
    ...listModelAssumptions(result),
    ...listAssumptions(planned),
  ];
  return `${sentences.join(" ").trim()}\n\nI read this as: ${describeReading(planned)}.`;
}
