import { randomUUID } from "node:crypto";
import type { Database } from "better-sqlite3";
import { prepareCached } from "../../connectors/sqlite/statement-cache";
import type { SearchIndexTable } from "../index-table";
import { DocWriter } from "./doc-writer";
import { computeFingerprint, FingerprintSet } from "./fingerprint-set";
import {
  createSearchIndexTables,
  getPageKey,
  type IndexState,
  listRowPages,
  readConcatenatedBlobs,
  readIndexState,
  serializeIndexDefinition,
  writeIndexState,
} from "./format";
import type { KeyRange, ScannedRow, TableScan } from "./scan-rows";

export interface SyncRequest {
  scan: TableScan;
  table: SearchIndexTable;
  /** Captured before the source is read, so that a change during the scan triggers another scan. */
  sourceVersion: Pick<IndexState, "signature" | "scannedAt">;
  maxPages?: number;
  /** The keys of pages that were found unchanged after `sourceVersion` was captured. */
  unchangedPages?: string[];
  onProgress(rowsRead: number): void;
}

const progressRows = 5_000;
const allKeys: KeyRange = { after: null, upTo: null };

/** Finds the changed pages with one scan, and indexes only their changed rows, inside the caller's transaction. */
export async function syncIndex(index: Database, request: SyncRequest): Promise<void> {
  const { scan, table, sourceVersion } = request;
  const previous = readIndexState(index);
  if (!previous) createSearchIndexTables(index, table);

  const writer = new DocWriter(index, table, previous);
  const pages = new PageSynchronizer(index, writer, request);
  const { ordering } = scan;
  if (ordering && previous && ordering.ddl === previous.ddl) {
    const unchangedPages = new Set(request.unchangedPages);
    for (const page of listRowPages(index)) {
      const isUnchanged =
        unchangedPages.has(getPageKey(page)) || ordering.readDigest(page, page.rowCount) === page.digest;
      if (isUnchanged) pages.countRows(page.rowCount);
      else await pages.rescan(page, page.rowCount, `id = ${page.id}`);
    }
  } else {
    await pages.rescan(allKeys, previous?.rowCount ?? 0, "true");
  }

  const { isChanged, ...docCounts } = writer.finish();
  writeIndexState(index, {
    definition: serializeIndexDefinition(table),
    ddl: ordering?.ddl,
    version: previous && !isChanged ? previous.version : randomUUID(),
    ...sourceVersion,
    rowCount: pages.rowCount,
    ...docCounts,
  });
}

class PageSynchronizer {
  rowCount = 0;
  private addedPageCount = 0;

  constructor(
    private readonly index: Database,
    private readonly writer: DocWriter,
    private readonly request: SyncRequest,
  ) {}

  countRows(count: number): void {
    this.rowCount += count;
    if (this.rowCount % progressRows < count) this.request.onProgress(this.rowCount);
  }

  /** Replaces the pages that match the SQL `predicate`, which hold `docCount` docs, with the rows now in `range`. */
  async rescan(range: KeyRange, docCount: number, predicate: string): Promise<void> {
    const readColumn = (column: string, bytesPerDoc: number): ArrayBuffer =>
      readConcatenatedBlobs(this.index, `SELECT ${column} FROM pages WHERE ${predicate}`, docCount * bytesPerDoc);
    const indexedDocs = new FingerprintSet(
      new Int32Array(readColumn("docs", Int32Array.BYTES_PER_ELEMENT)),
      new Float64Array(readColumn("fingerprints", Float64Array.BYTES_PER_ELEMENT)),
    );
    this.index.exec(`DELETE FROM pages WHERE ${predicate}`);

    let { after } = range;
    let pendingRows: ScannedRow[] = [];
    for await (const rows of this.request.scan.readPages(range)) {
      // A short remainder joins the page before it; otherwise each insert into a full page would add a page.
      if (pendingRows.length > 0 && rows.length >= pendingRows.length / 2) {
        const [upTo] = pendingRows.at(-1) as ScannedRow;
        this.addPage({ after, upTo }, pendingRows.splice(0), indexedDocs);
        after = upTo;
      }
      pendingRows = pendingRows.concat(rows);
    }
    // Stored even if it is empty, so that the pages' ranges cover every possible key.
    this.addPage({ after, upTo: range.upTo }, pendingRows, indexedDocs);
    for (const doc of indexedDocs.listRemainingDocs()) this.writer.remove(doc);
  }

  private addPage(range: KeyRange, rows: ScannedRow[], indexedDocs: FingerprintSet): void {
    const { scan, maxPages = Infinity } = this.request;
    if (++this.addedPageCount > maxPages) throw new Error(`The update writes more than maxPages (${maxPages}).`);
    const fingerprints = new Float64Array(rows.map(computeFingerprint));
    const docs = Int32Array.from(rows, (row, rowIndex) => {
      const fingerprint = fingerprints[rowIndex] as number;
      return indexedDocs.takeDoc(fingerprint) ?? this.writer.add(row, fingerprint);
    });
    const digest = scan.ordering?.computeDigest(range, rows);
    const insert = prepareCached(this.index, "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?)");
    insert.run(range.after, range.upTo, rows.length, digest, docs, fingerprints);
    this.countRows(rows.length);
  }
}
