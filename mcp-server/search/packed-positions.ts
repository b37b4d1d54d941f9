// Each position is two LEB128 varints: the difference from the previous cell index, then the token offset.
import { getCellIndex, offsetLimit, type Positions } from "./postings";

const bytesPerPosition = { min: 2, max: 9 };

export function packPositions(positions: Positions): Uint8Array {
  const bytes = Buffer.allocUnsafe(positions.length * bytesPerPosition.max);
  let length = 0;
  function writeVarint(value: number): void {
    let rest = value;
    for (; rest > 127; rest >>>= 7) bytes[length++] = rest | 128;
    bytes[length++] = rest;
  }
  let previousCell = 0;
  for (let index = 0; index < positions.length; index++) {
    const position = positions[index] ?? 0;
    const cell = getCellIndex(position);
    writeVarint(cell - previousCell);
    writeVarint(position - cell * offsetLimit);
    previousCell = cell;
  }
  return bytes.subarray(0, length);
}

/** Unpacks and concatenates `chunks`. Skips each cell whose entry in `lengths` is 0, as a removed doc's are. */
export function unpackPositions(chunks: Uint8Array[], lengths?: Uint16Array): Positions {
  const byteCount = chunks.reduce((total, { length }) => total + length, 0);
  const positions = new Float64Array(Math.floor(byteCount / bytesPerPosition.min));
  let count = 0;
  for (const chunk of chunks) count = unpackChunk(chunk, positions, count, lengths);
  return positions.subarray(0, count);
}

/** Writes to `positions` from `start`, and returns the index after the last one written. */
function unpackChunk(bytes: Uint8Array, positions: Positions, start: number, lengths?: Uint16Array): number {
  let next = 0;
  function readVarint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = bytes[next++] ?? 0;
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }
  let count = start;
  for (let cell = 0; next < bytes.length;) {
    cell += readVarint();
    const position = cell * offsetLimit + readVarint();
    if (!lengths || lengths[cell]) positions[count++] = position;
  }
  return count;
}
