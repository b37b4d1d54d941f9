import { compileQuery } from "@/core/sql/compile-query";
import { createColumn } from "@/core/sql/expressions";
import type { Connection, EngineValue, RowBatch } from "../../connectors/connection";
import { encodeCell } from "../../query/cells";
import type { SearchIndexTable } from "../index-table";

export type ScannedRow = [key: string, ...texts: string[]];

/** The keys greater than `after`, up to and including `upTo`. Null means unbounded. */
export interface KeyRange {
  after: string | null;
  upTo: string | null;
}

/** Reads the keys and texts of a table's rows, a page at a time. */
export interface TableScan {
  /** A scan without `ordering` ignores `range`. */
  readPages(range: KeyRange): AsyncIterable<ScannedRow[]>;
  /** Present if rows come in key order, which lets an update skip unchanged pages. */
  ordering?: {
    /** The table's definition; another one may put the keys in another order. */
    ddl?: string;
    /** The digest of `rows`, which are all the rows in `range`. */
    computeDigest(range: KeyRange, rows: ScannedRow[]): string;
    /** Equals `computeDigest` if `range` still has the same `rowCount` rows, and is much faster than fetching them. */
    readDigest(range: KeyRange, rowCount: number): string;
  };
}

const pageChars = 200_000;
export const pageRows = 500;

/** One statement for the whole table, on an engine whose readers do not block writers. */
export function createStreamingScan(connection: Connection, table: SearchIndexTable): TableScan {
  const keyColumns = table.primaryKey?.length ? table.primaryKey : table.columns;
  const select = [...keyColumns, ...table.fields].map((name) => ({ expression: createColumn(name) }));
  const from = { type: "table", table: table.id ?? { name: table.name } } as const;
  const sql = compileQuery({ select, from }, connection.dialect);
  const toScannedRow = (row: EngineValue[]): ScannedRow => [
    JSON.stringify(
      row
        .slice(0, keyColumns.length)
        .map((value) => (value instanceof Uint8Array ? [value.toHex()] : encodeCell(value))),
    ),
    ...row.slice(keyColumns.length).map((value) => (value instanceof Uint8Array ? "" : String(value ?? ""))),
  ];
  return { readPages: () => paginateRows(connection.executeRead({ sql }, { isGenerated: true }), toScannedRow) };
}

export async function* paginateRows(
  batches: AsyncIterable<RowBatch> | Iterable<RowBatch>,
  toScannedRow: (row: EngineValue[]) => ScannedRow,
): AsyncGenerator<ScannedRow[]> {
  let page: ScannedRow[] = [];
  let chars = 0;
  for await (const { rows } of batches) {
    for (const row of rows.map(toScannedRow)) {
      page.push(row);
      for (const text of row) chars += text.length;
      if (chars < pageChars && page.length < pageRows) continue;
      yield page;
      [page, chars] = [[], 0];
    }
  }
  if (page.length > 0) yield page;
}
