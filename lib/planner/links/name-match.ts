import { LRUCache } from "lru-cache";
import { splitIdentifier, stemWord } from "@/core/text/words";
import { expandAbbreviation, getWordRoot } from "../schema/column-names";
import { listSynonyms } from "../schema/thesaurus";
import type { Token, Vocabulary } from "./link";

export interface NamePart {
  word: string;
  /** Shared with the word's plural. */
  stem: string;
  /** Shared with the word's derivatives, such as "directed" and "director". */
  root: string;
}

const parsedWords = new LRUCache<string, NamePart>({
  max: 10_000,
  memoMethod: (word) => ({ word, stem: stemWord(word), root: getWordRoot(word) }),
});

/** Each Han character is one part. */
export function splitName(words: string): NamePart[] {
  return words
    .split(/ |(?<=\p{sc=Han})|(?=\p{sc=Han})/u)
    .filter(Boolean)
    .map((word) => parsedWords.memo(word));
}

/** A token's words in the form that names are compared in, so that "unit_price" and "dept" can be typed too. */
export function splitToken({ text, folded }: Token): NamePart[] {
  const words = /_|\p{Ll}{2}\p{Lu}|\p{L}\d/u.test(text) ? splitIdentifier(text) : [folded];
  return words
    .flatMap((word) => (word === "no" || word === "long" ? word : expandAbbreviation(word)))
    .flatMap(splitName);
}

const connectives = new Set(["of", "the", "in", "to", "is", "at", "on", "by", "for", "-"]);
/** Words at the end of a name that users leave out: "payment method" for payment_method_code. */
const optionalSuffix =
  /^(code|name|description|text|detail|details|count|number|value|date|amount|score|type|status|billion|million|percent|\p{L}{1,2}|usd|eur|gbp|cents|minutes?|minimum|hours?|days|seconds?|kwh|lbs?|mph|miles|utc)$/u;

export function getWordCost(word: NamePart, part: NamePart, vocabulary: Vocabulary): number | undefined {
  if (word.stem === part.stem) return 0;
  // "Installs" are not installers, though "installed by" names one.
  const isEventForAgent = /(?<![eo]r|s|[cs]he)s$/.test(word.word) && /[eo]rs?$/.test(part.word);
  if (word.root === part.root && word.root.length > 2)
    return isEventForAgent && !vocabulary.isVerb(word.word) ? undefined : 0.45;
  if (vocabulary.isKeyword(word.word) && !vocabulary.isVerb(word.word)) return undefined;
  const [byStem, byRoot] = [listSynonyms(word.stem), listSynonyms(word.root, "root")];
  const rank = byStem.includes(part.stem)
    ? byStem.indexOf(part.stem)
    : word.word.endsWith("ed") || part.word.endsWith("ed") || /^(left|quit)$/.test(word.word)
      ? byRoot.indexOf(part.root)
      : -1;
  return rank >= 0 ? 1.1 + Math.min(rank, 4) * 0.05 : undefined;
}

/** Whether the thesaurus has both words, in different senses: a rating is not a rate, though they share a root. */
function hasDifferentSense(word: NamePart, part: NamePart): boolean {
  const synonyms = listSynonyms(word.stem);
  return (
    word.stem !== part.stem &&
    synonyms.length > 0 &&
    listSynonyms(part.stem).length > 0 &&
    !synonyms.includes(part.stem)
  );
}

/** "firstname" and "stuid" are two words each, the first perhaps abbreviated. */
function isCompound(part: NamePart, first: NamePart, second: NamePart | undefined): boolean {
  if (!second || !part.stem.endsWith(second.stem) || [first.stem, second.stem].includes(part.stem)) return false;
  return first.word.startsWith(part.stem.slice(0, -second.stem.length));
}

export interface MatchedName {
  parts: NamePart[];
  /** The words of a column's table. They may precede the name, and may be left out of it. */
  owner?: NamePart[];
  /** No word may be left out. */
  isWhole?: boolean;
  /** The name is that of a quantity, where a derivative with another sense does not match. */
  isQuantity?: boolean;
}

