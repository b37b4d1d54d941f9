import { isBucketed, isSameColumn, type Reference } from "../../request";
import type { Catalog } from "../../schema/catalog";
import { getTermReference, type Term, type TermOf } from "../../terms";
import { except } from "./keywords";

/** Terms in the grammar's order, with a one-letter class that the patterns of the rules match. */
export interface Phrase {
  code: string;
  terms: Term[];
}

/**
 * The class of each kind of term. Columns are Q (quantity), D (date), B (time bucket) or C (any other), and tests are
 * V (with a column) or X (without). E is a negation that follows its value.
 * The rules add F (condition), K (ranking) and O (sort order).
 */
const codes: Partial<Record<Term["kind"], string>> = {
  table: "T",
  measure: "M",
  filter: "V",
  period: "P",
  number: "N",
  text: "S",
  group: "G",
  peak: "K",
  about: "F",
  aggregate: "a",
  bound: "b",
  compare: "c",
  extreme: "e",
  common: "f",
  each: "g",
  distribution: "h",
  copula: "i",
  ask: "k",
  match: "m",
  operator: "o",
  duplicate: "p",
  rate: "r",
  sort: "s",
  top: "t",
  distinct: "u",
  versus: "v",
  between: "w",
  not: "x",
  by: "y",
  correlation: "j",
  and: "&",
  or: "/",
  to: "~",
  share: "%",
  who: "W",
};

/** The class of a term that applies to the whole question, wherever it stands. */
export const modifierCode = "_";

export function classifyTerm(term: Term, catalog: Catalog): string {
  if (term.kind === "column") {
    if (isBucketed(term.ref)) return "B";
    return catalog.getColumn(term.ref).isTime ? "D" : catalog.isQuantity(term.ref) ? "Q" : "C";
  }
  if (term === except) return "E";
  if (term.kind === "test") return term.ref ? "V" : "X";
  if (term.kind === "link") return term.role === "of" ? "d" : "l";
  if (term.kind === "count") return term.question ? "q" : "n";
  if (term.kind === "operator" && term.operator === "percent") return "z";
  return codes[term.kind] ?? modifierCode;
}

export function createPhrase(code: string, ...parts: (Phrase | Phrase[] | Term | undefined)[]): Phrase {
  return { code, terms: parts.flat().flatMap((part) => (!part ? [] : "code" in part ? part.terms : part)) };
}

export function findTerm<Kind extends Term["kind"]>(phrases: Phrase[], kind: Kind): TermOf<Kind> | undefined {
  return phrases.flatMap(({ terms }) => terms).find((term): term is TermOf<Kind> => term.kind === kind);
}

export function getReference(phrases: Phrase[]): Reference | undefined {
  return phrases.flatMap(({ terms }) => terms.map(getTermReference)).find(Boolean);
}

export function joinCodes(phrases: Phrase[]): string {
  return phrases.map(({ code }) => code).join("");
}

/** Chinese has no plural, and the grammar needs one for a noun that is counted or listed. */
export function setPlural(phrases: Phrase[], plural: boolean): Phrase[] {
  return phrases.map(({ code, terms }) => ({
    code,
    terms: /[TCB]/.test(code)
      ? terms.map((term) => (term.kind === "table" || term.kind === "column" ? { ...term, plural } : term))
      : terms,
  }));
}

export function isSameNoun(first: Phrase[], second: Phrase[]): boolean {
  const [a, b] = [getReference(first), getReference(second)];
  return a !== undefined && b !== undefined && isSameColumn(a, b);
}
