import { decline } from "../decline";
import { createEmptyRequest } from "../request";
import type { Catalog } from "../schema/catalog";
import { getTermReference, isKind, isLink, type Term } from "../terms";
import { getAttachmentCost, type ParseCursor } from "./attachment";
import type { RequestDraft } from "./draft";
import { filterRules, logicRules } from "./filter-rules";
import { formulaRules, operatorRules } from "./formula-rules";
import { aggregateRules, shapeRules } from "./measure-rules";
import { extractModifiers } from "./modifiers";
import { normalizationRules } from "./normalization-rules";
import { readClause } from "./read-clause";
import { bindDocumentConditions } from "./resolve-line-items";
import { testRules } from "./value-rules";

const rules = [
  ...normalizationRules,
  ...formulaRules,
  ...testRules,
  ...aggregateRules,
  ...operatorRules,
  ...filterRules,
  ...logicRules,
  bindDocumentConditions,
  ...shapeRules,
];

/** Combines terms by the grammar's rules, then reads the clauses from left to right. */
export function parseTerms(words: Term[], catalog: Catalog): RequestDraft {
  const terms = [...words];
  if (endsWithPassiveVerb(terms)) decline();
  const modifiers = extractModifiers(terms, catalog);
  // In "Sort the names by price", the opening word only asks.
  const key = terms.findIndex(({ kind }, index) => index > 1 && (kind === "by" || kind === "sort"));
  if (terms[0]?.kind === "sort" && key > 0) terms.splice(key - 1, 0, terms.shift() as Term);
  for (const apply of rules) apply(terms, catalog);

  const via = words.flatMap((word) => (word.kind === "table" && word.via) || []);
  const draft: RequestDraft = { ...createEmptyRequest(), via, keys: [], attachmentCost: 0, ...modifiers };
  const cursor: ParseCursor = {
    terms,
    catalog,
    position: 0,
    isInOutputList: true,
    peek: (step) => terms[cursor.position + step],
  };
  for (const [position, term] of terms.entries()) {
    cursor.position = position;
    draft.attachmentCost += getAttachmentCost(term, cursor, draft.subject);
    const named = getTermReference(term);
    if (named && named.column === undefined) cursor.focus = named.table;
    readClause(term, draft, cursor);
  }
  // "Which cities do we have customers in" lists each once.
  const [opening, noun, next] = words;
  const isCategory =
    noun?.kind === "column" &&
    noun.plural &&
    !catalog.isQuantity(noun.ref) &&
    !catalog.isLabel(noun.ref) &&
    catalog.getColumn(noun.ref).repeats;
  const isListed = isLink(opening, "with") || (opening?.kind === "ask" && isLink(next, "with", "verb", "trade"));
  if (isListed && isCategory && draft.outputs.length === 1 && !draft.order && !draft.top) draft.distinct = true;
  return draft;
}

/** In "how many open claims were assigned", the verb relates no two tables, so it is a condition that no column tests. */
function endsWithPassiveVerb(terms: Term[]): boolean {
  const [copula, verb] = terms.filter((term) => term.kind !== "ask").slice(-2);
  const tables = new Set(terms.flatMap((term) => getTermReference(term)?.table ?? []));
  return isKind(copula, "copula") && verb?.kind === "link" && verb.role === "verb" && !verb.measure && tables.size < 2;
}
