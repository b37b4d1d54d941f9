import { type Phrase, parseSearchQuery } from "@/mcp-server/search/text/parse-query";
import { stemSearchTerm } from "@/mcp-server/search/text/stem";
import { tokenizeText } from "@/mcp-server/search/text/tokenize";

function countPhrase(terms: string[], phrase: Phrase): number {
  let count = 0;
  const first = phrase[0]?.term ?? "";
  for (let start = terms.indexOf(first); start >= 0; start = terms.indexOf(first, start + 1)) {
    if (phrase.every(({ term, at }) => terms[start + at] === term)) count++;
  }
  return count;
}

/** The ids of the ten best rows for each query, by the BM25 formula on every row's text, with no index. */
export function rankExhaustively(
  rows: Iterable<[id: number, text: string]>,
  queries: string[],
  { k1, b } = { k1: 1.2, b: 0.75 },
): number[][] {
  const parsed = queries.map((query) =>
    parseSearchQuery(query, "any").clauses.map((clause) => ({ ...clause, counts: new Map<number, number>() })),
  );
  const clauses = parsed.flat();
  const lengths = new Map<number, number>();
  const stems = new Map<string, string>();
  let totalTermCount = 0;
  for (const [id, text] of rows) {
    const terms = tokenizeText(text).map(
      ({ word }) => stems.get(word) ?? stems.set(word, stemSearchTerm(word)).get(word) ?? word,
    );
    lengths.set(id, terms.length);
    totalTermCount += terms.length;
    for (const { phrase, counts } of clauses) {
      const count = countPhrase(terms, phrase);
      if (count > 0) counts.set(id, count);
    }
  }

  return parsed.map((query) => {
    const scores = new Map<number, number>();
    for (const { weight, counts } of query) {
      const idf = Math.log(1 + (lengths.size - counts.size + 0.5) / (counts.size + 0.5));
      for (const [id, count] of counts) {
        const norm = 1 - b + (b * (lengths.get(id) ?? 0) * lengths.size) / totalTermCount;
        scores.set(id, (scores.get(id) ?? 0) + (weight * idf * count * (k1 + 1)) / (count + k1 * norm));
      }
    }
    const ranked = [...scores].sort(([firstId, first], [secondId, second]) => second - first || firstId - secondId);
    return ranked.slice(0, 10).map(([id]) => id);
  });
}
