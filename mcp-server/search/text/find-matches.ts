import type { SnippetPart } from "@/core/text/snippet";
import type { SearchQuery } from "./parse-query";
import { stemSearchTerm } from "./stem";
import { isPrefixTerm, type TextToken, tokenizeText } from "./tokenize";

/** Returns a function that lists the query's terms in a text. The `word` of each is the term. */
export function createMatchFinder(query: SearchQuery): (text: string) => TextToken[] {
  const phrases = [...query.clauses.map((clause) => clause.phrase), ...query.required.flat()];
  const terms = new Set(phrases.flat().map((slot) => slot.term));
  const prefixes = [...terms].filter(isPrefixTerm);
  // Stemming preserves the first letter, so most words can be skipped without stemming.
  const initials = new Set([...terms].map((term) => term.charCodeAt(0)));

  return (text) => {
    const matches: TextToken[] = [];
    for (const { word, start, end } of tokenizeText(text)) {
      if (!initials.has(word.charCodeAt(0))) continue;
      const term = stemSearchTerm(word);
      const prefix = prefixes.find((character) => word.startsWith(character));
      if (terms.has(term)) matches.push({ word: term, start, end });
      else if (prefix) matches.push({ word: prefix, start, end: start + prefix.length });
    }
    return matches;
  };
}

export function markMatches(text: string, matches: TextToken[]): SnippetPart[] {
  const parts: SnippetPart[] = [];
  let offset = 0;
  for (const { start, end } of matches) {
    const mark = parts.at(-1);
    // Pairs of characters overlap, and read as one word.
    if (mark && start <= offset) mark.text += text.slice(offset, end);
    else parts.push({ text: text.slice(offset, start), marked: false }, { text: text.slice(start, end), marked: true });
    offset = Math.max(offset, end);
  }
  return [...parts, { text: text.slice(offset), marked: false }];
}
