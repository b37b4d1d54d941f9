import type { PlannedRequest } from "./languages/language";
import type { Link, LinkContext } from "./links/link";
import { isBucketed, isRows, isSameColumn, listReferences, type Reference } from "./request";
import type { Catalog } from "./schema/catalog";
import type { CatalogColumn } from "./schema/catalog-table";

export interface LinkedRequest extends PlannedRequest {
  links: Link[];
}

const outflowValue = /^(refund|expense|withdrawal|debit|payout|fee|chargeback)s?$/i;

/** Where outflows are stored as negative amounts, the biggest expense is the lowest, and a total nets off the income. */
function misreadsSign({ request, links, catalog }: LinkedRequest): boolean {
  const conditions = request.filters.flat();
  const selectsOutflows = conditions.some(
    ({ test, negated }) =>
      !negated && test.type === "is" && test.values.every((value) => outflowValue.test(`${value}`)),
  );
  const signed = listReferences(request).filter((ref) => {
    if (!catalog.isQuantity(ref) || catalog.getDefaultAggregate(ref) !== "sum") return false;
    const { samples, min } = catalog.getColumn(ref);
    const isMostlyNegative = samples.filter((value) => Number(value) < 0).length > samples.length / 2;
    return isMostlyNegative || (selectsOutflows && Number(min) < 0);
  });
  const isFiltered = conditions.some(({ test }) => test.type === "is");
  const isRanked =
    request.order !== undefined || signed.some(({ aggregate }) => aggregate !== "sum" && aggregate !== "avg");
  // Every negative amount is "under 50", and none is "over 50".
  const hasPositiveBound = conditions.some(
    ({ ref, test }) =>
      signed.includes(ref) &&
      test.type === "compare" &&
      test.value > 0 &&
      (selectsOutflows || test.comparison.startsWith("<")),
  );
  return hasPositiveBound || (signed.length > 0 && (isFiltered ? isRanked : links.some((link) => link.cost > 1)));
}

/** Whether a period is applied to a date that the question does not name and that cannot answer it. */
function misreadsPeriod({ request, plan, links, catalog }: LinkedRequest, today: string): boolean {
  const namesEvent = links.some(({ terms }) =>
    terms.some((term) => term.kind === "new" || (term.kind === "column" && term.verb)),
  );
  const testsActivity = request.filters
    .flat()
    .some(({ test }) => test.type === "is" && /^active$/i.test(String(test.values[0])));
  const sumsRate = plan.measures.some(
    (ref) => ref.aggregate === "sum" && /\b(salary|wage|rent|monthly|annual|mrr)\b/.test(catalog.getColumn(ref).words),
  );
  return request.filters.flat().some(({ ref, test }) => {
    if (test.type !== "period") return false;
    const { words, max } = catalog.getColumn(ref);
    // A future period that the data does not reach asks for a forecast.
    if ((test.from ?? "") > today && !(String(max) > today)) return true;
    // The salaries paid in 2025, and the employees in 2025, are not those of the people hired in 2025.
    return (
      ref.guessed &&
      !namesEvent &&
      (/\bhire/.test(words) ||
        ((sumsRate || testsActivity || /staff|employee/.test(catalog.getTable(ref.table).words)) &&
          /\b(start|join)/.test(words)))
    );
  });
}

const endedState = /\b(retired|lost|stolen|disposed|sold|churned|cancell?ed|terminated|resigned|expired|graduated)\b/i;
const minEntityCount = 20;
/** Dates on which something that lasts begins, so that later events of the row have other dates. */
const startDateName = /^(?:date (?:of )?)?(purchase|acqui|hire|start date|join|sign ?up|regist|enrol|intake)/;

/** Whether a later event is dated by the start of its row: "retired in 2025" and "repair cost by year" by a purchase date. */
function misdatesEvent({ request, plan, catalog }: LinkedRequest): boolean {
  const conditions = request.filters.flat();
  const dates = [
    ...conditions.filter(({ test }) => test.type === "period").map(({ ref }) => ref),
    ...plan.groupBy.filter(isBucketed),
  ];
  return dates.some((date) => {
    const event = date.guessed && startDateName.exec(catalog.getColumn(date).words)?.[1];
    const { words, columns } = catalog.getTable(date.table);
    // In a table of purchases or trips, the date is that of the whole row.
    if (
      !event ||
      words.includes(event) ||
      /order|sale|transaction|trip|session|booking|appointment|reservation|event/.test(words)
    )
      return false;
    const isEnded = conditions.some(
      ({ ref, test, negated }) =>
        !negated &&
        test.type === "is" &&
        ref.table === date.table &&
        endedState.test(`${ref.column} ${test.values[0]}`),
    );
    const amounts = columns.filter(({ ref }) => catalog.isCurrency(ref));
    const isOwn = (column: CatalogColumn): boolean => column.words.startsWith(event);
    const isOtherAmount = (ref: Reference): boolean =>
      amounts.some(isOwn) && amounts.some((column) => isSameColumn(column.ref, ref) && !isOwn(column));
    return isEnded || plan.measures.some(isOtherAmount);
  });
}

