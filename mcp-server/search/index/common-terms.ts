// FTS5 is slow to list a common term's positions, so `common_terms` stores them a second time, packed. Doc ids only
// grow, so an update appends to a packed list. A removed doc stays in the list, and is skipped when it is unpacked.
import type { Database } from "better-sqlite3";
import { stopWords } from "@/core/text/words";
import { prepareCached } from "../../connectors/sqlite/statement-cache";
import { packPositions, unpackPositions } from "../packed-positions";
import { stemSearchTerm } from "../text/stem";
import { isPrefixTerm } from "../text/tokenize";
import { readOccurrences } from "./occurrences";

/** FTS5 lists fewer occurrences in under a millisecond. */
const minOccurrences = 5_000;
/** Bounds the memory of a build, which holds all positions of one term at a time. */
const maxOccurrences = 8_000_000;
/** Updates share a chunk until they have added this many docs, so that an append rewrites few bytes. */
const chunkDocCount = 4_096;

const putChunkSql = "REPLACE INTO common_terms VALUES (?, ?, ?)";

/** Empty for a term that is not packed. */
export function readPackedChunks(index: Database, term: string, firstChunk = 0): Buffer[] {
  const sql = "SELECT positions FROM common_terms WHERE term = ? AND chunk >= ? ORDER BY chunk";
  return prepareCached<Buffer>(index, sql).pluck().all(term, firstChunk);
}

/** Merges FTS5's segments, selects the common terms again, and packs each into chunk 0. */
export function packCommonTerms(index: Database, fieldCount: number): void {
  // Without this merge, one of the next few updates would have to merge its small segment with the large ones.
  index.exec("DELETE FROM common_terms; INSERT INTO terms (terms) VALUES ('optimize')");
  const terms = index
    .prepare<[number, number], string>("SELECT term FROM terms_vocabulary WHERE cnt BETWEEN ? AND ?")
    .pluck()
    .all(minOccurrences, maxOccurrences);
  for (const term of terms) {
    // Few queries read a stop word. A prefix term stands for many terms, so one list cannot answer it.
    if (isPrefixTerm(term) || stopWords.values().some((word) => stemSearchTerm(word) === term)) continue;
    prepareCached(index, putChunkSql).run(term, 0, packPositions(readOccurrences(index, "terms", term, fieldCount)));
  }
}

/** Appends the docs in `added_terms`, whose ids start at `firstDoc`, to the packed lists. */
export function appendToCommonTerms(index: Database, fieldCount: number, firstDoc: number): void {
  const chunk = 1 + Math.floor(firstDoc / chunkDocCount);
  const sql = "SELECT term FROM added_terms_vocabulary WHERE +term IN (SELECT term FROM common_terms)";
  for (const term of index.prepare<[], string>(sql).pluck().all()) {
    const stored = unpackPositions(readPackedChunks(index, term, chunk));
    const added = readOccurrences(index, "added_terms", term, fieldCount);
    const positions = new Float64Array(stored.length + added.length);
    positions.set(stored);
    positions.set(added, stored.length);
    prepareCached(index, putChunkSql).run(term, chunk, packPositions(positions));
  }
}
