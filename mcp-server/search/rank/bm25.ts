// BM25F, computed here from FTS5's postings: its own bm25() fixes k1 and b, gives no weight to a word
// that half the rows hold, and cannot pool the statistics of several tables.
import type { IndexReader } from "../index/index-reader";
import { getCellIndex, type Positions } from "../postings";
import type { Phrase, SearchQuery } from "../text/parse-query";
import { allocateScoredDocs, type ScoredDocs, sliceScoredDocs } from "./scored-docs";

export interface Bm25Parameters {
  k1: number;
  b: number;
}

export interface SearchCollection {
  reader: IndexReader;
  /** By field. A field of weight 0 is not searched. */
  weights: number[];
}

export interface WeightedClause {
  phrase: Phrase;
  /** Upper bound of this clause's score as its term frequency grows. */
  maxScore: number;
}

/**
 * Weights clauses using statistics pooled across `readers`, so that scores are comparable. Sorted by ascending document
 * frequency.
 */
export function computeClauseWeights(
  readers: IndexReader[],
  query: SearchQuery,
  { k1 }: Bm25Parameters,
): WeightedClause[] {
  const rows = readers.reduce((count, { state }) => count + state.rowCount, 0);
  const clauses = query.clauses.map(({ phrase, weight }) => {
    const documentFrequency = readers.reduce((count, reader) => count + reader.getPostings(phrase).docCount, 0);
    const inverseDocumentFrequency = Math.log(1 + (rows - documentFrequency + 0.5) / (documentFrequency + 0.5));
    return { phrase, documentFrequency, maxScore: weight * inverseDocumentFrequency * (k1 + 1) };
  });
  return clauses.sort((first, second) => first.documentFrequency - second.documentFrequency);
}

/** The score of each doc for one term or phrase, given where it occurs. */
export function scorePositions(
  { reader, weights }: SearchCollection,
  positions: Positions,
  maxScore: number,
  tuning: Bm25Parameters,
): ScoredDocs {
  const scored = allocateScoredDocs(Math.min(positions.length, reader.state.docCount));
  if (positions.length === 0) return scored;
  const { k1, b } = tuning;
  const { fieldCount } = reader;
  const { lengths, meanLengths } = reader.getStatistics();
  const fieldWeights = new Float64Array(weights);
  const slopes = new Float64Array(meanLengths.map((mean) => b / mean));
  let count = 0;
  for (let next = 0; next < positions.length;) {
    const doc = (getCellIndex(positions[next] ?? 0) / fieldCount) | 0;
    let frequency = 0;
    for (; next < positions.length; next++) {
      const cell = getCellIndex(positions[next] ?? 0);
      const field = cell - doc * fieldCount;
      if (field >= fieldCount) break;
      frequency += (fieldWeights[field] ?? 0) / (1 - b + (slopes[field] ?? 0) * (lengths[cell] ?? 0));
    }
    if (frequency === 0) continue;
    scored.docs[count] = doc;
    scored.scores[count++] = maxScore * (frequency / (frequency + k1));
  }
  return sliceScoredDocs(scored, count);
}