/** Whether a total repeats an attribute of a coarser entity, as a sheet of bills repeats each owner's floor area. */
function sumsRepeatedAttribute(ref: Reference, catalog: Catalog): boolean {
  const { distinct = 0, min, max, words, field } = catalog.getColumn(ref);
  const { columns, rowCount, estimated } = catalog.getTable(ref.table);
  // Small integers and list prices have few values for other reasons.
  const isSparse =
    distinct >= minEntityCount && (rowCount ?? 0) >= 2 * distinct && Number(max) - Number(min) > 2 * distinct;
  if (!isSparse || estimated || field?.grainEntity || /price|cost|fee|charge/.test(words)) return false;
  return columns.some(
    (column) =>
      (column.kind === "text" || column.isKey) &&
      column.name !== ref.column &&
      distinct <= (column.distinct ?? 0) &&
      distinct >= 0.9 * (column.distinct ?? 0),
  );
}

/** Whether a question about the present, as with "currently", would also select the rows that are no longer active. */
function includesInactiveRows({ request, plan, catalog }: LinkedRequest, question: string): boolean {
  if (!/\b(currently|still|right now|at the moment)\b|目前|现在|当前/i.test(question)) return false;
  const states = catalog
    .getTable(plan.root)
    .columns.filter(
      ({ words, samples }) =>
        /^(is )?active$|^(terminat|exit|cancel|churn)\w* date$/.test(words) ||
        samples.some((value) => /^(active|在职)$/i.test(String(value))),
    );
  return (
    states.length > 0 && !listReferences(request).some((ref) => states.some((state) => isSameColumn(state.ref, ref)))
  );
}

/** Whether the words have a second meaning that only the user can rule out. */
export function needsConfirmation(evidence: LinkedRequest, { question, today }: LinkContext): boolean {
  const {
    plan: { measures, order, limit },
    request,
    links,
    catalog,
  } = evidence;
  const sums = measures.filter(
    (ref) => ref.aggregate === "sum" && !catalog.isMoney(ref) && !ref.formula && !ref.isMetric,
  );
  return (
    links.some(({ ignoresValue }) => ignoresValue) ||
    misreadsSign(evidence) ||
    misreadsPeriod(evidence, today) ||
    misdatesEvent(evidence) ||
    includesInactiveRows(evidence, question) ||
    sums.some((ref) => sumsRepeatedAttribute(ref, catalog)) ||
    // The value of some rows is not a list of them.
    (/\b(value|worth) of\b/i.test(question) && request.outputs.every(isRows)) ||
    // "Insurance charge" may be a charge that no column holds, and not that of the insured rows.
    links.some(({ cost, terms: [term] }, index) => {
      const next = links[index + 1]?.terms[0];
      const isDerivedFlag =
        term?.kind === "test" && term.test.type === "is" && term.test.values[0] === true && cost >= 0.5;
      return isDerivedFlag && next?.kind === "column" && catalog.isQuantity(next.ref);
    }) ||
    // The highest rank may be 1.
    [...measures, ...(order && limit ? [order.ref] : [])].some(({ column = "" }) => /rank(ing)?$/i.test(column)) ||
    // "Over 50" may be in dollars where the column is in cents.
    (!/cents/i.test(question) &&
      request.filters.flat().some(({ ref, conversion }) => !conversion && /cents$/i.test(ref.column ?? ""))) ||
    // "1.000" is a thousand in much of the world.
    /(?<![\d.,])[1-9]\d{0,2}\.\d\d0(?![\d.]\d|\d)/.test(question) ||
    // The value of a stock is not its quantity.
    (/\bvalue\b/i.test(question) && sums.some(({ column = "" }) => !/value/i.test(column)))
  );
}
