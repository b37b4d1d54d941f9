import { formatSnippet } from "@/core/text/snippet";
import { createMatchFinder, markMatches } from "./find-matches";
import type { SearchQuery } from "./parse-query";
import type { TextToken } from "./tokenize";

const windowChars = 200;
const leadChars = 40;
const needsNormalizing = /[^ -~]| {2}/;

interface Excerpt {
  text: string;
  matches: TextToken[];
  distinctTerms: number;
}

/** Returns a function that selects the excerpt of a row's texts with the most query terms, and marks them. */
export function createSnippetBuilder(query: SearchQuery): (texts: string[]) => string {
  const findMatches = createMatchFinder(query);
  return (texts) => {
    const normalizedTexts = texts.map((text) => (needsNormalizing.test(text) ? normalizeText(text) : text));
    const candidates = normalizedTexts.map((text) => ({ text, matches: findMatches(text) }));
    const matching = candidates.filter(({ matches }) => matches.length > 0);
    const excerpts = (matching.length > 0 ? matching : candidates).map(({ text, matches }) =>
      selectExcerpt(text, matches),
    );
    // On a tie prefer the longer text, since the hit already shows the title.
    excerpts.sort(
      (first, second) => second.distinctTerms - first.distinctTerms || second.text.length - first.text.length,
    );
    return excerpts[0] ? formatSnippet(markMatches(excerpts[0].text, excerpts[0].matches)) : "";
  };
}

function normalizeText(text: string): string {
  return text.normalize("NFC").replace(/[\s\p{Cc}]{2,}|\p{Cc}/gu, " ");
}

function selectExcerpt(text: string, matches: TextToken[]): Excerpt {
  let best = { start: 0, distinctTerms: 0 };
  for (const [index, { start }] of matches.entries()) {
    const terms = new Set<string>();
    for (let next = index; (matches[next]?.end ?? Infinity) <= start + windowChars - leadChars; next++) {
      terms.add(matches[next]?.word ?? "");
    }
    if (terms.size > best.distinctTerms) best = { start, distinctTerms: terms.size };
  }

  const from = findWordBoundary(text, Math.min(best.start - leadChars, text.length - windowChars));
  const to = findWordBoundary(text, from + windowChars);
  const lead = from > 0 ? "…" : "";
  const shift = lead.length - from;
  return {
    text: `${lead}${text.slice(from, to).trimEnd()}${to < text.length ? "…" : ""}`,
    matches: matches
      .filter(({ start, end }) => start >= from && end <= to)
      .map((match) => ({ ...match, start: match.start + shift, end: match.end + shift })),
    distinctTerms: best.distinctTerms,
  };
}

/** The start of the next word if one is near, and never the middle of a surrogate pair. */
function findWordBoundary(text: string, index: number): number {
  if (index <= 0) return 0;
  if (index >= text.length) return text.length;
  const space = text.slice(index, index + leadChars / 2).indexOf(" ");
  if (space >= 0) return index + space + 1;
  return /[\udc00-\udfff]/.test(text.charAt(index)) ? index + 1 : index;
}
