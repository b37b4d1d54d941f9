import { decline } from "../decline";
import {
  type Filter,
  isRows,
  isSameColumn,
  isSameReference,
  listReferences,
  type Order,
  type Reference,
} from "../request";
import type { Catalog } from "../schema/catalog";
import { getWordRoot } from "../schema/column-names";
import { getTermReference, isKind, isLink, type Term, type TermOf } from "../terms";
import { isModifier, type ParseCursor } from "./attachment";
import type { RequestDraft } from "./draft";
import { getPeriodUnit } from "./periods";

function assignOnce<Key extends keyof RequestDraft>(draft: RequestDraft, key: Key, value: RequestDraft[Key]): void {
  if (draft[key] !== undefined) decline();
  draft[key] = value;
}

export function readClause(term: Term, draft: RequestDraft, cursor: ParseCursor): unknown {
  if (["measure", "order", "key"].includes(term.kind)) cursor.isInOutputList = false;
  if (["ask", "and", "versus"].includes(term.kind)) cursor.isInOutputList = true;
  switch (term.kind) {
    case "ask":
    case "and":
      return;
    case "count":
      return readCount(draft, cursor);
    case "link":
      return readLink(term, draft, cursor);
    case "table":
      return readTable(term, draft, cursor);
    case "column":
      return readColumn(term, draft, cursor);
    case "peak":
      return readPeak(term, draft, cursor);
    case "measure":
      // In "the longest average wait", the adjective belongs to the measure and implies no column of its own.
      if (isKind(cursor.peek(-1), "peak")) decline();
      return draft.outputs.push(term.ref);
    case "group": {
      const ref = { ...term.ref };
      // "Average visits per doctor per day" averages across the days.
      if (term.isPer && (!draft.perGroup || ref.unit)) draft.perGroup = ref;
      return draft.groups.push(ref);
    }
    case "aggregate":
      return cursor.terms.every((other) => isKind(other, "aggregate", "amend", "ask")) &&
        cursor.terms.some((other) => isKind(other, "amend"))
        ? assignOnce(draft, "amendedAggregate", term)
        : decline();
    case "rollup":
      return assignOnce(draft, "rollupAggregate", term.aggregate);
    case "filter":
      if (term.isCompared) draft.groups.push(getComparedGroup(term.filter));
      cursor.isInOutputList &&= draft.outputs.length === 0;
      return (
        draft.filters.some((filter) => JSON.stringify(filter) === JSON.stringify(term.filter)) ||
        draft.filters.push(term.filter)
      );
    case "key":
      return draft.sort && !draft.top ? decline() : draft.keys.push({ ...term.ref });
    case "order":
      draft.isDirectionImplied = term.descending === undefined;
      return assignOnce(draft, "order", { ref: term.ref, descending: term.descending ?? false, next: term.next });
    case "top":
    case "sort":
    case "common":
      return assignOnce(draft, term.kind, term);
    case "distinct":
    case "everything":
    case "random":
    case "both":
    case "who":
      return Object.assign(draft, { [term.kind]: true });
    case "amend":
      return Object.assign(draft, { amends: draft.outputs.length === 0 || !cursor.peek(1) || decline() });
    case "versus":
      return assignOnce(draft, "chart", "scatter");
    case "zeros":
      return assignOnce(draft, "zeros", term.included);
    case "chart":
      return assignOnce(draft, "chart", term.chart);
    case "about":
      return assignOnce(draft, "about", term.text);
    default:
      decline();
  }
}

/** "2024 versus 2025" groups by year, and "A versus B" by their column. */
function getComparedGroup(filter: Filter): Reference {
  const [{ ref, test }] = filter;
  if (test.type !== "period") return ref;
  const units = new Set(filter.map((condition) => condition.test.type === "period" && getPeriodUnit(condition.test)));
  const [unit] = units;
  return units.size === 1 && unit ? { ...ref, unit } : decline("unsupported_analysis");
}

