import { hash } from "node:crypto";
import type { ScannedRow } from "./scan-rows";

/** A hash of a row's key and texts, of 52 bits so that a double holds it exactly. */
export function computeFingerprint(row: ScannedRow): number {
  return Number.parseInt(hash("sha1", row.join("\0")).slice(0, 13), 16);
}

/** Matches scanned rows to indexed docs by fingerprint, in any order. */
export class FingerprintSet {
  /** A chained hash table of array indexes. A Map would take ten times the memory, and stops at 2^24 entries. */
  private readonly firstInChain: Int32Array;
  private readonly nextInChain: Int32Array;

  /** `docs` and `fingerprints` are parallel arrays. */
  constructor(
    private readonly docs: Int32Array,
    private readonly fingerprints: Float64Array,
  ) {
    this.firstInChain = new Int32Array(docs.length).fill(-1);
    this.nextInChain = new Int32Array(docs.length);
    fingerprints.forEach((fingerprint, entry) => {
      const chain = fingerprint % docs.length;
      this.nextInChain[entry] = this.firstInChain[chain] ?? -1;
      this.firstInChain[chain] = entry;
    });
  }

  /** Removes and returns one doc with this `fingerprint`. A view can have several. */
  takeDoc(fingerprint: number): number | undefined {
    if (this.docs.length === 0) return undefined;
    const chain = fingerprint % this.docs.length;
    let previous = -1;
    for (let entry = this.firstInChain[chain] ?? -1; entry >= 0; entry = this.nextInChain[entry] ?? -1) {
      if (this.fingerprints[entry] === fingerprint) {
        const next = this.nextInChain[entry] ?? -1;
        if (previous < 0) this.firstInChain[chain] = next;
        else this.nextInChain[previous] = next;
        return this.docs[entry];
      }
      previous = entry;
    }
    return undefined;
  }

  /** The docs that were not taken, whose rows were changed or deleted. */
  *listRemainingDocs(): Generator<number> {
    for (const first of this.firstInChain) {
      for (let entry = first; entry >= 0; entry = this.nextInChain[entry] ?? -1) yield this.docs[entry] as number;
    }
  }
}
