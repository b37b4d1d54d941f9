import type { ValueMatch } from "@/core/contract/schema";
import type { Catalog } from "../schema/catalog";
import { getTermReference, type Term } from "../terms";

export interface Token {
  /** As typed, without its quotes. */
  text: string;
  /** Without case or accents. Names and values are matched against it. */
  folded: string;
  /** Offsets in the question. */
  start: number;
  end: number;
  quoted: boolean;
  /** Capitalized in mid-sentence, as names are. */
  proper: boolean;
}

/** One meaning of the tokens from `from` up to `to`. */
export interface Link {
  from: number;
  to: number;
  terms: Term[];
  /** Match cost: 0 for an exact schema name; 1 equals one additional join. */
  cost: number;
  /** The words are a whole name in the schema, so inexact meanings of them are dropped. */
  exact?: "table" | "column";
  /** A near match for a stored value, which the user must confirm. */
  isCorrection?: boolean;
  /** The link adds no condition, though its words also match a stored value, so the user must confirm it. */
  ignoresValue?: boolean;
  /** Words that would have this meaning and no other. */
  spelling?: string;
}

export interface LinkContext {
  question: string;
  tokens: Token[];
  catalog: Catalog;
  matches: ValueMatch[];
  today: string;
}

/** What the shared linkers need to know of the question's language. Each takes folded tokens joined by spaces. */
export interface Vocabulary {
  /** The phrase belongs to the grammar, so it is a name or a value only in second place. */
  isKeyword(phrase: string): boolean;
  isVerb(phrase: string): boolean;
  getWordForm(phrase: string, previousWord?: string): { plural?: boolean; verb?: boolean; isPast?: boolean };
}

export function joinTokens(tokens: Token[]): string {
  return tokens.map((token) => token.folded).join(" ");
}

/** Every run of up to `maxLength` tokens. */
export function* listSpans(tokens: Token[], maxLength: number): Generator<{ from: number; to: number; span: Token[] }> {
  for (let from = 0; from < tokens.length; from++) {
    for (let to = from + 1; to <= Math.min(tokens.length, from + maxLength); to++) {
      yield { from, to, span: tokens.slice(from, to) };
    }
  }
}

/** Whether `link` is a verb that names a date column: "shipped" for ship_date. */
export function isVerbDate({ terms: [term] }: Link, catalog: Catalog): boolean {
  return term?.kind === "column" && Boolean(term.verb) && catalog.getColumn(term.ref).isTime;
}

/** Whether `link` is a period or a time bucket. */
export function isTimeLink({ terms: [term] }: Link): boolean {
  return term !== undefined && (term.kind === "period" || getTermReference(term)?.unit !== undefined);
}

export function isSameSpan(first: Link, second: Link): boolean {
  return first.from === second.from && first.to === second.to;
}
