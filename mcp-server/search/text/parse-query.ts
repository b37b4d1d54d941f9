import type { MatchMode } from "@/core/contract/structured-query";
import { stopWords } from "@/core/text/words";
import { stemSearchTerm } from "./stem";
import { type TextToken, tokenizeText } from "./tokenize";

/** Terms that must occur in one field, each `at` tokens after the first. */
export type Phrase = { term: string; at: number }[];

/** A term, or two neighbouring terms, that adds to a row's score. */
interface Clause {
  phrase: Phrase;
  weight: number;
}

export interface SearchQuery {
  clauses: Clause[];
  /** A matching row contains one phrase of each list: a query word, or a synonym of it. */
  required: Phrase[][];
}

/** Text in the query, and other text that means the same. */
export type SearchSynonym = [typed: string, alternative: string];

/** Weight of bigrams relative to unigrams, from the sequential dependence model (Metzler and Croft, 2005). */
const pairWeight = 0.15 / 0.85;

/** BM25's query-term saturation: a repeated term gains weight, up to `k3 + 1` times that of a single occurrence. */
const k3 = 2;

/** What may lie between the parts of one typed word, as in "ERR-1042", "v2.1" and "3号线". */
const withinWord = /^[-_./:'’@]?$/;

type PositionedToken = TextToken & { at: number };

export function parseSearchQuery(input: string, match: MatchMode, synonyms: SearchSynonym[] = []): SearchQuery {
  const text = input.normalize("NFC");
  const words = groupIntoWords(text);
  const contentWords = words.filter((word) => !isStopWord(text.slice(word[0]?.start, word.at(-1)?.end)));
  const queryWords = contentWords.length > 0 ? contentWords : words;

  const tokens = queryWords.flat();
  const alternatives = synonyms.map(([typed, alternative]) => ({
    typedTerms: listTerms(typed),
    phrase: parsePhrase(alternative),
  }));
  const clauses = mergeRepeatedClauses([
    ...tokens.map((token) => ({ phrase: toPhrase([token]), weight: 1 })),
    ...tokens.slice(1).map((_, index) => ({ phrase: toPhrase(tokens.slice(index, index + 2)), weight: pairWeight })),
    ...alternatives.map(({ phrase }) => ({ phrase, weight: 1 })),
  ]);

  const requiredWords = { any: [], all: queryWords, phrase: [words.flat()] }[match];
  const required = requiredWords
    .filter((word) => word.length > 0)
    .map(toPhrase)
    .map((phrase) => {
      const replacements = alternatives.filter(({ typedTerms }) =>
        phrase.every(({ term }) => typedTerms.includes(term)),
      );
      return [phrase, ...replacements.map((replacement) => replacement.phrase)];
    });
  return { clauses, required };
}

function mergeRepeatedClauses(clauses: Clause[]): Clause[] {
  return Array.from(Map.groupBy(clauses, ({ phrase }) => getPhraseKey(phrase)).values(), (occurrences) => {
    const { phrase, weight } = occurrences.at(-1) as Clause;
    const queryFrequency = occurrences.length;
    return { phrase, weight: (weight * queryFrequency * (k3 + 1)) / (queryFrequency + k3) };
  });
}

/** Each pair of which `query` contains one side, with that side first. */
export function findSearchSynonyms(query: string, pairs: [string, string][]): SearchSynonym[] {
  const toKey = (text: string): string => ` ${listTerms(text).join(" ")} `;
  const queryKey = toKey(query);
  return pairs
    .flatMap(([first, second]): SearchSynonym[] => [
      [first, second],
      [second, first],
    ])
    .filter(([typed, alternative]) => [typed, alternative].every((text) => listTerms(text).length > 0))
    .filter(([typed, alternative]) => queryKey.includes(toKey(typed)) && !queryKey.includes(toKey(alternative)));
}

function parsePhrase(text: string): Phrase {
  return toPhrase(groupIntoWords(text.normalize("NFC")).flat());
}

function listTerms(text: string): string[] {
  return parsePhrase(text).map(({ term }) => term);
}

function groupIntoWords(text: string): PositionedToken[][] {
  const words: PositionedToken[][] = [];
  for (const [at, token] of tokenizeText(text).entries()) {
    if (token.trailing) continue;
    const word = words.at(-1);
    if (word && withinWord.test(text.slice(word.at(-1)?.end, token.start))) word.push({ ...token, at });
    else words.push([{ ...token, at }]);
  }
  return words;
}

function isStopWord(word: string): boolean {
  const isAcronym = /^(?:IT|WHO)$/.test(word);
  return stopWords.has(word.toLowerCase()) && !isAcronym;
}

function toPhrase(tokens: PositionedToken[]): Phrase {
  const first = tokens[0]?.at ?? 0;
  return tokens.map(({ word, at }) => ({ term: stemSearchTerm(word), at: at - first }));
}

export function getPhraseKey(phrase: Phrase): string {
  return phrase.map(({ term, at }) => `${at}:${term}`).join(" ");
}
