import { tickStep } from "d3-array";
import { decline } from "../decline";
import { type Condition, isSameReference, type Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import type { CatalogColumn } from "../schema/catalog-table";
import { getTermReference, isDuration, isKind, isLink, type Term, type TermOf } from "../terms";
import { createPresenceFilter } from "./bind-test";
import type { RequestDraft } from "./draft";
import { removePercentUnit } from "./percent-unit";
import { selectTimeColumn } from "./select-time-column";

const maxUnbinnedValues = 12;

function removeTerms<Kind extends Term["kind"]>(terms: Term[], kind: Kind): TermOf<Kind>[] {
  const removed = terms.filter((term): term is TermOf<Kind> => term.kind === kind);
  terms.splice(0, terms.length, ...terms.filter((term) => term.kind !== kind));
  return removed;
}

/** The references in the predicate of "what percentage of X are Y", or between "percentage" and the first grouping. */
function findShareFocus(terms: Term[], shareIndex: number): Reference[] {
  const rest = terms.slice(shareIndex + 1);
  const nounIndex = rest.findIndex((term) => isKind(term, "table", "column", "test"));
  const findAfterNoun = (isBoundary: (term: Term) => boolean): number =>
    rest.findIndex((term, index) => index > nounIndex && isBoundary(term));
  const boundary = [
    findAfterNoun((term) => term.kind === "copula"),
    findAfterNoun((term) => isLink(term, "with", "verb", "trade")),
    // In "of paid orders shipped within 2 days", the predicate starts at the verb that has the duration.
    rest.findIndex(
      (term, index) =>
        index > nounIndex && term.kind === "column" && term.isPast && rest.slice(index + 1, index + 4).some(isDuration),
    ),
  ].find((index) => index >= 0);
  const isBeforeShare = nounIndex < 0 || isKind(rest[0], "by", "each");
  const scope = isBeforeShare ? terms.slice(0, shareIndex) : rest.slice(boundary ?? 0);
  const firstCondition = scope.findIndex(
    (term) => isKind(term, "test", "filter", "number") || (term.kind === "column" && term.verb),
  );
  // In "were refunded in Germany", the last condition narrows the whole.
  const end = scope.findIndex(
    (term, index) =>
      (isKind(term, "by", "each") && index > 1) ||
      (firstCondition >= 0 && index > firstCondition && isLink(term, "in")),
  );
  return scope.slice(0, end < 0 ? undefined : end).flatMap((term) => getTermReference(term) ?? []);
}

function isOutcomeDate({ kind, nullShare, words }: CatalogColumn): boolean {
  return kind === "date" && nullShare > 0 && /^(complet|cancel|return|resol|churn|activat|graduat)/.test(words);
}

/** "Refund rate" is the share of rows that are refunded. */
function extractShare(terms: Term[], catalog: Catalog): Partial<RequestDraft> {
  const rateIndex = terms.findIndex(({ kind }) => kind === "rate");
  const event = terms[rateIndex - 1];
  // "Completion rate" is the share of rows that have a completion date, and a flag's rate that of its true rows.
  if (event?.kind === "column" && isOutcomeDate(catalog.getColumn(event.ref)))
    terms[rateIndex - 1] = createPresenceFilter(event.ref);
  else if (event?.kind === "column" && catalog.getColumn(event.ref).field?.valueType === "boolean")
    terms[rateIndex - 1] = { kind: "test", ref: event.ref, test: { type: "is", values: [true] } };
  const condition = terms[rateIndex - 1] ?? terms[rateIndex + 2];
  const focus =
    rateIndex >= 0 && condition && isKind(condition, "test", "filter") ? getTermReference(condition) : undefined;
  if (focus) {
    if (focus.aggregate) decline();
    removePercentUnit(terms, "rate");
    if (terms[rateIndex]?.kind !== "rate") decline();
    // The measure precedes the condition, so that "highest refund rate" ranks by it.
    terms.splice(rateIndex, 1);
    terms.splice(Math.max(0, rateIndex - 1), 0, { kind: "measure", ref: catalog.getRowCount(focus.table, focus) });
    return { share: true, shareFocus: [focus] };
  }
  const shareIndex = terms.findIndex(({ kind }) => kind === "share");
  if (shareIndex < 0) return {};
  // In "what percent of members are active", the flag is a condition.
  for (const [index, term] of terms.entries()) {
    const isPredicate =
      index > shareIndex && (isKind(terms[index - 1], "copula", "not") || isLink(terms[index - 1], "with"));
    if (
      isPredicate &&
      term.kind === "column" &&
      catalog.getColumn(term.ref).field?.valueType === "boolean" &&
      !isKind(terms[index + 1], "test", "number", "compare", "copula")
    )
      terms[index] = { kind: "test", ref: term.ref, test: { type: "is", values: [true] } };
  }
  const shareFocus = findShareFocus(terms, shareIndex);
  // "Highest percentage of X" and "number and percentage of X" count the rows.
  if (isKind(terms[shareIndex - 1], "extreme")) terms.splice(shareIndex + 1, 0, { kind: "count", question: true });
  else if (isKind(terms[shareIndex - 1], "and")) terms.splice(shareIndex - 1, 1);
  removeTerms(terms, "share");
  return { share: true, shareFocus };
}

function toCondition(term: TermOf<"period" | "test">): Condition {
  return { ref: term.ref ?? decline(), test: term.kind === "test" ? term.test : { type: "period", ...term.period } };
}

/** Removes the two values of one column that a difference is between: "between North and South", "for A than for B". */
function extractComparedValues(terms: Term[]): TermOf<"test">[] {
  for (const [index, word] of terms.entries()) {
    if (!isKind(word, "and", "versus")) continue;
    const second = terms[index + (isKind(terms[index + 1], "link") ? 2 : 1)];
    if (second?.kind !== "test" || !second.ref) continue;
    const { ref } = second;
    // In "did A spend on fuel than B", other words stand between the first value and "than".
    const first = terms
      .slice(word.kind === "versus" ? 0 : Math.max(0, index - 1), index)
      .findLast((term): term is TermOf<"test"> => term.kind === "test" && isSameReference(term.ref ?? ref, ref));
    if (!first?.ref) continue;
    // The verb in "did A make than B" goes with its subject.
    const from = isKind(terms[index - 1], "link") ? index - 1 : index;
    terms.splice(from, terms.indexOf(second) - from + 1);
    const start = terms.indexOf(first);
    const hasPrefix = isKind(terms[start - 1], "between");
    // "How many more weddings than galas" counts the rows that hold the values.
    const isCounted = isKind(terms[start - 1], "count") && !isKind(terms[start + 1], "table", "column");
    const rows: Term[] = isCounted ? [{ kind: "table", ref: { table: ref.table }, plural: true }] : [];
    terms.splice(start - Number(hasPrefix), 1 + Number(hasPrefix), ...rows);
    return [first, second];
  }
  return [];
}

/** "Growth from 2024 to 2025" compares two periods. Any other growth is a series, or is resolved from a filter. */
function extractChange(terms: Term[]): Partial<RequestDraft> {
  removePercentUnit(terms, "change");
  // "Grew the most" and "highest growth" rank by the percentage change.
  const growthIndex = terms.findIndex((term) => term.kind === "change" && term.isGrowth);
  const extreme =
    growthIndex < 0
      ? undefined
      : terms.slice(Math.max(0, growthIndex - 2), growthIndex + 2).find((term) => term.kind === "extreme");
  if (extreme) {
    terms.splice(terms.indexOf(extreme), 1);
    terms.unshift({ kind: "top", descending: extreme.descending, limit: 1 });
  }
  const changes = removeTerms(terms, "change");
  if (changes.length === 0) return {};
  const unit = changes.find((change) => change.unit)?.unit;
  const [minuend, subtrahend] = unit || changes.some(({ isGrowth }) => isGrowth) ? [] : extractComparedValues(terms);
  if (minuend && subtrahend) return { change: { periods: [toCondition(subtrahend), toCondition(minuend)] } };
  const [first, second, third] = terms.filter((term) => term.kind === "period");
  const isSeries = unit !== undefined || terms.some((term) => getTermReference(term)?.unit);
  // A difference that is not between two periods must not become the change from one month to the next.
  const isBetweenOthers = !second && terms.some((term) => isKind(term, "versus", "between"));
  if (changes.some(({ isDifference }) => isDifference) && (isBetweenOthers || (!first && !isSeries))) decline();
  if (!first || !second || third || isSeries)
    return { change: { unit, showsDifference: changes.find((change) => change.showsDifference)?.showsDifference } };
  const start = terms.indexOf(first) - (isKind(terms[terms.indexOf(first) - 1], "between") ? 1 : 0);
  if (
    !terms
      .splice(start, terms.indexOf(second) - start + 1)
      .every((term) => isKind(term, "period", "to", "and", "versus", "between", "link", "compare"))
  )
    decline();
  const [base, compared] = String(first.period.from) < String(second.period.from) ? [first, second] : [second, first];
  return { change: { periods: [toCondition(base), toCondition(compared)] } };
}

/** "Salary distribution" and "by age band" group by bins; "status breakdown" groups by value. */
function rewriteDistribution(terms: Term[], catalog: Catalog): void {
  const index = terms.findIndex(({ kind }) => kind === "distribution");
  const markers = removeTerms(terms, "distribution");
  if (markers.length === 0) return;
  const width = markers.find(({ binWidth }) => binWidth)?.binWidth;
  const next = terms.slice(index).find((term) => !isKind(term, "link", "table", "test"));
  const term = [terms[index - 1], next].find((each) => each?.kind === "column");
  const hasGrouping = terms.some((each) => isKind(each, "by", "each", "group"));
  if (!term && hasGrouping) return;
  if (!term) decline();
  const termIndex = terms.indexOf(term);
  const isGroupKey = isKind(terms[termIndex - 1], "by", "each");
  if (hasGrouping && !isGroupKey) {
    if (!markers[0]?.isCategorical && catalog.isQuantity(term.ref) && !catalog.isMoney(term.ref))
      decline("unsupported_analysis");
    return;
  }
  const { min, max, mayBeNull, distinct = Number.POSITIVE_INFINITY } = catalog.getColumn(term.ref);
  const isBinned = catalog.isQuantity(term.ref) && (width !== undefined || distinct > maxUnbinnedValues);
  if (isBinned && markers[0]?.isCategorical && !isGroupKey && !width) decline();
  const binWidth = isBinned
    ? (width ?? tickStep(Number(min), Number(max), 10)) || decline("unsupported_analysis")
    : undefined;
  const hasSubject = terms.some((each) => each !== term && isKind(each, "table", "column", "count"));
  const count: Term[] = hasSubject ? [] : [{ kind: "measure", ref: catalog.getRowCount(term.ref.table) }];
  // A histogram has no bin for NULL.
  const hasValue = isBinned && !isGroupKey && mayBeNull ? [createPresenceFilter(term.ref)] : [];
  terms.splice(
    termIndex - Number(isGroupKey),
    1 + Number(isGroupKey),
    ...count,
    { kind: "group", ref: { ...term.ref, binWidth } },
    ...hasValue,
  );
}

/** "Compare A and B" and "A and B respectively" are "A versus B". */
function rewriteComparison(terms: Term[]): void {
  const isContent = (term: Term): boolean => !isKind(term, "ask", "link");
  const [first, last] = [terms.findIndex(isContent), terms.findLastIndex(isContent)];
  const endsWithMarker =
    isKind(terms[last], "versus") || (isKind(terms[last], "each") && isKind(terms[last - 1], "test"));
  const index = isKind(terms[first], "versus") ? first : endsWithMarker ? last : undefined;
  if (index === undefined || (isKind(terms[index + 1], "period") && terms.length < index + 3)) return;
  terms.splice(index, 1);
  for (const [position, term] of terms.entries()) {
    const isBetweenValues =
      isKind(terms[position + 1], "test", "period") && isKind(terms[position - 1], "test", "period");
    if (isBetweenValues && (isKind(term, "and", "to") || isLink(term, "with"))) terms[position] = { kind: "versus" };
  }
}

/** Removes the terms that modify the whole question, wherever they stand in it, and returns what they ask for. */
export function extractModifiers(terms: Term[], catalog: Catalog): Partial<RequestDraft> {
  rewriteComparison(terms);
  selectTimeColumn(terms, catalog);
  const timeColumn = terms.flatMap((term) => ("timeColumn" in term && term.timeColumn) || [])[0];
  const modifiers: Partial<RequestDraft> = { timeColumn, ...extractChange(terms), ...extractShare(terms, catalog) };
  removeTerms(terms, "copula");
  rewriteDistribution(terms, catalog);
  const [running] = removeTerms(terms, "running");
  if (running)
    modifiers.running = { aggregate: running.aggregate, periodCount: running.periodCount, unit: running.unit };
  if (removeTerms(terms, "new").length > 0) modifiers.isNew = true;
  if (terms.some((term) => term.kind === "each" && term.isAdded)) modifiers.addsGroups = true;
  modifiers.hasAmountVerb = terms.some((term) => term.kind === "column" && term.verb && catalog.isMoney(term.ref));
  if (terms.some((term) => isLink(term, "trade"))) modifiers.traded = true;
  return modifiers;
}
