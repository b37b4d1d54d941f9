import { filterPositionsByDocs } from "../postings";
import type { Phrase, SearchQuery } from "../text/parse-query";
import { type Bm25Parameters, type SearchCollection, scorePositions, type WeightedClause } from "./bm25";
import {
  allocateScoredDocs,
  filterByMinScore,
  mergeScoredDocs,
  type ScoredDoc,
  type ScoredDocs,
  selectTopHits,
} from "./scored-docs";

/** Keeps rounding from dropping a doc that would have tied. */
const roundingTolerance = 1 - 1e-9;

/** Ranks the docs of one index for one query. */
export class Ranker {
  private allMatches?: ScoredDocs;

  constructor(
    private readonly collection: SearchCollection,
    private readonly query: SearchQuery,
    private readonly clauses: WeightedClause[],
    private readonly tuning: Bm25Parameters,
    /** The only docs that can match. Absent means all. */
    private readonly allowed?: Int32Array,
  ) {
    const getDocumentFrequency = (phrases: Phrase[]): number =>
      phrases.reduce((count, phrase) => count + collection.reader.getPostings(phrase).docCount, 0);
    const rarestFirst = query.required.toSorted(
      (first, second) => getDocumentFrequency(first) - getDocumentFrequency(second),
    );
    for (const phrases of rarestFirst) {
      this.allowed = phrases
        .map((phrase) => this.score({ phrase, maxScore: 1 }, this.allowed))
        .reduce(mergeScoredDocs).docs;
    }
  }

  /** The same ranking of only some docs, which are ascending. */
  restrictTo(docs: Int32Array): Ranker {
    return new Ranker(this.collection, this.query, this.clauses, this.tuning, docs);
  }

  /** Every matching doc, in ascending order. */
  getMatchingDocs(): Int32Array {
    return this.query.required.length > 0 && this.allowed ? this.allowed : this.scoreAll().docs;
  }

  /** The top `count` docs in rank order; identical to exhaustive scoring. */
  getTopHits(count: number): ScoredDoc[] {
    return this.selectTop(this.allMatches ?? this.accumulate(count), count);
  }

  /** Scores every match once, for a caller that will ask for more and more of them. */
  scoreAll(): ScoredDocs {
    this.allMatches ??= this.accumulate(Number.POSITIVE_INFINITY);
    return this.allMatches;
  }

  /**
   * MaxScore (Turtle and Flood, 1995). Once the remaining clauses cannot lift an unseen doc into the top `count`, they
   * are evaluated only on docs that can still reach it, which makes common terms cheap.
   */
  private accumulate(count: number): ScoredDocs {
    let scored = allocateScoredDocs(0);
    let remaining = this.clauses.reduce((total, { maxScore }) => total + maxScore, 0);
    for (const clause of this.clauses) {
      const threshold =
        scored.docs.length >= count ? (this.selectTop(scored, count).at(-1)?.score ?? 0) * roundingTolerance : 0;
      const isPruning = threshold > 0 && remaining < threshold;
      if (isPruning) scored = filterByMinScore(scored, threshold - remaining);
      scored = mergeScoredDocs(scored, this.score(clause, isPruning ? scored.docs : this.allowed));
      remaining -= clause.maxScore;
    }
    return scored;
  }

  private selectTop(scored: ScoredDocs, count: number): ScoredDoc[] {
    return scored.docs.length === 0
      ? []
      : selectTopHits(scored, this.collection.reader.getStatistics().tiebreaks, count);
  }

  private score({ phrase, maxScore }: WeightedClause, within?: Int32Array): ScoredDocs {
    const { reader } = this.collection;
    const postings = reader.getPostings(phrase);
    const positions = within
      ? filterPositionsByDocs(postings.positions, within, reader.fieldCount)
      : postings.positions;
    return scorePositions(this.collection, positions, maxScore, this.tuning);
  }
}
