/** Docs in ascending order, each with its score. */
export interface ScoredDocs {
  docs: Int32Array;
  scores: Float64Array;
}

export interface ScoredDoc {
  doc: number;
  score: number;
}

/** Allocates uninitialised arrays. Small ones use Node's buffer pool, which is cheaper than a new ArrayBuffer. */
export function allocateScoredDocs(size: number): ScoredDocs {
  const scoreBytes = size * Float64Array.BYTES_PER_ELEMENT;
  const { buffer, byteOffset } = Buffer.allocUnsafe(scoreBytes + size * Int32Array.BYTES_PER_ELEMENT);
  return {
    docs: new Int32Array(buffer, byteOffset + scoreBytes, size),
    scores: new Float64Array(buffer, byteOffset, size),
  };
}

export function sliceScoredDocs({ docs, scores }: ScoredDocs, count: number): ScoredDocs {
  return { docs: docs.subarray(0, count), scores: scores.subarray(0, count) };
}

/** The docs of either list, with their scores added up. */
export function mergeScoredDocs(first: ScoredDocs, second: ScoredDocs): ScoredDocs {
  if (first.docs.length === 0) return second;
  if (second.docs.length === 0) return first;
  const merged = allocateScoredDocs(first.docs.length + second.docs.length);
  let count = 0;
  let left = 0;
  let right = 0;
  while (left < first.docs.length && right < second.docs.length) {
    const leftDoc = first.docs[left] ?? 0;
    const rightDoc = second.docs[right] ?? 0;
    // Without a branch, which the processor could not predict.
    const takeLeft = Number(leftDoc <= rightDoc);
    const takeRight = Number(rightDoc <= leftDoc);
    merged.docs[count] = Math.min(leftDoc, rightDoc);
    merged.scores[count++] = takeLeft * (first.scores[left] ?? 0) + takeRight * (second.scores[right] ?? 0);
    left += takeLeft;
    right += takeRight;
  }
  const [rest, from] = left < first.docs.length ? [first, left] : [second, right];
  merged.docs.set(rest.docs.subarray(from), count);
  merged.scores.set(rest.scores.subarray(from), count);
  return sliceScoredDocs(merged, count + rest.docs.length - from);
}

/** Removes, in place, docs that score below `minScore`. */
export function filterByMinScore(scored: ScoredDocs, minScore: number): ScoredDocs {
  const { docs, scores } = scored;
  let count = 0;
  for (let index = 0; index < docs.length; index++) {
    const score = scores[index] ?? 0;
    if (score < minScore) continue;
    docs[count] = docs[index] ?? 0;
    scores[count++] = score;
  }
  return sliceScoredDocs(scored, count);
}

/** The best `count` docs, best first, without sorting the rest. */
export function selectTopHits({ docs, scores }: ScoredDocs, tiebreaks: Float64Array, count: number): ScoredDoc[] {
  const tiebreak = (doc: number): number => tiebreaks[doc] ?? 0;
  const byRank = (first: ScoredDoc, second: ScoredDoc): number =>
    second.score - first.score || tiebreak(first.doc) - tiebreak(second.doc) || first.doc - second.doc;

  let best: ScoredDoc[] = [];
  let worstScore = 0;
  let worstTiebreak = Infinity;
  for (let index = 0; index < docs.length; index++) {
    const score = scores[index] ?? 0;
    if (score < worstScore) continue;
    const doc = docs[index] ?? 0;
    if (score === worstScore && tiebreak(doc) >= worstTiebreak) continue;
    if (best.push({ doc, score }) < 2 * count) continue;
    best = best.sort(byRank).slice(0, count);
    const worst = best[count - 1] as ScoredDoc;
    worstScore = worst.score;
    worstTiebreak = tiebreak(worst.doc);
  }
  return best.sort(byRank).slice(0, count);
}
