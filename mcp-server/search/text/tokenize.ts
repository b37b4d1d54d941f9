import { foldText } from "@/core/text/words";

export interface TextToken {
  /** Folded, but not stemmed. */
  word: string;
  start: number;
  end: number;
  /** The last character of a run in an unspaced script, which the pair before it already holds. */
  trailing?: boolean;
}

// Korean uses spaces, but particles attach to words, so it is tokenized as an unspaced script.
const unspacedScripts = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
const unspaced = `[[${unspacedScripts.map((script) => `\\p{sc=${script}}`).join("")}ーｰﾞﾟ]&&[\\p{L}\\p{N}\\p{M}]]`;
const spaced = String.raw`[[\p{L}\p{N}\p{M}]--${unspaced}--[\uFE00-\uFE0F]]`;

/** A name such as C++ or C#, or else a word with its possessive. */
const buildWordPattern = (letter: string): string =>
  String.raw`[a-zA-Z](?:\+\+|#)(?![a-zA-Z])|${letter}+(?:['’][sS](?!${letter}))?`;
const wordPattern = new RegExp(String.raw`(${unspaced}+)|${buildWordPattern(spaced)}|\p{Extended_Pictographic}`, "gv");
/** The same for ASCII text, and several times quicker. */
const asciiWordPattern = new RegExp(buildWordPattern("[a-zA-Z0-9]"), "g");
const notAscii = /[\u0080-\uffff]/;
const characterPattern = /.[ﾞﾟ]?/gsu;
const oneUnspacedCharacter = new RegExp(`^${unspaced}$`, "v");

const foldedCharacters = new Map<string, string>();

function foldWord(word: string): string {
  if (!notAscii.test(word)) return (word.at(-2) === "'" ? word.slice(0, -2) : word).toLowerCase();
  // Folding can bring in punctuation ("⑴" gives "(1)"), at which FTS5 would split the word, or leave nothing.
  return foldText(word).replace(/['’]s$|(?![a-z\d])\p{ASCII}/gu, "") || "#";
}

/** Adds one overlapping bigram per character, so that any word is a token sequence or a token prefix. */
function addBigrams(tokens: TextToken[], run: string, runStart: number): void {
  const characters = run.match(characterPattern) ?? [];
  const folded = characters.map((character) => foldedCharacters.getOrInsertComputed(character, foldWord));
  let start = runStart;
  for (const [index, { length }] of characters.entries()) {
    const nextLength = characters[index + 1]?.length ?? 0;
    const word = folded[index] + (folded[index + 1] ?? "");
    tokens.push({ word, start, end: start + length + nextLength, trailing: index > 0 && nextLength === 0 });
    start += length;
  }
}

/** Token offsets refer to `text`, which must be in NFC. */
export function tokenizeText(text: string): TextToken[] {
  const tokens: TextToken[] = [];
  const pattern = notAscii.test(text) ? wordPattern : asciiWordPattern;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: word, 1: run, index: start } = match;
    if (run) addBigrams(tokens, run, start);
    else tokens.push({ word: foldWord(word), start, end: start + word.length });
  }
  return tokens;
}

/** A one-character word such as 猫 is indexed as the start of a pair. */
export function isPrefixTerm(term: string): boolean {
  return oneUnspacedCharacter.test(term);
}
