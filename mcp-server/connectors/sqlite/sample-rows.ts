import type { Database } from "better-sqlite3";
import { quoteIdentifier } from "@/core/sql/quote";
import type { EngineValue, RowSample, TableSchema } from "../connection";
import { countRows } from "./count-rows";
import { toEngineValue } from "./read-batches";

/** Text values are truncated to this length; the prefix is enough for profiling. */
const sampledChars = 200;
/** count(*) reads every page, which takes a few milliseconds up to this many rows. */
const maxCountedRows = 250_000;
/** Below this ratio of probes that hit an existing rowid, the rowid range is a poor row count estimate. */
const minDensity = 0.5;
const goldenRatio = 0.618_033_988_749_895;

function buildSampleSelect(table: string, columns: string[]): string {
  const values = columns.map(quoteIdentifier).map((name) => {
    return `CASE typeof(${name}) WHEN 'blob' THEN x'' WHEN 'text' THEN substr(${name}, 1, ${sampledChars}) ELSE ${name} END`;
  });
  return `SELECT ${values.join(", ") || "NULL"} FROM ${quoteIdentifier(table)}`;
}

/** Reads all rows if there are at most `fullScanRowLimit`; otherwise samples across the rowid range, if any. */
export function sampleRows(
  database: Database,
  table: TableSchema,
  columns: string[],
  size: number,
  fullScanRowLimit = size,
): Omit<RowSample, "columns"> {
  const select = buildSampleSelect(table.name, columns);
  const readRows = (clause: string, ...bindings: string[]): EngineValue[][] =>
    database
      .prepare<string[], EngineValue[]>(`${select} ${clause}`)
      .raw()
      .safeIntegers()
      .all(...bindings)
      .map((row) => row.map(toEngineValue));

  if (table.kind !== "table") {
    const rows = readRows(`LIMIT ${size + 1}`);
    return { rows, rowCount: rows.length <= size ? rows.length : null, isCountEstimated: false };
  }

  const sample = table.rowId === undefined ? undefined : sampleRowids(database, table.name, table.rowId, size);
  const isCountEstimated = sample !== undefined && sample.span > maxCountedRows && sample.density >= minDensity;
  const rowCount = isCountEstimated ? Math.round(sample.span * sample.density) : countRows(database, table.name);
  if (rowCount <= fullScanRowLimit) return { rows: readRows(`LIMIT ${fullScanRowLimit}`), rowCount, isCountEstimated };
  // With a few outlier rowids, most probes return the same row.
  if (!sample || sample.rowids.length < size / 2)
    return { rows: readRows(`LIMIT ${size}`), rowCount, isCountEstimated };

  const rows = readRows(`WHERE ${table.rowId} IN (SELECT value FROM json_each(?))`, `[${sample.rowids.join(",")}]`);
  return { rows, rowCount, isCountEstimated };
}

interface RowidSample {
  rowids: bigint[];
  span: number;
  density: number;
}

function sampleRowids(database: Database, table: string, rowid: string, size: number): RowidSample | undefined {
  const from = `FROM ${quoteIdentifier(table)}`;
  // Use separate subqueries: min() and max() in one SELECT cause a full scan.
  const [first, last] = database
    .prepare(`SELECT (SELECT min(${rowid}) ${from}), (SELECT max(${rowid}) ${from})`)
    .raw()
    .safeIntegers()
    .get() as [bigint, bigint] | [null, null];
  if (first === null || last - first < size) return undefined;

  const span = Number(last - first) + 1;
  const probes = Array.from({ length: size }, (_, step) => {
    // Jitter the offsets: a fixed stride would alias with periodic data.
    const offset = BigInt(Math.floor(((step + ((step * goldenRatio) % 1)) * span) / size));
    return first + offset < last ? first + offset : last;
  });
  // In one statement, since each one locks and unlocks the file.
  const seek = `SELECT sampled.${rowid} ${from} AS sampled WHERE sampled.${rowid} >= probe.value ORDER BY 1 LIMIT 1`;
  const matchedRowids = database
    .prepare(`SELECT (${seek}) FROM json_each(?) AS probe`)
    .pluck()
    .safeIntegers()
    .all(`[${probes.join(",")}]`) as bigint[];
  const hits = matchedRowids.filter((next, step) => next === probes[step]).length;
  return { rowids: [...new Set([first, last, ...matchedRowids])], span, density: hits / size };
}
