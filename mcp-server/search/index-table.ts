import type { TableId } from "@/core/sql/select-query";

/** The table that an index covers. */
export interface SearchIndexTable {
  name: string;
  /** The text columns. */
  fields: string[];
  /** Every column but the secret ones. */
  columns: string[];
  /** Set for a table outside the default schema. */
  id?: TableId;
  /** The row key on an engine other than SQLite. If it is empty, `columns` is the key. */
  primaryKey?: string[];
}
