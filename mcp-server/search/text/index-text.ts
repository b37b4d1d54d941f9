import { offsetLimit } from "../postings";
import { tokenizeText } from "./tokenize";

/** A field as FTS5 is given it. */
export interface IndexText {
  text: string;
  tokens: number;
}

/** Without these, FTS5 splits and folds a text just as `tokenize` does. */
const needsTokenizing = /[\u0080-\uffff+#]|'s/i;
const isLetterOrDigit = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[a-z\d]/i.test(String.fromCharCode(code))),
);

export function toIndexText(text: string): IndexText {
  if (text.length < offsetLimit && !needsTokenizing.test(text)) return { text, tokens: countAsciiWords(text) };
  const tokens = tokenizeText(text.normalize("NFC")).slice(0, offsetLimit);
  return { text: tokens.map(({ word }) => word).join(" "), tokens: tokens.length };
}

function countAsciiWords(text: string): number {
  let words = 0;
  let wasInWord = 0;
  for (let index = 0; index < text.length; index++) {
    const isInWord = isLetterOrDigit[text.charCodeAt(index)] ?? 0;
    words += isInWord & ~wasInWord;
    wasInWord = isInWord;
  }
  return words;
}
