import type { Database } from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { prepareCached } from "../../connectors/sqlite/statement-cache";
import { unpackPositions } from "../packed-positions";
import { countDocs, intersectAtDistance, type Positions, type Postings } from "../postings";
import { getPhraseKey, type Phrase } from "../text/parse-query";
import { readPackedChunks } from "./common-terms";
import { guardIndexRead } from "./corruption";
import { blockLookupSql, type IndexState, readConcatenatedBlobs } from "./format";
import { readOccurrences } from "./occurrences";

export interface DocStatistics {
  /** By doc, then by field. */
  lengths: Uint16Array;
  /** By field, over the docs that have any text in it. */
  meanLengths: number[];
  tiebreaks: Float64Array;
}

const MB = 1024 * 1024;
const cacheEntryOverheadBytes = 200;

// Common terms are both the slowest to read and the most often repeated, so cache postings.
const postingsCache = new LRUCache<string, Postings>({
  maxSize: 96 * MB,
  sizeCalculation: ({ positions }) => positions.buffer.byteLength + cacheEntryOverheadBytes,
});
const statisticsCacheBytes = 64 * MB;
const statisticsCache = new LRUCache<string, DocStatistics>({
  maxSize: statisticsCacheBytes,
  // Cap the entry size, so that the latest index's statistics always fit in the cache.
  sizeCalculation: ({ lengths, tiebreaks }) =>
    Math.min(lengths.byteLength + tiebreaks.byteLength + cacheEntryOverheadBytes, statisticsCacheBytes),
});

/** Reads one version of an index. The caller keeps a transaction open on it. */
export class IndexReader {
  /** The phrases of this search, which may not all fit in the cache. */
  private readonly queryPostings = new Map<string, Postings>();
  private statistics?: DocStatistics;

  constructor(
    private readonly index: Database,
    readonly state: IndexState,
    readonly fieldCount: number,
  ) {}

  getPostings(phrase: Phrase): Postings {
    const phraseKey = getPhraseKey(phrase);
    const cached = this.queryPostings.get(phraseKey);
    if (cached) return cached;
    const cacheKey = `${this.state.version} ${phraseKey}`;
    let postings = postingsCache.get(cacheKey);
    if (!postings) {
      const positions = this.findPhrase(phrase);
      postings = { positions, docCount: countDocs(positions, this.fieldCount) };
      postingsCache.set(cacheKey, postings);
    }
    this.queryPostings.set(phraseKey, postings);
    return postings;
  }

  getStatistics(): DocStatistics {
    this.statistics ??= statisticsCache.get(this.state.version);
    if (!this.statistics) {
      this.statistics = guardIndexRead(this.index.name, () => this.readStatistics());
      statisticsCache.set(this.state.version, this.statistics);
    }
    return this.statistics;
  }

  /** The row key of each of `docs`, as JSON. */
  getKeys(docs: ArrayLike<number>): string[] {
    return guardIndexRead(this.index.name, () => this.readKeys(docs));
  }

  private readKeys(docs: ArrayLike<number>): string[] {
    const selectBlock = prepareCached<[number, string]>(this.index, `SELECT first, keys ${blockLookupSql}`).raw();
    const byDoc = new Map<number, string>();
    let block = { first: 0, keys: [] as string[] };
    for (const doc of new Int32Array(docs).sort()) {
      if (doc >= block.first + block.keys.length) {
        const [first, lines] = selectBlock.get(doc) ?? [0, ""];
        block = { first, keys: lines.split("\n") };
      }
      const key = block.keys[doc - block.first];
      if (!key) throw new RangeError(`The index has no key for doc ${doc}.`);
      byDoc.set(doc, key);
    }
    return Array.from(docs, (doc) => byDoc.get(doc) ?? "");
  }

  private findPhrase([first, ...rest]: Phrase): Positions {
    const getPositions = (term = ""): Positions => this.getPostings([{ term, at: 0 }]).positions;
    if (rest.length === 0) return guardIndexRead(this.index.name, () => this.readPositions(first?.term ?? ""));
    return rest.reduce(
      (positions, { term, at }) => intersectAtDistance(positions, getPositions(term), at),
      getPositions(first?.term),
    );
  }

  private readPositions(term: string): Positions {
    const chunks = readPackedChunks(this.index, term);
    if (chunks.length === 0) return readOccurrences(this.index, "terms", term, this.fieldCount);
    const hasRemovedDocs = this.state.docCount > this.state.rowCount;
    return unpackPositions(chunks, hasRemovedDocs ? this.getStatistics().lengths : undefined);
  }

  private readStatistics(): DocStatistics {
    const { index, fieldCount, state } = this;
    const readColumn = (column: string, bytesPerDoc: number): ArrayBuffer =>
      readConcatenatedBlobs(index, `SELECT ${column} FROM blocks ORDER BY first`, state.docCount * bytesPerDoc);
    const tiebreaks = new Float64Array(readColumn("tiebreaks", Float64Array.BYTES_PER_ELEMENT));
    const lengths = new Uint16Array(readColumn("lengths", fieldCount * Uint16Array.BYTES_PER_ELEMENT));
    const meanLengths = Array.from({ length: fieldCount }, (_, field) => {
      let [tokens, nonEmptyCount] = [0, 0];
      for (let cell = field; cell < lengths.length; cell += fieldCount) {
        const length = lengths[cell] ?? 0;
        tokens += length;
        if (length > 0) nonEmptyCount++;
      }
      return tokens / Math.max(nonEmptyCount, 1);
    });
    return { lengths, meanLengths, tiebreaks };
  }
}
