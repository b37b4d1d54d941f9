import type { Database, Statement } from "better-sqlite3";
import type { SearchIndexTable } from "../index-table";
import { toIndexText } from "../text/index-text";
import { appendToCommonTerms, packCommonTerms } from "./common-terms";
import { blockLookupSql, buildFieldColumnList, type DocBlock, type IndexState, type TermTable } from "./format";
import type { ScannedRow } from "./scan-rows";

const blockDocCount = 512;
const maxFieldLength = 0xffff;
/** Other terms become common as docs are added, so all are packed again after growth by this factor. */
const repackGrowthFactor = 1.25;

interface PendingDoc {
  key: string;
  tiebreak: number;
  lengths: number[];
}

/** Adds docs to an index and removes them, inside the caller's transaction. */
export class DocWriter {
  private nextDoc: number;
  private readonly pendingDocs: PendingDoc[] = [];
  /** Removed in `finish`, since a delete between inserts makes FTS5 flush a segment. */
  private readonly removedDocs: number[] = [];
  private readonly insertTerms: Statement;
  private readonly insertAddedTerms: Statement;
  private readonly putBlock: Statement<DocBlock>;

  constructor(
    private readonly index: Database,
    private readonly table: SearchIndexTable,
    private readonly previous: Pick<IndexState, "docCount" | "packedDocCount"> = { docCount: 0, packedDocCount: 0 },
  ) {
    this.nextDoc = previous.docCount;
    const values = table.fields.map(() => "?").join(", ");
    const prepareInsert = (name: TermTable): Statement =>
      index.prepare(`INSERT INTO ${name} (rowid, ${buildFieldColumnList(table)}) VALUES (?, ${values})`);
    this.insertTerms = prepareInsert("terms");
    this.insertAddedTerms = prepareInsert("added_terms");
    this.putBlock = index.prepare("REPLACE INTO blocks VALUES (:first, :lengths, :tiebreaks, :keys)");
  }

  /** Returns the new doc's id. */
  add([key, ...texts]: ScannedRow, fingerprint: number): number {
    const doc = this.nextDoc++;
    const fields = texts.map(toIndexText);
    const indexTexts = fields.map(({ text }) => text);
    this.insertTerms.run(doc, indexTexts);
    if (!this.needsRepack()) this.insertAddedTerms.run(doc, indexTexts);
    const isRowid = !key.startsWith("[");
    const lengths = fields.map(({ tokens }) => Math.min(tokens, maxFieldLength));
    this.pendingDocs.push({ key, tiebreak: isRowid ? Number(key) : fingerprint, lengths });
    if (this.pendingDocs.length === blockDocCount) this.flushBlock();
    return doc;
  }

  remove(doc: number): void {
    this.removedDocs.push(doc);
  }

  /** Writes the buffered changes, and updates the packed lists of common terms. */
  finish(): Pick<IndexState, "docCount" | "packedDocCount" | "addedDocCount"> & { isChanged: boolean } {
    const { index, previous, nextDoc: docCount } = this;
    this.flushBlock();
    this.flushRemovals();
    const addedDocCount = docCount - previous.docCount;
    if (this.needsRepack()) packCommonTerms(index, this.table.fields.length);
    else appendToCommonTerms(index, this.table.fields.length, previous.docCount);
    if (addedDocCount > 0) index.exec("INSERT INTO added_terms (added_terms) VALUES ('delete-all')");
    const packedDocCount = this.needsRepack() ? docCount : previous.packedDocCount;
    return { docCount, packedDocCount, addedDocCount, isChanged: addedDocCount + this.removedDocs.length > 0 };
  }

  private needsRepack(): boolean {
    return this.nextDoc > this.previous.packedDocCount * repackGrowthFactor;
  }

  private flushBlock(): void {
    const docs = this.pendingDocs.splice(0);
    if (docs.length === 0) return;
    this.putBlock.run({
      first: this.nextDoc - docs.length,
      lengths: Buffer.from(new Uint16Array(docs.flatMap((doc) => doc.lengths)).buffer),
      tiebreaks: Buffer.from(new Float64Array(docs.map((doc) => doc.tiebreak)).buffer),
      keys: docs.map((doc) => doc.key).join("\n"),
    });
  }

  private flushRemovals(): void {
    const deleteTerms = this.index.prepare("DELETE FROM terms WHERE rowid = ?");
    const selectBlock = this.index.prepare<[number], DocBlock>(`SELECT * ${blockLookupSql}`);
    const lengthBytes = this.table.fields.length * Uint16Array.BYTES_PER_ELEMENT;
    const docs = new Int32Array(this.removedDocs).sort();
    for (let next = 0; next < docs.length;) {
      const block = selectBlock.get(docs[next] as number) as DocBlock;
      const keys = block.keys.split("\n");
      do {
        const doc = docs[next++] as number;
        const offset = doc - block.first;
        deleteTerms.run(BigInt(doc));
        keys[offset] = "";
        block.lengths.fill(0, offset * lengthBytes, (offset + 1) * lengthBytes);
      } while ((docs[next] ?? Infinity) < block.first + keys.length);
      this.putBlock.run({ ...block, keys: keys.join("\n") });
    }
  }
}
