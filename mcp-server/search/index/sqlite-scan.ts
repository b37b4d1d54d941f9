import { createCipheriv } from "node:crypto";
import type { Database } from "better-sqlite3";
import type { Limits } from "@/core/contract/limits";
import { quoteIdentifier } from "@/core/sql/quote";
import type { RowKey } from "@/core/sql/select-query";
import { createConnection } from "../../connectors/sqlite/connector";
import { translateSqliteError } from "../../connectors/sqlite/sqlite-errors";
import { prepareCached } from "../../connectors/sqlite/statement-cache";
import type { SearchIndexTable } from "../index-table";
import { compileRowKey } from "./row-key";
import { type KeyRange, pageRows, paginateRows, type ScannedRow, type TableScan } from "./scan-rows";

/** One statement for each page, since an open SQLite statement can block writers. A view has no order to page by. */
export function createSqliteScan(
  database: Database,
  table: SearchIndexTable,
  rowKey: RowKey,
  limits: Limits,
): TableScan {
  const connection = createConnection(database, database.name, limits);
  const { encode, paging } = compileRowKey(rowKey);
  const fields = table.fields.map(buildFieldSql);
  const texts = [encode, ...fields.map((field) => `CAST(${field} AS TEXT)`)];
  const from = `FROM ${quoteIdentifier(table.name)} AS base`;
  const readRows = (sql: string, params?: KeyRange, maxRows?: number): AsyncGenerator<ScannedRow[]> =>
    paginateRows(
      connection.executeRead({ sql, params: params && { ...params } }, { maxRows, isGenerated: true }),
      (row) => row as ScannedRow,
    );
  if (!paging) return { readPages: () => readRows(`SELECT ${texts.join()} ${from}`) };

  const buildFromWhere = ({ after, upTo }: KeyRange): string => {
    const bounds = [after && paging.compare(">", ":after"), upTo && paging.compare("<=", ":upTo")];
    return `${from} WHERE ${bounds.filter(Boolean).join(" AND ") || 1}`;
  };
  const readPage = async (range: KeyRange): Promise<ScannedRow[] | undefined> => {
    const sql = `SELECT ${texts.join()} ${buildFromWhere(range)} ORDER BY ${paging.orderBy}`;
    for await (const page of readRows(sql, range, pageRows)) return page;
    return undefined;
  };
  /** Unlike `executeRead`, this does not parse and prepare the statement again for each page. */
  const readRow = <Row>(sql: string, params: object): Row | undefined => {
    try {
      return prepareCached<Row>(database, sql).raw().get(params);
    } catch (error) {
      throw translateSqliteError(error, limits);
    }
  };

  // A range of consecutive rowids cannot gain rows, and its row count identifies its keys. Its digest therefore needs
  // neither a LIMIT nor the keys, which halves the time.
  const isDense = ({ after, upTo }: KeyRange, rowCount: number): boolean =>
    Boolean(rowKey.isRowId && after && upTo && BigInt(upTo) - BigInt(after) === BigInt(rowCount));
  const buildAggregates = (values: string[]): string =>
    `SELECT count(*), ${values.map((value) => `CAST(group_concat(${value}, x'00') AS BLOB)`).join()}`;
  const denseAggregates = buildAggregates(fields);
  const sparseAggregates = buildAggregates(texts.map((_, index) => `value_${index}`));
  const aliasedValues = [encode, ...fields].map((value, index) => `${value} AS value_${index}`).join();

  return {
    async *readPages(range): AsyncGenerator<ScannedRow[]> {
      for (let page = await readPage(range); page;) {
        yield page;
        page = await readPage({ after: (page.at(-1) as ScannedRow)[0], upTo: range.upTo });
      }
    },
    ordering: {
      ddl: readRow<[string]>("SELECT sql FROM sqlite_schema WHERE name = :name", { name: table.name })?.[0],
      computeDigest(range, rows): string {
        const columns = texts.map((_, index) => Buffer.from(rows.map((row) => row[index]).join("\0")));
        return hashColumns(rows.length, isDense(range, rows.length) ? columns.slice(1) : columns);
      },
      readDigest(range, rowCount): string {
        const fromWhere = buildFromWhere(range);
        const sql = isDense(range, rowCount)
          ? `${denseAggregates} ${fromWhere}`
          : `${sparseAggregates} FROM (SELECT ${aliasedValues} ${fromWhere} ORDER BY ${paging.orderBy} LIMIT +:limit)`;
        const params = { after: range.after, upTo: range.upTo, limit: rowCount + 1 };
        const [count = 0, ...columns] = readRow<[number, ...(Buffer | null)[]]>(sql, params) ?? [];
        const digest = hashColumns(
          count,
          columns.map((column) => column ?? Buffer.alloc(0)),
        );
        // Free each BLOB now. Waiting for garbage collection makes the scan use more memory and time.
        for (const column of columns) (column?.buffer as ArrayBuffer | undefined)?.transfer(0);
        return digest;
      },
    },
  };
}

/** A field's indexed value. NULL and BLOBs are empty: only numbers and text sort before the empty BLOB. */
function buildFieldSql(field: string): string {
  const column = `base.${quoteIdentifier(field)}`;
  return `iif(${column} < x'' COLLATE BINARY, ${column}, '')`;
}

/**
 * Each of `columns` has the values of `rowCount` rows, joined by NUL. GMAC with a fixed key serves as a 128-bit checksum
 * that is more than twice as fast as SHA-1.
 */
function hashColumns(rowCount: number, columns: Buffer[]): string {
  const gmac = createCipheriv("aes-128-gcm", Buffer.alloc(16), Buffer.alloc(12));
  for (const column of columns) gmac.setAAD(column);
  gmac.final();
  return [rowCount, ...columns.map(({ length }) => length), gmac.getAuthTag().toBase64()].join();
}
