import type { Database, Statement } from "better-sqlite3";
import { foldWords } from "@/core/text/words";
import { maxKeyChars, toValueIndexKey } from "./index-format";

export interface ValueIndexEntry {
  table: string;
  column: string;
  value: string;
  /** The phrase matches the entire value. */
  isWholeValue: boolean;
}

export interface EntryRow {
  key: string;
  isInner: bigint;
  table: string;
  column: string;
  value: string;
  /** A row that held the value when it was indexed. */
  rowId: bigint | null;
}

/** Whole-value matches sort first, so this limit drops only partial matches. */
const entriesPerSeek = 120;

/** Reads one index file. Words end in a space and "!" sorts just after it, so `key < 'nolan!'` ends at a word's end. */
export class ValueIndex {
  private readonly seek: Statement;
  private readonly probe: Statement;

  /** `isCurrent` rejects the entries whose values may no longer be in the database. */
  constructor(
    index: Database,
    private readonly isCurrent: (entry: EntryRow) => boolean,
  ) {
    const entries = "entries CROSS JOIN columns ON columns.id = column_id";
    this.seek = index
      .prepare(`
        SELECT key, is_inner AS isInner, table_name AS "table", column_name AS "column", value, row_id AS rowId
        FROM ${entries} WHERE key >= :key AND key < :key || '!' LIMIT ${entriesPerSeek}`)
      .safeIntegers();
    this.probe = index
      .prepare(`
        SELECT candidate.value FROM json_each(?) AS candidate
        WHERE EXISTS (SELECT 1 FROM ${entries} WHERE key >= candidate.value AND key < candidate.value || '!')`)
      .pluck();
  }

  /** Finds values that contain `words` consecutively. */
  find(words: string[]): ValueIndexEntry[] {
    const phrase = words.join(" ");
    return (this.seek.all({ key: toValueIndexKey(words) }) as EntryRow[]).flatMap((row) => {
      const { table, column, value } = row;
      if (phrase.length < maxKeyChars) {
        return this.isCurrent(row) ? [{ table, column, value, isWholeValue: row.key === phrase && !row.isInner }] : [];
      }
      const stored = foldWords(value).join(" ");
      const containsPhrase = ` ${stored} `.includes(` ${phrase} `);
      return containsPhrase && this.isCurrent(row) ? [{ table, column, value, isWholeValue: stored === phrase }] : [];
    });
  }

  /** Returns the `words` that occur in an indexed value. */
  filterIndexedWords(words: string[]): string[] {
    return this.probe.all(JSON.stringify(words)) as string[];
  }
}
