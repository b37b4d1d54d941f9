const notAscii = /[^\p{ASCII}]/u;
// Only the marks that are accents: in other scripts a mark is a vowel or changes the letter.
const accents = /[\u0300-\u036f]/g;
const letterReplacements: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};

/** Text without case or accents, for comparing: "São Paulo" gives "sao paulo". */
export function foldText(text: string): string {
  if (!notAscii.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(accents, "")
    .replace(/[ßæœøłđıς]/g, (letter) => letterReplacements[letter] ?? letter)
    .normalize("NFC");
}

export interface Word {
  /** Folded. */
  text: string;
  start: number;
  end: number;
}

// Scripts written without spaces count one character as a word.
const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const wordPattern = new RegExp(`[${unspaced}]|(?:(?![${unspaced}])[\\p{L}\\p{N}\\p{M}])+`, "gu");

export function splitWords(text: string): Word[] {
  return Array.from(text.matchAll(wordPattern), ({ 0: word, index }) => ({
    text: foldText(word),
    start: index,
    end: index + word.length,
  }));
}

/** The case- and accent-folded words of `text`, without offsets. */
export function foldWords(text: string): string[] {
  if (!notAscii.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return splitWords(text).map((word) => word.text);
}

/** The words of a table's or column's name: "InvoiceLineID" gives invoice, line, id. */
export function splitIdentifier(name: string): string[] {
  return foldWords(name.replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)/gu, " "));
}

const irregularPlurals = new Map([
  ["people", "person"],
  ["children", "child"],
  ["men", "man"],
  ["women", "woman"],
]);

/** Returns `word` and its candidate singulars; spelling alone cannot distinguish "movies" from "cities". */
export function listSingularForms(word: string): string[] {
  const irregular = irregularPlurals.get(word);
  if (irregular) return [word, irregular];
  if (word.length < 4 || !word.endsWith("s") || word.endsWith("ss")) return [word];
  const forms = [word, word.slice(0, -1)];
  if (word.endsWith("ies")) forms.push(`${word.slice(0, -3)}y`);
  if (/(?:s|x|z|ch|sh|o)es$/.test(word)) forms.push(word.slice(0, -2));
  return forms;
}

/** A key that a folded word shares with its plural. Not itself a word: "movie" and "movies" give "movi". */
export function stemWord(word: string): string {
  const singular = irregularPlurals.get(word) ?? (word.length > 3 ? word.replace(/(?<![su])s$/, "") : word);
  return singular.length > 3 ? singular.replace(/e$/, "").replace(/y$/, "i") : singular;
}

/** The stems of the words in a table's or column's name. */
export function stemIdentifier(name: string): string[] {
  return splitIdentifier(name).map(stemWord);
}

/** Stop words for any text. Excludes "not" and "no", which matter in "not working". */
export const stopWords: ReadonlySet<string> = new Set(
  `a about an and are as at be been but by did do does for from had has have how i if in into is it its of on or such
  than that the their then there these they this to was were what when where which who why with`.split(/\s+/),
);

/** Stop words plus words common to all questions. */
export const questionWords: ReadonlySet<string> = stopWords.union(
  new Set(
    `above after all also any average before below between both can count different display distinct each either every
    find get give greater her highest his largest least less list lowest many maximum me minimum more most much my name
    named names no not number order ordered our over per please return s show smallest some sort sorted sum tell them
    those top total under us we whose without you`.split(/\s+/),
  ),
);
