import { distance } from "fastest-levenshtein";
import { stemWord } from "@/core/text/words";
import type { LinkContext, Token } from "../../links/link";
import { getNameIndex } from "../../links/name-index";
import { listSynonyms } from "../../schema/thesaurus";
import { addsNoCondition } from "../../terms";
import { grammarWords, lexicon } from "./lexicon";
import { monthNames } from "./periods";

const keywords = new Set([...grammarWords, ...monthNames, ..."month year quarter week monthly weekly".split(" ")]);

function sortLetters(word: string): string {
  return [...word].sort().join("");
}

/** A substituted letter often gives another valid word ("cost" and "cast"), so only a long word may have one. */
function isTypoOf(typed: string, word: string): boolean {
  if (typed[0] !== word[0] || Math.abs(typed.length - word.length) > 2) return false;
  const editCount = distance(typed, word);
  if (editCount === 2 && sortLetters(typed) === sortLetters(word)) return true;
  if (editCount === 1) return Math.max(typed.length, word.length) >= (typed.length === word.length ? 7 : 5);
  // Another ending is another word: "preference" is not "preferred".
  return editCount === 2 && typed.length >= 10 && !/(ed|ing)$/.test(typed) && typed.at(-1) === word.at(-1);
}

/** Replaces each unknown word that is a misspelling of exactly one keyword or word of the schema. */
export function correctSpelling({ question, catalog }: LinkContext, unknownTokens: Token[]): string {
  const schemaWords = getNameIndex(catalog).flatMap(([{ word }]) => [
    word,
    word.endsWith("s") ? word.slice(0, -1) : `${word}s`,
  ]);
  let corrected = question;
  for (const { folded, start, end, quoted } of unknownTokens.toReversed()) {
    const isKnownWord = keywords.has(folded) || listSynonyms(stemWord(folded)).length > 0;
    if (quoted || isKnownWord || !/^[a-z]{3,}$/.test(folded)) continue;
    const matches = [...new Set([...schemaWords, ...keywords])].filter(
      // The plural of a keyword, such as "breakdowns", is a noun that the schema lacks.
      (word) => word !== `${folded}s` && !(keywords.has(word) && folded === `${word}s`) && isTypoOf(folded, word),
    );
    const [best] = matches.sort((a, b) => distance(folded, a) - distance(folded, b));
    // A correction to a word that adds no condition would drop the typed word: "appealed" is not "appeared".
    if (best && !schemaWords.includes(best) && lexicon.get(best)?.some(addsNoCondition)) continue;
    if (
      best &&
      matches.every(
        (word) => word.startsWith(best) || best.startsWith(word) || distance(folded, word) > distance(folded, best),
      )
    )
      corrected = corrected.slice(0, start) + best + corrected.slice(end);
  }
  return corrected;
}
