/**
 * A value index is a SQLite file with one sorted table. "Christopher Nolan" is stored under the keys
 * "christopher nolan" and "nolan", so that finding a whole value, or words within one, is a single seek.
 * Entries whose `column_id` is no longer in `columns` are obsolete, and are deleted in bulk.
 */
export const valueIndexDdl = `
  CREATE TABLE tables(
    name TEXT PRIMARY KEY, version TEXT, is_complete INTEGER, entry_count INTEGER, table_id TEXT, row_id_name TEXT
  ) WITHOUT ROWID;
  CREATE TABLE columns(id INTEGER PRIMARY KEY AUTOINCREMENT, table_name TEXT, column_name TEXT);
  CREATE TABLE entries(
    key TEXT, is_inner INTEGER, column_id INTEGER, value TEXT, row_id INTEGER,
    PRIMARY KEY (key, is_inner, column_id, value)
  ) WITHOUT ROWID;
  CREATE TABLE statistics AS SELECT 0 AS obsolete_entry_count`;

/** Stored as `user_version`. Raise it when the tables or the keys change, so that stored indexes are rebuilt. */
export const valueIndexVersion = 2;

/** Keys are truncated to this length to keep the file small; longer phrases are compared with the value itself. */
export const maxKeyChars = 40;

/** Longer values are not indexed here; full-text search covers them. */
export const maxValueChars = 150;

export function toValueIndexKey(words: string[]): string {
  return words.join(" ").slice(0, maxKeyChars).toWellFormed();
}
