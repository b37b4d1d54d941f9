import { foldText } from "@/core/text/words";
import type { Token } from "../../links/link";

const letter = String.raw`[\p{L}\p{N}\p{M}_]`;
const tokenPattern = new RegExp(
  [
    String.raw`(?<!${letter})(?:"(?<double>[^"]+)"|“(?<curly>[^”]+)”|['‘](?<single>\S.*?)['’](?!${letter}))`,
    String.raw`\d{4}-\d\d(?:-\d\d)?(?!\d)`,
    String.raw`\d\d?\.\d\d?\.\d{4}(?!\d)`,
    String.raw`\p{sc=Han}+`,
    String.raw`(?:(?<!\S)-)?[$€£]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<!\S)(?=\.\d))(?:\.\d+)?${letter}*`,
    `${letter}+(?:['’]${letter}+)?`,
    String.raw`[<>!]=|<>|[^\s'’"()]`,
  ].join("|"),
  "gu",
);

/** Parentheses are dropped. */
export function tokenize(question: string): Token[] {
  const tokens: Token[] = [];
  for (const match of question.matchAll(tokenPattern)) {
    const quote = match.groups?.double ?? match.groups?.curly ?? match.groups?.single;
    const text = quote ?? match[0];
    const folded = quote ? foldText(quote) : expandContraction(foldText(text));
    const opensSentence = /^[.?!]$/.test(tokens.at(-1)?.text ?? ".");
    tokens.push({
      text,
      folded,
      start: match.index,
      end: match.index + match[0].length,
      quoted: quote !== undefined,
      proper: (!opensSentence || (/^[A-Z]{2,}$/.test(text) && /[a-z]/.test(question))) && /^\p{Lu}/u.test(text),
    });
  }
  return tokens;
}

function expandContraction(word: string): string {
  if (/^(do|does|did|is|are|was|were|has|have|had)nt$/.test(word)) return "not";
  if (/^(what|who|how)s$/.test(word)) return word.slice(0, -1);
  return /n['’]t$|^cannot$/.test(word) ? "not" : word.replace(/['’](?:s|re|ve|d)$/, "");
}
