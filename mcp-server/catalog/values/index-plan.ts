import { crc32 } from "node:zlib";
import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import type { TableSchema } from "../../connectors/connection";

/** A table that has text to index. */
export interface ValueIndexTable {
  schema: TableSchema;
  /** A checksum of `columns`, a slash, and the version of the rows. */
  version: string;
  columns: string[];
  cellCount: number;
  /** By column: its values in the profile, if it is categorical. */
  labels: string[][];
}

/** How much of a table goes into the quick index. */
export interface QuickIndexTable extends ValueIndexTable {
  /** `full` reads a small table up to `maxRows`, `sample` samples `maxRows` rows, and `labels` reads nothing. */
  extent: "full" | "sample" | "labels";
  maxRows: number;
}

const quickCells = 60_000;
const sampledCells = 20_000;
/** A smaller sample finds fewer values than the profile already has. */
const minSampledRows = 25;
const maxSampledRows = 1_000;
/** Past this many local tables, a complete index of a few of them is not worth delaying the first question. */
const fullBudgetTableCount = 50;
const maxMeanLength = 80;
const maxColumns = 500;

/** The columns whose values are indexed. Secret columns never are. */
export function listIndexedColumns(table: TableProfile): string[] {
  const isIndexed = ({ kind, secret, meanLength = 0, nativeType = "text" }: ColumnProfile): boolean => {
    if (secret || (nativeType !== "text" && nativeType !== "other")) return false;
    // A column that the sample found empty may hold a few values elsewhere.
    return kind === "text" ? meanLength <= maxMeanLength : kind === "empty" && table.estimated;
  };
  return table.columns
    .filter(isIndexed)
    .slice(0, maxColumns)
    .map((column) => column.name);
}

export function createValueIndexTable(
  schema: TableSchema,
  profile: TableProfile,
  rowsVersion: string,
): ValueIndexTable {
  const columns = listIndexedColumns(profile);
  const version = `${crc32(JSON.stringify(columns))}/${rowsVersion}`;
  const profilesByName = new Map(profile.columns.map((column) => [column.name, column]));
  const labels = columns.map((name) => {
    const { samples, distinct } = profilesByName.get(name) as ColumnProfile;
    return samples.length === distinct ? samples.map(String) : [];
  });
  return { schema, version, columns, labels, cellCount: (profile.rowCount ?? quickCells) * columns.length };
}

/** Divides the budget of one update of the quick index: the smallest tables in full, and samples of the rest. */
export function planQuickIndex(tables: ValueIndexTable[], isRemote: boolean): QuickIndexTable[] {
  const maxCellCount = isRemote ? quickCells : quickCells * Math.min(1, fullBudgetTableCount / tables.length);
  const sorted = tables.toSorted((first, second) => first.cellCount - second.cellCount);
  let cellCount = 0;
  const small = sorted.filter((table) => {
    cellCount += table.cellCount;
    return cellCount <= maxCellCount;
  });
  const large = sorted.slice(small.length);
  const largeColumnCount = large.reduce((sum, { columns }) => sum + columns.length, 0);
  const maxRows = Math.min(maxSampledRows, Math.ceil(sampledCells / largeColumnCount));
  const extent = maxRows < minSampledRows && !isRemote ? "labels" : "sample";
  // The row count may be an estimate.
  const getRowLimit = ({ cellCount, columns }: ValueIndexTable): number => (2 * cellCount) / columns.length + 100;
  return [
    ...small.map((table): QuickIndexTable => ({ ...table, extent: "full", maxRows: getRowLimit(table) })),
    ...large.map((table): QuickIndexTable => ({ ...table, extent, maxRows })),
  ];
}