/** The cost of taking `words` for a name, or undefined if they cannot mean it. Each word must be in the name. */
export function getNameCost(
  words: NamePart[],
  { parts, owner = [], isWhole, isQuantity }: MatchedName,
  vocabulary: Vocabulary,
): number | undefined {
  // The number of rooms is not a room's number.
  if (words[0]?.word === "number" && words.length > 1 && parts.at(-1)?.word === "number") return undefined;
  const unmatched = new Set(parts.keys());
  const isOwnerWord = (part: NamePart): boolean => owner.some((other) => other.stem === part.stem);
  const [first, second] = words as [NamePart, NamePart?];
  // "Employees hired" and "users signed up" are rows, not their dates.
  if (
    (words.length === 2 || (first.word.endsWith("s") && words.at(-1)?.stem !== parts.at(-1)?.stem)) &&
    isOwnerWord(first) &&
    (first.word.endsWith("s") ? /(ed|ing)$/ : /ed$/).test(second?.word ?? "") &&
    !parts.includes(first)
  )
    return undefined;
  let cost = 0;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as NamePart;
    const getCost = (partIndex: number): number | undefined =>
      isQuantity && hasDifferentSense(word, parts[partIndex] as NamePart)
        ? undefined
        : getWordCost(word, parts[partIndex] as NamePart, vocabulary);
    const candidates = [...unmatched];
    const compound = candidates.find((partIndex) => isCompound(parts[partIndex] as NamePart, word, words[index + 1]));
    const partIndex =
      compound ??
      candidates.find((each) => getCost(each) === 0) ??
      candidates.find((each) => getCost(each) !== undefined && !(isOwnerWord(word) && words.length > 1));
    if (partIndex !== undefined) {
      // In "type of school" the school is the subject, even if the column is school_type.
      if (isOwnerWord(word) && partIndex < parts.length - 1 && !unmatched.has(parts.length - 1)) return undefined;
      cost += compound === undefined ? (getCost(partIndex) ?? 0) : 0;
      index += compound === undefined ? 0 : 1;
      unmatched.delete(partIndex);
    } else if (isOwnerWord(word) && unmatched.size === parts.length) cost -= 0.05;
    else {
      const isWithin = owner.length > 0 && unmatched.size < parts.length && index < words.length - 1;
      if (!isWithin || !/^(of|the|in|-)$/.test(word.word)) return undefined;
    }
  }
  if (unmatched.size === parts.length) return undefined;
  const omitted = parts.filter(
    (part, index) => unmatched.has(index) && !isOwnerWord(part) && !connectives.has(part.word),
  );
  if (omitted.length === 0) return isWhole && unmatched.size > 0 ? undefined : cost + unmatched.size * 0.05;
  const isVague = ({ word }: NamePart): boolean =>
    (vocabulary.isKeyword(word) && !vocabulary.isVerb(word) && !/^(detail|value|total|rate)/.test(word)) ||
    /^(first|last|\d+)$/.test(word) ||
    (word === "time" && owner.length === 0);
  if (isWhole || !words.some((word) => !connectives.has(word.word) && !isOwnerWord(word) && !isVague(word)))
    return undefined;
  // "Tonnes" are not the price per tonne.
  const perIndex = parts.findIndex(({ word }) => word === "per");
  if (perIndex > 0 && parts.slice(0, perIndex).every((part) => omitted.includes(part))) return undefined;
  const head = parts.at(-1);
  // "Orders" are not order dates, nor "drivers" their ages, though "ordered" may mean a date.
  const isAttribute =
    head !== undefined && /^(date|age|size|value|source|method|reason)$/.test(head.word) && omitted.includes(head);
  const lastWord = words.at(-1)?.word ?? "";
  if (isAttribute && /[^su]s$/.test(lastWord) && (head.word === "date" || !parts.some(({ word }) => word === lastWord)))
    return undefined;
  // A synonym of its modifier does not name a fee: "overdue" is not the late fee.
  if (cost > 1 && head?.stem === "fee" && omitted.includes(head)) return undefined;
  const getOmissionCost = (part: NamePart): number =>
    part !== head ? 0.55 : optionalSuffix.test(part.word) ? 0.4 : 0.9;
  return cost + Math.max(...omitted.map(getOmissionCost)) + (omitted.length - 1) * 0.15;
}
