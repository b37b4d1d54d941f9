import { hash } from "node:crypto";
import { crc32 } from "node:zlib";
import type { Database } from "better-sqlite3";
import type { TableVersions } from "../connection";

// SQLite does not record which tables a commit changed, so each table's version is a checksum of its b-tree pages.
// The pages come from `serialize`, which reads them under SQLite's own locks and includes the WAL.

const maxImageBytes = 128 * 2 ** 20;
/** Past this many bytes for each table, profiling every table again is faster than reading every page. */
const maxBytesPerTable = 4 * 2 ** 20;
const pageTypes = { interiorIndex: 2, interiorTable: 5, leafTable: 13 };

/** Undefined for a database that is too large to checksum. A virtual table has no version. */
export function readTableVersions(database: Database): TableVersions | undefined {
  return database.transaction(() => {
    const entries = database
      .prepare<[], [string, number | null, string | null, string]>(
        "SELECT name, rootpage, sql, type FROM main.sqlite_schema",
      )
      .raw()
      .all();
    const tables = entries.filter(([, rootPage, , type]) => type === "table" && rootPage);
    const [pageCount = 0, pageSize = 0] = ["page_count", "page_size"].map((name) =>
      Number(database.pragma(name, { simple: true })),
    );
    if (pageCount * pageSize > Math.min(maxImageBytes, tables.length * maxBytesPerTable)) return undefined;

    const pages = new PageImage(tables.length > 0 ? database.serialize() : Buffer.alloc(0), pageSize);
    return {
      schema: hash("sha1", entries.map(([, , sql]) => sql).join("\0"), "base64url"),
      tables: tables.flatMap(([name, rootPage, sql]): TableVersions["tables"] => {
        const checksum = pages.computeChecksum(Number(rootPage), crc32(sql ?? ""));
        return checksum === undefined ? [] : [[name, checksum.toString(36)]];
      }),
    };
  })();
}

/** Reads the b-tree format of https://www.sqlite.org/fileformat.html. */
class PageImage {
  private readonly usableBytes: number;
  /** 1 for each page that was read. Only a corrupt file refers to a page twice. */
  private readonly visited: Uint8Array;
  private offset = 0;

  constructor(
    private readonly image: Buffer,
    private readonly pageSize: number,
  ) {
    this.usableBytes = pageSize - (image[20] ?? 0);
    this.visited = new Uint8Array(image.length / pageSize + 1);
  }

  /** The CRC-32 of a b-tree's pages, including overflow pages. Undefined if the b-tree is corrupt. */
  computeChecksum(rootPage: number, seed: number): number | undefined {
    const pending = [{ pageNumber: rootPage, isOverflow: false }];
    let checksum = seed;
    try {
      for (let next = pending.pop(); next; next = pending.pop()) {
        const { pageNumber, isOverflow } = next;
        if (this.visited[pageNumber] !== 0 || pageNumber < 2) return undefined;
        this.visited[pageNumber] = 1;
        const page = this.image.subarray((pageNumber - 1) * this.pageSize, pageNumber * this.pageSize);
        checksum = crc32(page, checksum);
        if (!isOverflow) this.addLinkedPages(page, pending);
        else if (page.readUInt32BE(0) !== 0) pending.push({ pageNumber: page.readUInt32BE(0), isOverflow });
      }
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
    return checksum;
  }

  private addLinkedPages(page: Buffer, pending: { pageNumber: number; isOverflow: boolean }[]): void {
    const [type, usable] = [page[0], this.usableBytes];
    const isInterior = type === pageTypes.interiorIndex || type === pageTypes.interiorTable;
    const maxLocalBytes = type === pageTypes.leafTable ? usable - 35 : Math.floor(((usable - 12) * 64) / 255) - 23;
    const minLocalBytes = Math.floor(((usable - 12) * 32) / 255) - 23;
    if (isInterior) pending.push({ pageNumber: page.readUInt32BE(8), isOverflow: false });
    for (let cell = page.readUInt16BE(3) - 1; cell >= 0; cell--) {
      this.offset = page.readUInt16BE((isInterior ? 12 : 8) + 2 * cell);
      if (isInterior) {
        pending.push({ pageNumber: page.readUInt32BE(this.offset), isOverflow: false });
        this.offset += 4;
      }
      const payloadBytes = type === pageTypes.interiorTable ? 0 : this.readVarint(page);
      if (payloadBytes <= maxLocalBytes) continue;
      // Skip the rowid.
      if (type === pageTypes.leafTable) this.readVarint(page);
      const preferredBytes = minLocalBytes + ((payloadBytes - minLocalBytes) % (usable - 4));
      const localBytes = preferredBytes <= maxLocalBytes ? preferredBytes : minLocalBytes;
      pending.push({ pageNumber: page.readUInt32BE(this.offset + localBytes), isOverflow: true });
    }
  }

  private readVarint(page: Buffer): number {
    let value = 0;
    for (let length = 1; length < 9; length++) {
      const byte = page[this.offset++] ?? 0;
      value = value * 128 + (byte & 127);
      if (byte < 128) return value;
    }
    return value * 256 + (page[this.offset++] ?? 0);
  }
}
