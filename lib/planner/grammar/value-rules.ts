import { decline } from "../decline";
import type { Condition, Filter, MeasureUnit, Reference, Test } from "../request";
import { isBucketed, isSameReference } from "../request";
import { listIntervals, listStoredDurations } from "../schema/durations";
import { isBelowDay, isDuration, isKind, isLink, type Term, type TermOf } from "../terms";
import { bindTest, createComparison, createPeriodTest, isNumeric, maxYearRange, openPeriod } from "./bind-test";
import { toAggregate } from "./create-measure";
import { joinPeriods } from "./periods";
import { defineRule, type RewriteRule } from "./rewrite";

/** Whether the term `after` a number says what the number measures, as in "over 5 items". */
function hasOwnOperand(after: Term | undefined, terms: Term[]): boolean {
  if (after?.kind === "link") return isKind(terms[terms.indexOf(after) + 1], "column");
  return isKind(after, "table", "column", "distinct", "count", "aggregate", "measure");
}

/** The value of a range's first bound in `unit`, that of its second: "between 500 g and 2 kg". */
function convertNumber({ value, measureUnit }: TermOf<"number">, unit: MeasureUnit | undefined): number {
  if (!measureUnit || measureUnit.name === unit?.name) return value;
  const isConvertible = measureUnit.dimension === unit?.dimension && unit.dimension !== "money";
  return isConvertible && measureUnit.size && unit.size ? (value * measureUnit.size) / unit.size : decline();
}