function readLink({ role, measure }: TermOf<"link">, draft: RequestDraft, cursor: ParseCursor): void {
  const { terms, position, peek, catalog } = cursor;
  if (draft.outputs.length > 0 && !isKind(peek(-1), "and")) cursor.isInOutputList = false;
  if (role !== "verb") return;
  // Clients who "booked in 2025" are not those that were created in 2025.
  const next = peek(1);
  const date = measure && next?.kind === "filter" && next.filter[0].ref.guessed ? next.filter[0].ref : undefined;
  if (
    date &&
    catalog.getTable(date.table).label.length > 0 &&
    /creat|join|sign|regist|hire/.test(catalog.getColumn(date).words)
  )
    decline();
  // A verb is accounted for by two things that it relates. With no object, it is a condition that nothing here tests.
  const hasObject = terms.slice(position + 1).some((term) => !isKind(term, "ask", "and", "link", "sort", "order"));
  if (!hasObject && (terms.filter(getTermReference).length < 2 || isKind(peek(-1), "and"))) decline();
}

function readTable({ ref, plural }: TermOf<"table">, draft: RequestDraft, cursor: ParseCursor): void {
  const { terms, position, peek } = cursor;
  const { outputs } = draft;
  const next = peek(1);
  const qualifies = next?.kind === "column" && !next.verb && cursor.isInOutputList;
  const previous = peek(-2);
  const listed = isKind(peek(-1), "and") && isKind(previous, "table", "column", "measure");
  // "Who has orders?" does not ask for the orders.
  if (draft.who && outputs.length === 0 && isKind(peek(-1), "link")) decline();
  // "The phones of customers and staff" and "how many A and B" ask for two queries.
  const continuesList = isKind(previous, "column") || (previous?.kind === "table" && outputs.includes(previous.ref));
  if (listed && !qualifies && !continuesList) decline();
  const measured = outputs.length > 0 && outputs.every((output) => output.aggregate);
  if (!qualifies && (outputs.length === 0 || listed)) outputs.push(ref);
  const columns = outputs.filter((output) => output.column !== undefined && !output.aggregate);
  const before = terms.slice(0, position).findLast((term) => !isModifier(term));
  const owns = isLink(before, "of", "in") && draft.filters.length === 0;
  const isSubject = columns.length === 0 || owns || columns.some((column) => column.table === ref.table);
  if (draft.subject === undefined && !measured && isSubject) Object.assign(draft, { subject: ref.table, plural });
  else draft.mentions.push(ref.table);
  if (isKind(before, "link") && !isLink(before, "of")) draft.had.push(ref.table);
  cursor.isInOutputList = qualifies;
}

function getFirstRoot(ref: Reference, catalog: Catalog): string {
  return getWordRoot(catalog.getColumn(ref).words.split(" ")[0] ?? "");
}

