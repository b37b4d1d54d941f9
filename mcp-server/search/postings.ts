/** The maximum number of indexed tokens in one field: about 25 MB of English. */
export const offsetLimit = 2 ** 22;
const cellsPerPosition = 1 / offsetLimit;

/**
 * Where a term or a phrase occurs, in ascending order. Each is `(doc * fieldCount + field) * offsetLimit + offset`,
 * so neighbouring tokens differ by 1.
 */
export type Positions = Float64Array;

export interface Postings {
  positions: Positions;
  docCount: number;
}

/** `doc * fieldCount + field`. */
export function getCellIndex(position: number): number {
  return (position * cellsPerPosition) | 0;
}

export function countDocs(positions: Positions, fieldCount: number): number {
  let count = 0;
  let lastDoc = -1;
  for (let next = 0; next < positions.length; next++) {
    const doc = (getCellIndex(positions[next] ?? 0) / fieldCount) | 0;
    if (doc !== lastDoc) count++;
    lastDoc = doc;
  }
  return count;
}

/** Parses `count` comma-separated integers from ASCII bytes. JSON.parse is several times slower for large numbers. */
export function parsePositions(list: Uint8Array, count: number): Positions {
  const [comma, zero] = [0x2c, 0x30];
  const positions = new Float64Array(count);
  let parsedCount = 0;
  let position = 0;
  for (let next = 0; next < list.length; next++) {
    const byte = list[next] ?? comma;
    if (byte === comma) {
      positions[parsedCount++] = position;
      position = 0;
    } else {
      position = position * 10 + (byte - zero);
    }
  }
  return positions.fill(position, parsedCount);
}

/** Galloping search: the first index at or after `from` whose position is at least `target`. */
function seek(positions: Positions, from: number, target: number): number {
  let low = from;
  let high = from;
  for (let step = 1; high < positions.length && (positions[high] ?? 0) < target; step *= 2) {
    low = high + 1;
    high = Math.min(high + step, positions.length);
  }
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((positions[middle] ?? 0) < target) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Returns the `starts` that are followed by one of `others` exactly `distance` tokens later. */
export function intersectAtDistance(starts: Positions, others: Positions, distance: number): Positions {
  const matches = new Float64Array(Math.min(starts.length, others.length));
  let count = 0;
  let right = 0;
  for (let left = 0; left < starts.length;) {
    const start = starts[left] ?? 0;
    right = seek(others, right, start + distance);
    if (right === others.length) break;
    const nextStart = (others[right] ?? 0) - distance;
    if (nextStart === start) matches[count++] = start;
    left = seek(starts, left + 1, nextStart);
  }
  return matches.slice(0, count);
}

/** Returns the positions within `docs`, which must be ascending. */
export function filterPositionsByDocs(positions: Positions, docs: Int32Array, fieldCount: number): Positions {
  const docSpan = fieldCount * offsetLimit;
  const matches: number[] = [];
  let next = 0;
  for (let index = 0; index < docs.length && next < positions.length; index++) {
    const start = (docs[index] ?? 0) * docSpan;
    next = seek(positions, next, start);
    while (next < positions.length && (positions[next] ?? 0) < start + docSpan) matches.push(positions[next++] ?? 0);
  }
  return new Float64Array(matches);
}
