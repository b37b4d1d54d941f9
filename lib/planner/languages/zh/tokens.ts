import type { ValueMatch } from "@/core/contract/schema";
import { foldText } from "@/core/text/words";
import type { Token } from "../../links/link";
import type { Catalog } from "../../schema/catalog";
import { glossary } from "./glossary";
import { keywords, keywordTerms } from "./keywords";
import { matchPatterns } from "./patterns";
import { getPlaceNames } from "./places";
import { getSchemaWords, hanCharacter } from "./schema-words";

interface Segment {
  start: number;
  end: number;
  /** The cost of the cheapest segmentation that ends with this segment. */
  cost: number;
  isUnknown?: boolean;
  previous?: Segment;
}

const maxWordLength = 24;
const costs = { schema: 0.9, word: 1, latin: 1.1, partialValue: 2.4, unknown: 3 };
const quotation = /^(?:"[^"]+"|“[^”]+”|「[^」]+」|《[^》]+》|'[^']+'|‘[^’]+’)/;
const latinWord = /^(?:(?!\p{sc=Han})[\p{L}\d_])+/u;

/** Converts full-width and capital ASCII characters. Offsets stay the same. */
export function normalizeText(text: string): string {
  return text.replace(/[！-～A-Z]/g, (character) => character.normalize("NFKC").toLowerCase());
}

/** Splits `question` into the fewest known words. Adjacent unknown characters form one token. */
export function tokenize(question: string, catalog: Catalog, matches: ValueMatch[]): Token[] {
  const text = normalizeText(question);
  const { names, values, aliases } = getSchemaWords(catalog);
  const matchesByPhrase = Map.groupBy(matches, ({ phrase }) => normalizeText(phrase).replaceAll(" ", ""));
  const dictionaries = [keywords, keywordTerms, glossary, getPlaceNames(), aliases];

  function getWordCost(word: string): number | undefined {
    const found = hanCharacter.test(word) ? matchesByPhrase.get(word.replaceAll(" ", "")) : undefined;
    if (names.has(word) || values.has(word) || found?.some(({ match }) => match === "exact")) return costs.schema;
    if (dictionaries.some((dictionary) => dictionary.has(word))) return costs.word;
    return found && word.length > 1 ? costs.partialValue : undefined;
  }

  const cheapest: Segment[] = [{ start: 0, end: 0, cost: 0 }];
  for (let start = 0; start < text.length; start++) {
    const previous = cheapest[start];
    if (!previous) continue;
    const addSegment = (end: number, wordCost: number): void => {
      const cost = previous.cost + wordCost;
      if (cost < (cheapest[end]?.cost ?? Number.POSITIVE_INFINITY))
        cheapest[end] = { start, end, cost, previous, isUnknown: wordCost === costs.unknown };
    };
    const rest = text.slice(start);
    const [quoted, latin] = [quotation.exec(rest)?.[0], latinWord.exec(rest)?.[0]];
    if (quoted) {
      addSegment(start + quoted.length, costs.word);
      continue;
    }
    for (const { end } of matchPatterns(text, start)) addSegment(end, costs.word);
    for (let length = 1; length <= Math.min(maxWordLength, rest.length); length++) {
      const cost = /^\s|\s$/.test(rest.slice(0, length)) ? undefined : getWordCost(rest.slice(0, length));
      if (cost) addSegment(start + length, cost);
    }
    if (latin) addSegment(start + latin.length, costs.latin);
    else addSegment(start + 1, /^\s/.test(rest) ? 0 : costs.unknown);
  }

  const segments: Segment[] = [];
  for (let segment = cheapest[text.length]; segment?.previous; segment = segment.previous) {
    const [next] = segments;
    if (segment.isUnknown && next?.isUnknown && next.start === segment.end) next.start = segment.start;
    else if (text.slice(segment.start, segment.end).trim()) segments.unshift({ ...segment });
  }
  return segments.map(({ start, end }) => {
    const quoted = quotation.test(text.slice(start, end));
    const typed = question.slice(start + Number(quoted), end - Number(quoted));
    return { text: typed, folded: foldText(typed), start, end, quoted, proper: !/^[a-z]/.test(typed) };
  });
}
