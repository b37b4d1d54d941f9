import { isDerivedField } from "@/core/semantic/semantic-model";
import { decline } from "../decline";
import { type Formula, isBucketed, isSameReference, type Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import type { CatalogColumn } from "../schema/catalog-table";
import { completionName, deadlineName } from "../schema/column-names";
import { getConversion } from "../schema/convert-units";
import { convertDuration, createInterval } from "../schema/durations";
import { createFilter, type DurationUnit, isDuration, isKind, type Term } from "../terms";
import { createPresenceFilter } from "./bind-test";
import { toMeasureReference } from "./defaults";
import { defineRule, type RewriteRule } from "./rewrite";

const operatorLabels = { "+": "+", "-": "−", "*": "×", "/": "/", percent: "as % of", days: "to" };

function getOperandLabel(operand: Reference | number, catalog: Catalog): string {
  if (typeof operand === "number") return String(operand);
  return operand.column === undefined ? catalog.getTable(operand.table).words : catalog.getColumn(operand).words;
}

/** A formula belongs to the finer table of its operands. */
function createFormula(formula: Formula, catalog: Catalog): Reference {
  const [left, right] = formula.operands;
  const isRightFiner = typeof right !== "number" && catalog.listParents(right.table).has(left.table);
  const column = formula.operands
    .map((operand) => getOperandLabel(operand, catalog))
    .join(` ${operatorLabels[formula.operator]} `);
  return { table: isRightFiner ? right.table : left.table, column, formula, aggregate: left.aggregate && "custom" };
}

/** A quotient of two additive columns is the quotient of their sums, not an average of each row's quotient. */
function combineOperands(
  left: Reference,
  operator: Formula["operator"],
  right: Reference | number,
  catalog: Catalog,
): Term[] | false {
  const refs = typeof right === "number" ? [left] : [left, right];
  const isQuotient = operator === "/" || operator === "percent";
  if (refs.some((ref) => !ref.aggregate && !catalog.isQuantity(ref) && !(isQuotient && ref === right))) return false;
  // A rate is not subtracted from an amount: "revenue net of discount".
  const rateCount = refs.filter((ref) => ref.column && catalog.getColumn(ref).unit?.type === "percent").length;
  if (/[+-]/.test(operator) && refs.length === 2 && rateCount === 1) return false;
  const isAggregated =
    refs.some((ref) => ref.aggregate || !catalog.isQuantity(ref) || catalog.getDefaultAggregate(ref) === "custom") ||
    (isQuotient && refs.length === 2 && refs.every((ref) => catalog.getDefaultAggregate(ref) === "sum"));
  const convert = (ref: Reference): Reference => (isAggregated ? toMeasureReference(ref, catalog) : ref);
  const ref = createFormula(
    { operator, operands: [convert(left), typeof right === "number" ? right : convert(right)] },
    catalog,
  );
  return [{ kind: isAggregated ? "measure" : "column", ref }];
}

function defineOperatorRule(operators: Formula["operator"][]): RewriteRule {
  return defineRule(
    "column|measure operator column|measure|table|number",
    ([left, { operator }, right], { catalog, before, after }) => {
      // In "total fees / total amount" and "price times quantity plus tax", the operands are completed first.
      if (
        !operators.includes(operator) ||
        (isKind(before, "aggregate") && (operator === "/" || operator === "percent") && isKind(after, "aggregate"))
      )
        return false;
      const operand = right.kind === "number" ? right.value / (right.unit === "percent" ? 100 : 1) : right.ref;
      return combineOperands(left.ref, operator, operand, catalog);
    },
  );
}

/** Whether an interval may start at `date` when the question names only its end. Of the completion dates, only shipping may. */
function isImpliedStart({ words }: CatalogColumn): boolean {
  return !deadlineName.test(words) && (!completionName.test(words) || /\bship/.test(words));
}

function createIntervalTerms(
  unit: DurationUnit,
  namedStart: Reference | undefined,
  end: Reference,
  catalog: Catalog,
): Term[] | false {
  const [mainDate] = catalog.listMainDates(
    catalog.getTable(end.table),
    ({ kind, name }) => kind === "date" && name !== end.column,
  );
  const start = namedStart ?? (mainDate && isImpliedStart(mainDate) ? mainDate.ref : undefined);
  if (!start || ![start, end].every((ref) => isPlainDate(ref, catalog))) return false;
  return [{ kind: "column", ref: convertDuration(createInterval(start, end, catalog), unit, catalog) ?? decline() }];
}

function isPlainDate(ref: Reference, catalog: Catalog): boolean {
  return !isBucketed(ref) && catalog.getColumn(ref).kind === "date";
}

export const operatorRules = [
  defineOperatorRule(["*", "/"]),
  defineOperatorRule(["+", "-"]),
  defineOperatorRule(["percent"]),
];

/** Arithmetic, ratios and intervals become computed columns, which the later rules treat like stored ones. */
export const formulaRules: RewriteRule[] = [
  defineRule("interval aggregate link", ([interval, aggregate, link]) => [aggregate, interval, link]),
  defineRule("interval link? between? column to|and|link column", ([{ unit }, , , start, , end], { catalog }) =>
    createIntervalTerms(unit, start.ref, end.ref, catalog),
  ),
  defineRule("interval link? table? to link? column", ([{ unit }, , table, , , end], { catalog }) => {
    const interval = createIntervalTerms(unit, undefined, end.ref, catalog);
    return interval && (table ? [...interval, { kind: "link", role: "of" }, table] : interval);
  }),
  // "Downtime in hours".
  defineRule("column link interval", ([column, link, { unit }], { catalog, after }) => {
    const isConverted = link.role === "in" && catalog.isQuantity(column.ref) && !isKind(after, "to", "between");
    const ref = isConverted && convertDuration(column.ref, unit, catalog);
    return ref && [{ ...column, ref }];
  }),
  // "Distance in miles".
  defineRule("column unit", ([column, { measureUnit }], { catalog }) => {
    if (!catalog.isQuantity(column.ref)) return false;
    const factor = 1 / getConversion(column.ref, measureUnit, catalog).factor;
    const { table } = column.ref;
    const label = `${catalog.getColumn(column.ref).words} in ${measureUnit.name}`;
    const formula: Formula = { operator: "*", operands: [column.ref, Number(factor.toPrecision(12))] };
    return [factor === 1 ? column : { ...column, ref: { table, column: label, formula } }];
  }),
  // "Took more than 5 days to ship".
  defineRule("compare number to column", ([compare, number, , end], { catalog }) => {
    const interval = isDuration(number) && createIntervalTerms("day", undefined, end.ref, catalog);
    return interval && [...interval, compare, number];
  }),
  // "Closed within 30 days of being opened". With no second event, the start is the row's only other date.
  defineRule("column link? compare number link? column?", ([end, link, compare, number, of, next], context) => {
    const { catalog, before, after } = context;
    const { words, kind } = catalog.getColumn(end.ref);
    if (!end.isPast || kind !== "date" || !completionName.test(words) || !isDuration(number) || compare.ofTime)
      return false;
    // "Not delivered within 2 days" includes the rows with no end date, which a negated range would omit.
    if (isKind(before, "not") || (isKind(before, "link") && context.terms.some((term) => isKind(term, "not"))))
      return false;
    if ((link && link.role !== "in") || isKind(after, "compare") || (next && of?.role !== "of")) return false;
    const starts = next
      ? [catalog.getColumn(next.ref)]
      : of?.role === "of"
        ? []
        : catalog.getTable(end.ref.table).columns;
    // "Within 2 days of the due date" may include earlier dates.
    const [start, other] = starts.filter(
      (date) => date.kind === "date" && !isSameReference(date.ref, end.ref) && !deadlineName.test(date.words),
    );
    const interval =
      start && !other && (next || isImpliedStart(start)) && createIntervalTerms("day", start.ref, end.ref, catalog);
    return interval && [...interval, compare, number, ...(of && !next ? [of] : [])];
  }),
  // "Arrived more than 5 days after the due date".
  defineRule("column link? compare number compare column", ([first, , compare, number, side, second], { catalog }) => {
    // "Less than 5 days after" may or may not include the rows that are earlier.
    if (
      !number.unit ||
      number.unit === "percent" ||
      !compare.comparison.startsWith(">") ||
      !side.ofTime ||
      side.comparison.endsWith("=")
    )
      return false;
    const [start, end] = side.comparison === ">" ? [second, first] : [first, second];
    const interval = createIntervalTerms("day", start.ref, end.ref, catalog);
    return interval && [...interval, compare, number];
  }),
  defineRule("rate link? column|table to column|table", ([, , left, , right], { catalog }) =>
    combineOperands(left.ref, "/", right.ref, catalog),
  ),
  defineRule("column each column", ([left, each, right], { catalog }) => {
    const isRatio = each.isPer && catalog.isQuantity(right.ref) && catalog.getDefaultAggregate(right.ref) === "sum";
    return isRatio && combineOperands(left.ref, "/", right.ref, catalog);
  }),
  ...operatorRules,
  defineRule("correlation link? between? column and|link|versus|to column", ([, , , first, , second], { catalog }) => {
    const isNumeric = catalog.isQuantity(first.ref) && catalog.isQuantity(second.ref);
    return isNumeric && [{ kind: "measure", ref: { ...first.ref, aggregate: "corr", parameter: second.ref } }];
  }),
  defineRule("column and? column? correlation link? column?", ([first, , second, , , third], { catalog }) => {
    const other = (second ?? third)?.ref;
    const isNumeric = other && !(second && third) && catalog.isQuantity(first.ref) && catalog.isQuantity(other);
    return isNumeric && [{ kind: "measure", ref: { ...first.ref, aggregate: "corr", parameter: other } }];
  }),
  // One column against another: "shipped after the required date".
  defineRule(
    "column link? not? compare column",
    ([{ ref }, , not, { comparison, ofTime }, { ref: other }], { catalog, after }) => {
      // If both sides name the same column, the next best reading may assign the two columns in either order.
      if (isSameReference(ref, other) && catalog.isQuantity(ref) && !isKind(after, "number", "period"))
        decline("ambiguous");
      const areDates = isPlainDate(ref, catalog) && isPlainDate(other, catalog);
      const isComparable =
        (areDates || (!ofTime && catalog.isQuantity(ref) && catalog.isQuantity(other))) && ref.column !== other.column;
      const filter = createFilter({ ref, test: { type: "column", comparison, other }, negated: not && true });
      return isComparable && !isKind(after, "number", "period") && [filter];
    },
  ),
  defineRule("column link? duplicate", ([column, , duplicate]) => [duplicate, column]),
  defineRule("duplicate link? column|table", ([, , noun], { catalog }) => {
    const { table } = noun.ref;
    const { label, columns } = catalog.getTable(table);
    // Duplicate rows have equal values in every column apart from the primary key.
    const compared =
      label.length > 0
        ? label
        : columns.filter(({ primaryKey, secret, field }) => !primaryKey && !secret && !isDerivedField(field));
    const keys = noun.kind === "column" ? [noun.ref] : compared.map(({ ref }) => ref);
    const hasValue = noun.kind === "column" ? [createPresenceFilter(noun.ref)] : [];
    return [
      ...keys.map((ref): Term => (keys.length === 1 ? { kind: "column", ref, plural: true } : { kind: "group", ref })),
      createFilter({ ref: { table, aggregate: "count" }, test: { type: "compare", comparison: ">", value: 1 } }),
      ...hasValue,
    ];
  }),
];