/** Numbers, dates and text become tests, which have no column yet. */
export const testRules: RewriteRule[] = [
  // "Trips under 30 minutes" tests their duration: a stored one, or else the interval from their start to their end.
  defineRule("link? compare|between|number", ([link, first], { catalog, terms, before }) => {
    const number = terms
      .slice(terms.indexOf(first))
      .find((term) => isDuration(term) || !isKind(term, "compare", "between", "number", "and"));
    if (number?.kind !== "number" || hasOwnOperand(terms[terms.indexOf(number) + 1], terms)) return false;
    const compare = first.kind === "compare" ? first : undefined;
    const isDurationVerb = link?.measure === "duration" && !isKind(before, "column", "measure", "not");
    const rows = isDurationVerb ? terms.find((term) => term.kind === "table") : compare && before;
    if (rows?.kind !== "table" || compare?.ofTime || compare?.ofDuration === false) return false;
    const table = catalog.getTable(rows.ref.table);
    const stored = listStoredDurations(table, catalog);
    // "Orders within 30 days" may be the recent ones.
    const mayBeInterval =
      isDurationVerb || compare?.ofDuration || (isBelowDay(number.unit) && compare?.comparison !== "<=");
    const [ref, other] = stored.length === 0 && mayBeInterval ? listIntervals(table, catalog) : stored;
    return ref && !other && [{ kind: "link", role: "with" }, { kind: "column", ref }, first];
  }),
  defineRule("number table|column? bound", ([number, noun, { comparison }]) => [
    createComparison(comparison, number),
    ...(noun ? [noun] : []),
  ]),
  defineRule("period bound", ([date, { comparison }]) => createPeriodTest(date, openPeriod(comparison, date.period))),
  defineRule("between? number and|to number", ([between, low, word, high]) => {
    const measureUnit = high.measureUnit ?? low.measureUnit;
    const bounds = [convertNumber(low, measureUnit), high.value];
    const test: Test = { type: "between", low: Math.min(...bounds), high: Math.max(...bounds) };
    return (
      (between !== undefined || word.kind === "to") && [
        {
          kind: "test",
          test,
          unit: high.unit,
          measureUnit,
          mayBeYear: low.mayBeYear && high.mayBeYear && high.value - low.value <= maxYearRange,
        },
      ]
    );
  }),
  defineRule("period link? versus link? period", ([first, , , , second]) => {
    if (!first.ref || !second.ref || !isSameReference(first.ref, second.ref)) return false;
    const filter = [first, second].map(
      ({ period }): Condition => ({ ref: first.ref as Reference, test: { type: "period", ...period } }),
    );
    return [{ kind: "filter", filter: filter as Filter, isCompared: true }];
  }),
  defineRule("between? period and|to period", ([between, first, word, last]) => {
    const period = (between !== undefined || word.kind === "to") && !last.ref && joinPeriods(first.period, last.period);
    return period && createPeriodTest(first, period);
  }),
  // "Through June" has no start, and "by June" may mean in June or up to it.
  defineRule("to|by period", ([word, date], { terms }) => {
    if (word.kind === "by") decline();
    const hasStart = terms.slice(0, terms.indexOf(word)).some((term) => isKind(term, "period", "number", "between"));
    return hasStart ? decline() : createPeriodTest(date, openPeriod("<=", date.period));
  }),
  defineRule("to", () => [{ kind: "link", role: "in" }]),
  // "Under age 30" is "age under 30".
  defineRule("compare column number|period", ([compare, column, value], { before }) => {
    return before?.kind !== "column" && [column, compare, value];
  }),
  // "Orders over 500" tests their amount.
  defineRule("table compare number", ([table, compare, number], { catalog, after, terms }) => {
    const isBare = !number.unit && !number.measureUnit && !compare.ofTime && !hasOwnOperand(after, terms);
    const ref = isBare && catalog.findAmountColumn(table.ref.table, /^(amount|total|price|(\w+ )?age)$/);
    return ref && [table, { kind: "column", ref }, compare, number];
  }),
  // In "how many payments between 100 and 250", the range is of the amount, unless it may be of an age.
  defineRule("count table test", ([count, table, range], { catalog, after }) => {
    const isBare =
      range.test.type === "between" &&
      !range.unit &&
      !range.measureUnit &&
      !range.mayBeYear &&
      !isKind(after, "table", "column");
    const hasAge = catalog.columns.some(({ words }) => /\b(age|birth)\b/.test(words));
    const amount = isBare && catalog.soleTable && !hasAge && catalog.findAmountColumn(table.ref.table);
    const filter = amount && bindTest(amount, range, catalog);
    return filter && [count, table, ...filter];
  }),
  defineRule("compare number", ([{ comparison, ofTime }, number]) => [
    createComparison(comparison, number, ofTime && number.mayBeYear),
  ]),
  defineRule("compare? period", ([compare, date]) => {
    // "Over 2000" is no date, unless a column of dates is named.
    if (date.ref && compare && !compare.ofTime && compare.comparison !== "=") decline();
    return createPeriodTest(date, openPeriod(compare?.comparison ?? "=", date.period));
  }),
  defineRule("compare aggregate|extreme column?", ([{ comparison }, of, column]) => {
    const aggregate = toAggregate(of);
    const test: Term = { kind: "test", test: { type: "against", comparison, aggregate } };
    return aggregate !== "sum" && (column ? [test, column] : [test]);
  }),
  defineRule("match text", ([{ type }, { text }]) => [{ kind: "test", test: { type, text } }]),
  defineRule("text link column", ([{ text }, link, column]) => {
    return link.role === "in" && [column, { kind: "test", test: { type: "contains", text } }];
  }),
  defineRule("column link? not? number", ([column, link, not, number], { before, after, catalog }) => {
    // In "the largest 3 payments", the number is not a value of the column that the adjective implies.
    // "The first 3 months" is a period, and not 3 rows.
    if (column.ref.guessed && isKind(before, "extreme", "sort"))
      return after?.kind === "column" && isBucketed(after.ref) && decline();
    const counts = after?.kind === "table" || after?.kind === "extreme" || after?.kind === "column";
    if ((counts && (link || after?.kind === "table")) || link?.role === "in") return false;
    // "Revenue 2024" names a year, and "a salary of 2024" an amount.
    return [
      column,
      ...(not ? [not] : []),
      createComparison("=", number, number.mayBeYear && (!isLink(link, "of", "with") || catalog.isMoney(column.ref))),
    ];
  }),
  defineRule(
    "test or number",
    ([first, or, number]) => isNumeric(first.test) && [first, or, createComparison("=", number)],
  ),
  // "How many 3 bedroom houses".
  defineRule("count number column test|table", ([count, number, column, noun], { catalog }) => {
    const condition =
      catalog.isQuantity(column.ref) && !column.plural && bindTest(column.ref, createComparison("=", number), catalog);
    return condition && [count, noun, ...condition];
  }),
  // "PPE not worn" names one flag twice.
  defineRule("test|column not test", ([{ ref }, not, flag]) => {
    const isFlag = flag.test.type === "is" && flag.test.values[0] === true;
    return isFlag && ref && flag.ref && isSameReference(ref, flag.ref) && [not, flag];
  }),

  defineRule("link|and number table|column", ([link, number, noun], { catalog }) => {
    const isAmount = link.kind === "link" ? link.role !== "of" && link.role !== "in" : catalog.isQuantity(noun.ref);
    return isAmount && !number.mayBeYear && [link, createComparison("=", number), noun];
  }),
  // "Admin is false", where the flag's name alone means true.
  defineRule("test link? test", ([flag, , { test, ref }]) => {
    const isFlag = flag.test.type === "is" && flag.ref && flag.test.values[0] === true;
    return isFlag && !ref && test.type === "is" && [{ ...flag, test }];
  }),
  defineRule("test table|column? versus link? not? test", ([first, , , , not, second]) => {
    if (
      first.test.type !== "is" ||
      second.test.type !== "is" ||
      !first.ref ||
      !second.ref ||
      !isSameReference(first.ref, second.ref)
    )
      return false;
    if (first.ref.part) {
      const isWholeWeek = new Set([...first.test.values, ...second.test.values]).size === 7;
      return isWholeWeek && !not
        ? [{ kind: "group", ref: { ...first.ref, splitsWeekend: true } }]
        : decline("unsupported_analysis");
    }
    // "Active versus inactive" compares every value.
    if (not) return [{ kind: "group", ref: first.ref }];
    return [
      { ...first, test: { type: "is", values: [...first.test.values, ...second.test.values] }, isCompared: true },
    ];
  }),
  defineRule("both? test or|and link? test", ([both, first, word, , second]) => {
    if (first.test.type !== "is" || second.test.type !== "is" || !first.ref || !second.ref) return false;
    const all = both ? "surely" : word.kind === "and" ? "perhaps" : undefined;
    const test: Test = { type: "is", values: [...first.test.values, ...second.test.values], all };
    return isSameReference(first.ref, second.ref) && [{ ...first, test }];
  }),
];