function readColumn(
  { ref, verb, plural }: TermOf<"column">,
  draft: RequestDraft,
  { terms, peek, isInOutputList, catalog }: ParseCursor,
): void {
  const { isTime, mayBeNull, zeroShare, isKey, field } = catalog.getColumn(ref);
  const isFlag = field?.valueType === "boolean";
  const hasValue: Filter = [
    isFlag
      ? { ref, test: { type: "is", values: [true] } }
      : { ref, test: catalog.createAbsenceTest(ref), negated: true },
  ];
  if (verb && isTime && !isKind(peek(-1), "and", "ask", undefined)) {
    // "Shipped" orders have a date of shipping, and it is the date that "when" or "each month" speaks of.
    if (terms.map(getTermReference).some((other) => other?.guessed && !isSameColumn(other, ref))) decline();
    const conjunct = isKind(peek(1), "and") ? peek(2) : undefined;
    if (conjunct?.kind === "column" || (conjunct?.kind === "filter" && conjunct.filter[0].test.type !== "exists"))
      decline();
    // "Departed late" is not about the arrival date.
    const next = peek(1);
    if (
      next?.kind === "filter" &&
      next.filter.some(
        (condition) =>
          condition.test.type === "column" &&
          catalog.getColumn(condition.ref).isTime &&
          !isSameColumn(condition.ref, ref),
      )
    )
      decline();
    // In "shipped to Oslo", the verb only selects the column ship_city.
    const object = isLink(next, "in") ? peek(2) : undefined;
    const isRole =
      object?.kind === "filter" &&
      object.filter[0].test.type === "is" &&
      getFirstRoot(object.filter[0].ref, catalog) === getFirstRoot(ref, catalog);
    if (mayBeNull && !isRole) draft.filters.push(hasValue);
    return;
  }
  if (isKind(peek(-1), "column") || (verb && (isKey || (isTime && draft.share)))) decline();
  // In "active chefs", the flag is an adjective and not an output.
  if (isFlag && isKind(peek(1), "filter", "table")) decline();
  // In "how many have a battery and financing", the last column is a condition too.
  const isConjunct = isKind(peek(-1), "and") && isKind(peek(-2), "filter");
  if (isConjunct && (isFlag || (!catalog.isQuantity(ref) && draft.outputs.some(({ aggregate }) => aggregate))))
    decline();
  if (isInOutputList || (draft.change && draft.top && catalog.isQuantity(ref) && draft.outputs.length === 1)) {
    // "Which customers …? Show their ids."
    if (isKind(peek(-1), "ask")) draft.outputs = draft.outputs.filter((output) => !isRows(output));
    if (draft.outputs.some((output) => isSameReference(output, ref)) && isKind(peek(-1), "and"))
      draft.attachmentCost += 1;
    if (draft.outputs.length === 0 && catalog.soleTable)
      draft.plural =
        Boolean(plural) &&
        !/(sales|earnings)$/.test(catalog.getColumn(ref).words) &&
        !(catalog.isQuantity(ref) && /s$/.test(catalog.getColumn(ref).words));
    draft.outputs.push(ref);
  } else if (listReferences(draft).some((explicit) => isSameColumn(explicit, ref))) {
    if (isKind(peek(1), "table", "filter") && !isKind(peek(-1), "filter")) decline();
    // A date that is named again adds nothing, but "the first 3 months" of a period is only a part of it.
    if (ref.unit && isKind(peek(-1), "top")) decline();
  } else {
    // "Employees with a bonus".
    const endsClause = isKind(peek(1), "ask", "group", "key", "order", undefined);
    draft.filters.push(
      (isLink(peek(-1), "with") || (isLink(peek(-1), "verb") && catalog.soleTable && !plural)) &&
        endsClause &&
        !(plural && isKey) &&
        (mayBeNull || zeroShare > 0)
        ? hasValue
        : decline(),
    );
  }
}

/** "… and how many are there?" adds a count of the rows to the outputs, unless they have one. */
function readCount(draft: RequestDraft, { terms, peek, isInOutputList, focus, catalog }: ParseCursor): void {
  const isAlone = terms.every((term) => isKind(term, "count", "ask", "and", "link"));
  // In a single sheet, "count by region" can only count its rows.
  draft.counts =
    isAlone ||
    (catalog.soleTable !== undefined &&
      terms.every((term) => isKind(term, "count", "ask", "and", "link", "filter", "group", "key")));
  if (draft.counts) return;
  const [first] = draft.outputs;
  if (!isInOutputList || !first || !isKind(peek(isKind(peek(1), "link") ? 2 : 1), "ask", "and", undefined)) decline();
  if (draft.common || listReferences(draft).some((ref) => ref.aggregate === "count")) return;
  draft.outputs.push({ table: first.column && !draft.order ? (focus ?? first.table) : decline(), aggregate: "count" });
}

/** "What is the highest price?" asks for a value; "the product with the highest price" for a row. */
function readPeak({ ref, descending }: Order, draft: RequestDraft, cursor: ParseCursor): void {
  const next = cursor.peek(1);
  const qualifies = next?.kind === "table" || next?.kind === "column";
  if (
    !qualifies &&
    ref.aggregate === "sum" &&
    draft.outputs.length === 0 &&
    !cursor.terms.some((term) => isKind(term, "group", "key", "table", "column"))
  )
    decline();
  // "Which platform gets the most likes" asks for the platform.
  const isRanking = isKind(cursor.peek(-1), "column", "table") && cursor.terms[0]?.kind === "ask";
  if (
    cursor.isInOutputList &&
    !isRanking &&
    !qualifies &&
    !ref.aggregate &&
    !ref.isMetric &&
    !draft.top &&
    !draft.who
  ) {
    draft.outputs.push({ ...ref, aggregate: descending ? "max" : "min" });
  } else {
    assignOnce(draft, "order", { ref, descending });
    draft.peak = qualifies && next.plural && draft.outputs.length === 0 ? "several" : "one";
  }
  cursor.isInOutputList &&= draft.outputs.length === 0;
}
