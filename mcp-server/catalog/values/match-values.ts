import type { ValueMatch } from "@/core/contract/schema";
import { foldText, questionWords, splitWords, stemWord, type Word } from "@/core/text/words";
import { findPhrases, type PhraseMatch } from "./find-phrases";
import type { ValueIndex } from "./value-index";

const maxQuestionWords = 300;
const maxInexactPerColumn = 5;
const maxMatches = 80;
const matchRank: Record<PhraseMatch["match"], number> = { exact: 3, plural: 2, partial: 1, typo: 0 };

/** Finds stored values that match words of `question`, highest confidence first. */
export function matchValues(indexes: ValueIndex[], question: string, schemaStems: ReadonlySet<string>): ValueMatch[] {
  const words = splitWords(question).slice(0, maxQuestionWords);
  const getPhrase = ({ first, last }: PhraseMatch): string => question.slice(words[first]?.start, words[last]?.end);

  const phraseMatches = findPhrases(indexes, words, schemaStems).filter((hit) =>
    isSignificant(hit, words, question, schemaStems),
  );
  const groups = new Map<string, PhraseMatch[]>();
  for (const hit of dropSubsumedMatches(phraseMatches)) {
    const key = [hit.first, hit.last, hit.table, hit.column].join("\0");
    const group = groups.getOrInsert(key, []);
    if (!group.some((other) => other.value === hit.value)) group.push(hit);
  }

  const foldedQuestion = foldText(question);
  const ranked = [...groups.values()]
    .flatMap((group) => selectColumnMatches(group, foldedQuestion))
    .sort(
      (a, b) =>
        Number(b.isWholeValue) - Number(a.isWholeValue) ||
        getSpanLength(b) - getSpanLength(a) ||
        matchRank[b.match] - matchRank[a.match],
    );
  const matches = ranked.map((hit): [string, ValueMatch] => {
    const { table, column, value, match } = hit;
    const phrase = getPhrase(hit);
    return [[phrase, table, column, value].join("\0"), { phrase, table, column, value, match }];
  });
  return [...new Map(matches).values()].slice(0, maxMatches);
}

const getSpanLength = (hit: PhraseMatch): number => hit.last - hit.first;

/** Whether the phrase is specific enough to identify the value. "the" and "number of" occur in too many values. */
function isSignificant(hit: PhraseMatch, words: Word[], question: string, schemaStems: ReadonlySet<string>): boolean {
  const phrase = words.slice(hit.first, hit.last + 1);
  const [first, last] = [phrase[0], phrase.at(-1)];
  if (!first || !last) return false;
  const isQuoted = /["'“‘「]/.test(question.charAt(first.start - 1)) && /["'”’」]/.test(question.charAt(last.end));
  const isCapitalised = hit.first > 0 && /^\p{Lu}/u.test(question.charAt(first.start));
  const isQuestionWord = ({ text }: Word): boolean => questionWords.has(text);

  if (hit.isWholeValue) {
    if (phrase.every(isQuestionWord)) return isQuoted || isCapitalised || phrase.length > 2;
    return isQuoted || !/^\d{1,2}$/.test(hit.value);
  }
  if (isQuoted) return true;
  if (isQuestionWord(first) || isQuestionWord(last) || last.end - first.start < (/[a-z]/.test(first.text) ? 3 : 2))
    return false;
  return !phrase.every(
    (word) => isQuestionWord(word) || /^\d+$/.test(word.text) || schemaStems.has(stemWord(word.text)),
  );
}

/**
 * Drops partial matches covered by a longer phrase ("Christopher" within "Christopher Nolan"). Whole-value matches are
 * retained.
 */
function dropSubsumedMatches(hits: PhraseMatch[]): PhraseMatch[] {
  const spans = [...new Map(hits.map((hit) => [`${hit.first} ${hit.last} ${hit.isWholeValue}`, hit])).values()];
  return hits.filter((hit) => {
    if (hit.isWholeValue && hit.match !== "typo") return true;
    const covers = (other: PhraseMatch): boolean => other.first <= hit.first && other.last >= hit.last;
    return !spans.some((other) => covers(other) && getSpanLength(other) > getSpanLength(hit));
  });
}

/**
 * For one column and phrase, selects every spelling of the matching value, or else up to `maxInexactPerColumn` inexact
 * matches.
 */
function selectColumnMatches(group: PhraseMatch[], foldedQuestion: string): PhraseMatch[] {
  const normalizeValue = (hit: PhraseMatch): string => foldText(hit.value).trim().replace(/\s+/g, " ");
  const byLength = group.sort((a, b) => matchRank[b.match] - matchRank[a.match] || a.value.length - b.value.length);
  const exact = byLength.filter((hit) => hit.match === "exact");
  if (exact.length === 0) {
    const plurals = byLength.filter((hit) => hit.match === "plural");
    return plurals.length > 0 ? plurals : byLength.slice(0, maxInexactPerColumn);
  }

  // "A+" and "A-" tokenize identically. Prefer the longest value that occurs literally in the question.
  const stripSeparators = (text: string): string =>
    text.replace(/(?<=\p{L})[\s\-_.,:'’]+(?=\p{L})|[.!?]+$/gu, " ").trim();
  const literal = exact.findLast((hit) => foldedQuestion.includes(normalizeValue(hit)));
  if (literal)
    return exact.filter((hit) => stripSeparators(normalizeValue(hit)) === stripSeparators(normalizeValue(literal)));
  const isOneValue = new Set(exact.map((hit) => stripSeparators(normalizeValue(hit)))).size === 1;
  return isOneValue ? exact : exact.map((hit) => ({ ...hit, match: "partial" }));
}
