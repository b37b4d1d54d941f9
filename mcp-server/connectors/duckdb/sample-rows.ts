import { quoteIdentifier } from "@/core/sql/quote";
import type { EngineValue, RowSample, TableSchema } from "../connection";
import { listDeclaredColumns } from "../declared-columns";
import { findParquetTable, quoteTableId, type Session } from "./session";
import { toEngineValue } from "./values";

/** Text values are truncated to this length; the prefix is enough for profiling. */
const sampledChars = 200;
/** A larger table is sampled from evenly spaced ranges of rows, so that most of its row groups are skipped. */
const ranges = { count: 16, rowCount: 65_536 };

export async function sampleRows(
  session: Session,
  table: TableSchema,
  names: string[],
  sampleSize: number,
  fullScanRowLimit = sampleSize,
): Promise<RowSample> {
  const columns = listDeclaredColumns(table, names);
  const items = columns.map(({ name, type }) => {
    const column = quoteIdentifier(name);
    if (type === "VARCHAR") return `left(${column}, ${sampledChars})`;
    return type === "BLOB" ? `${column}[:0]` : column;
  });
  const select = `SELECT ${items.join(", ") || "1"}`;
  const readRows = async (sql: string): Promise<EngineValue[][]> =>
    (await session.connection.runAndReadAll(sql)).convertRows<EngineValue>(toEngineValue);

  const from = `FROM ${quoteTableId(table.id)}`;
  const rowCount = table.isComputed ? null : Number((await readRows(`SELECT count(*) ${from}`))[0]?.[0]);
  const maxRows = Math.max(sampleSize, fullScanRowLimit);
  if (rowCount === null || rowCount <= maxRows) {
    const limit = rowCount ?? sampleSize;
    const rows = await readRows(`${select} ${from} LIMIT ${limit + 1}`);
    const isWhole = rows.length <= limit;
    return { columns, rows: rows.slice(0, limit), rowCount: isWhole ? rows.length : null, isCountEstimated: false };
  }

  const parquetTable = findParquetTable(session, table.id);
  const rowNumber = parquetTable ? "file_row_number" : "rowid";
  const isShadowed = table.columns.some(({ name }) => name.toLowerCase() === rowNumber);
  const sql = isShadowed
    ? `${select} ${from} USING SAMPLE reservoir(${sampleSize} ROWS) REPEATABLE (1)`
    : compileRangeSample(
        `${select}, ${rowNumber} AS "sampled row" ${parquetTable ? `FROM ${parquetTable.scan}` : from}`,
        rowCount,
        sampleSize,
      );
  return { columns, rows: await readRows(sql), rowCount, isCountEstimated: false };
}

/** Chooses rows by a hash of their position, so that the sample is the same each time. */
function compileRangeSample(select: string, rowCount: number, sampleSize: number): string {
  const lastStart = rowCount - ranges.rowCount;
  const parts =
    rowCount <= ranges.count * ranges.rowCount
      ? [select]
      : Array.from({ length: ranges.count }, (_, index) => {
          const start = Math.floor((index * lastStart) / (ranges.count - 1));
          return `${select} WHERE "sampled row" BETWEEN ${start} AND ${start + ranges.rowCount - 1}`;
        });
  const chosen = `FROM (${parts.join(" UNION ALL ")}) ORDER BY hash("sampled row") LIMIT ${sampleSize}`;
  return `SELECT * EXCLUDE ("sampled row") FROM (${chosen}) ORDER BY "sampled row"`;
}
