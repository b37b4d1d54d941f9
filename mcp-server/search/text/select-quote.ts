import type { TextToken } from "./tokenize";

const maxQuoteChars = 400;
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** Whole sentences of a passage: the one with the most query terms, and as many of the next as fit `maxQuoteChars`. */
export function selectQuote(passage: string, findMatches: (text: string) => TextToken[]): string {
  // A single line break is a wrapped line, which the segmenter would take for the end of a sentence.
  const segments = segmenter.segment(passage.normalize("NFC").replace(/(?<!\n)\n(?!\n)/g, " "));
  const sentences = Array.from(segments, ({ segment }) => segment.replace(/\s+/g, " ")).filter((text) => text.trim());
  const termCounts = sentences.map((sentence) => new Set(findMatches(sentence).map(({ word }) => word)).size);
  const [best = "", ...following] = sentences.slice(termCounts.indexOf(Math.max(...termCounts)));
  let quote = best;
  for (const sentence of following) {
    if (quote.length + sentence.length > maxQuoteChars) break;
    quote += sentence;
  }
  return quote.trim();
}
