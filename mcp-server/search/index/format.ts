// An index is one SQLite file. A "doc" is one version of an indexed row; doc ids count from 0. FTS5 stores each term's
// positions, `blocks` stores what ranking reads in bulk, and `pages` stores what change detection compares.
import type { Database } from "better-sqlite3";
import { prepareCached } from "../../connectors/sqlite/statement-cache";
import type { SearchIndexTable } from "../index-table";
import { fts5Tokenizer } from "../text/stem";
import type { KeyRange } from "./scan-rows";

/** Increment this when the layout or the tokenizer changes. An index of another version is rebuilt. */
const formatVersion = 5;

export interface IndexState {
  definition: string;
  /** The table's CREATE statement. */
  ddl?: string;
  /** Changes whenever the content does. It is the key of the in-memory caches. */
  version: string;
  /** The source's signature at `scannedAt`, just before the last scan. */
  signature: string;
  scannedAt: number;
  rowCount: number;
  /** Number of doc ids allocated. Ids are never reused. */
  docCount: number;
  /** The value of `docCount` when the common terms were last selected. */
  packedDocCount: number;
  /** Number of docs that the last scan added. */
  addedDocCount: number;
}

/** Consecutive docs, starting at the id `first`. */
export interface DocBlock {
  first: number;
  /** 16-bit token counts, by doc and then by field. They are 0 for a removed doc. */
  lengths: Buffer;
  /** Doubles that order equal scores whatever the order of edits: the rowid, or else the fingerprint. */
  tiebreaks: Buffer;
  /** One line for each doc: its row's key. */
  keys: string;
}

/** A range of table rows, as of the last scan. Its record also has each row's doc id and fingerprint. */
export interface RowPage extends KeyRange {
  id: number;
  rowCount: number;
  digest: string;
}

export function listRowPages(index: Database): RowPage[] {
  return index.prepare<[], RowPage>("SELECT id, after, upTo, rowCount, digest FROM pages").all();
}

/** Identifies a page's range and content. Unlike `id`, it is valid in any version of the index. */
export function getPageKey({ after, upTo, digest }: RowPage): string {
  return JSON.stringify([after, upTo, digest]);
}

/** The FTS5 tables. `added_terms` holds a copy of the docs that an update adds, until that update ends. */
export type TermTable = "terms" | "added_terms";

export function serializeIndexDefinition(table: SearchIndexTable): string {
  return JSON.stringify([formatVersion, table.name, table.fields, table.columns]);
}

/** Fields are named by their numbers, so that the `col` of an occurrence can be used in arithmetic. */
export function buildFieldColumnList(table: SearchIndexTable): string {
  return table.fields.map((_, fieldIndex) => `"${fieldIndex}"`).join(", ");
}

export function createSearchIndexTables(index: Database, table: SearchIndexTable): void {
  index.exec(`
    CREATE TABLE state (json TEXT NOT NULL);
    CREATE TABLE blocks (first INTEGER PRIMARY KEY, lengths BLOB, tiebreaks BLOB, keys TEXT);
    CREATE TABLE pages (
      id INTEGER PRIMARY KEY, after TEXT, upTo TEXT, rowCount INTEGER, digest TEXT, docs BLOB, fingerprints BLOB
    );
    CREATE TABLE common_terms (term TEXT, chunk INTEGER, positions BLOB, PRIMARY KEY (term, chunk));`);
  for (const name of ["terms", "added_terms"] satisfies TermTable[]) {
    index.exec(`
      CREATE VIRTUAL TABLE ${name} USING fts5(
        ${buildFieldColumnList(table)}, content = '', contentless_delete = 1, tokenize = ${fts5Tokenizer}
      );
      CREATE VIRTUAL TABLE ${name}_occurrences USING fts5vocab(${name}, instance);
      CREATE VIRTUAL TABLE ${name}_vocabulary USING fts5vocab(${name}, row);
      -- Fewer, larger flushes leave less to merge.
      INSERT INTO ${name} (${name}, rank) VALUES ('hashsize', 16000000), ('automerge', 16);`);
  }
}

/** Undefined until the first build has been committed. */
export function readIndexState(index: Database): IndexState | undefined {
  if (!prepareCached(index, "SELECT 1 FROM sqlite_schema WHERE name = 'state'").get()) return undefined;
  return readBuiltIndexState(index);
}

/** Throws until the first build has been committed. */
export function readBuiltIndexState(index: Database): IndexState {
  return JSON.parse(prepareCached(index, "SELECT json FROM state").pluck().get() as string);
}

export function writeIndexState(index: Database, state: IndexState): void {
  index.prepare("REPLACE INTO state (rowid, json) VALUES (1, ?)").run(JSON.stringify(state));
}

/** Concatenates the BLOBs that `sql` selects. Throws a RangeError unless they total `byteCount`. */
export function readConcatenatedBlobs(index: Database, sql: string, byteCount: number): ArrayBuffer {
  const combined = new Uint8Array(byteCount);
  let offset = 0;
  for (const part of index.prepare<[], Buffer>(sql).pluck().iterate()) {
    combined.set(part, offset);
    offset += part.length;
  }
  if (offset !== byteCount) throw new RangeError(`"${sql}" returned ${offset} bytes; expected ${byteCount}.`);
  return combined.buffer;
}

export const blockLookupSql = "FROM blocks WHERE first <= ? ORDER BY first DESC LIMIT 1";
