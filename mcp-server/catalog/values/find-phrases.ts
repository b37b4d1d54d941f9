import type { ValueMatch } from "@/core/contract/schema";
import { questionWords, stemWord, type Word } from "@/core/text/words";
import { listInflections, listSingleEdits } from "./spellings";
import type { ValueIndex, ValueIndexEntry } from "./value-index";

type VariantKind = "none" | "plural" | "typo";

interface WordVariant {
  text: string;
  kind: VariantKind;
}

/** The values found for the question's words `first` to `last`. */
export interface PhraseMatch extends ValueIndexEntry {
  first: number;
  last: number;
  match: ValueMatch["match"];
}

const maxPhraseWords = 25;
/** Each costs some hundreds of seeks. */
const maxCorrectedWords = 6;

/** Finds every word sequence that occurs in an indexed value. Words in `schemaStems` are not spell-corrected. */
export function findPhrases(indexes: ValueIndex[], words: Word[], schemaStems: ReadonlySet<string>): PhraseMatch[] {
  const variants = listWordVariants(indexes, words, schemaStems);
  const phraseMatches: PhraseMatch[] = [];

  function extendPhrase(first: number, phrase: string[], currentKind: VariantKind): void {
    const last = first + phrase.length;
    if (phrase.length === maxPhraseWords) return;
    for (const { text, kind: liberty } of variants[last] ?? []) {
      if (liberty !== "none" && currentKind === "plural") continue;
      const extendedPhrase = [...phrase, text];
      const nextKind = currentKind === "typo" || liberty === "none" ? currentKind : liberty;
      const entries = indexes.flatMap((index) => index.find(extendedPhrase));
      for (const entry of entries) {
        const match = nextKind === "typo" ? "typo" : getMatchKind(entry, nextKind);
        phraseMatches.push({ ...entry, first, last, match });
      }
      if (entries.length > 0) extendPhrase(first, extendedPhrase, nextKind);
    }
  }

  for (const first of words.keys()) extendPhrase(first, [], "none");
  return phraseMatches;
}

function getMatchKind({ isWholeValue: whole }: ValueIndexEntry, variantKind: VariantKind): PhraseMatch["match"] {
  if (!whole) return "partial";
  return variantKind === "plural" ? "plural" : "exact";
}

/** Variants of each word: the original, its singular or plural and, if none is indexed, indexed words one edit away. */
function listWordVariants(indexes: ValueIndex[], words: Word[], schemaStems: ReadonlySet<string>): WordVariant[][] {
  const filterIndexedWords = (candidates: string[]): string[] => [
    ...new Set(indexes.flatMap((index) => index.filterIndexedWords(candidates))),
  ];
  let correctedCount = 0;
  return words.map(({ text }) => {
    const original: WordVariant = { text, kind: "none" };
    if (questionWords.has(text)) return [original];
    const stored = filterIndexedWords([text, ...listInflections(text)]);
    const plurals = stored.filter((word) => word !== text).map((word): WordVariant => ({ text: word, kind: "plural" }));
    if (stored.length > 0 || schemaStems.has(stemWord(text))) return [original, ...plurals];
    const edits = listSingleEdits(text);
    if (edits.length === 0 || ++correctedCount > maxCorrectedWords) return [original];
    return [original, ...filterIndexedWords(edits).map((word): WordVariant => ({ text: word, kind: "typo" }))];
  });
}
