import type { FileSettings, ImportOptions, TableReport } from "@/core/contract/import";
import type { Limits } from "@/core/contract/limits";

/** A cell as its file has it. Null and a missing entry are both blank. */
export type RawCell = string | number | boolean | null;
export type RawRow = (RawCell | undefined)[] & {
  /** All of the row's numbers are formulas, and at least one sums other rows. */
  sumsColumn?: boolean;
  /** One of the row's formulas is an average, minimum, maximum or count of other rows. */
  summarizesColumn?: boolean;
  /** By cell index: what the file says about a cell beyond its value, as one of `importAnnotations` or a unit. */
  annotations?: (string | undefined)[];
};

export interface InputFile extends FileSettings {
  path: string;
  /** The user-visible file name. An upload's `path` is an opaque temporary name. */
  name: string;
  /** The name of the archive that the file was unpacked from. */
  archiveName?: string;
  /** The tables of its previous import, whose names are kept. */
  previousTables?: TableReport[];
}

export interface ReadContext {
  options: ImportOptions;
  /** The encoding of the table's previous file. */
  rememberedEncoding?: string;
  limits: Limits;
  /** Called with the fraction of the table that has been read, from 0 to 1. */
  onProgress: (fraction: number) => void;
}

/** One sheet, CSV file or JSON list, before anything is known about its layout or types. */
export interface RawTable {
  /** The name of the sheet or JSON property. */
  part?: string;
  /** The table is named after `part` even if it is the only one in its file. */
  isArchiveEntry?: boolean;
  /** The table is named after its file even if the file has other tables. */
  isMainTable?: boolean;
  /** For records: their keys, which grow as rows are read. A grid has none, and its header must be found. */
  keys?: string[];
  /** The format itself says that `1.234` has a decimal point. */
  decimalPoint: boolean;
  /** The one-based row at which this table starts below another, found by a previous pass. */
  firstRow?: number;
  /** The number of a row that a previous pass found to be the sum of the rows below it. */
  openingTotal?: number;
  isHidden?: boolean;
  /** Reading a batch queries the staging database, so the loader must be idle. */
  readsParentKeys?: boolean;
  /** Remarks for the report, complete once the rows are read. */
  notes: Set<string>;
  /** Every row in batches, blank ones too, so that row numbers match a spreadsheet's. Can be called again. */
  batches: () => AsyncIterable<RawRow[]>;
  /** The columns that hold lists of records, complete once the rows are read. */
  listChildren?: () => ChildList[];
}

export interface ChildList {
  column: string;
  open: (link: ParentLink) => RawTable;
}

/** The column by which a child table refers to its parent. */
export interface ParentLink {
  column: string;
  /** `rowNumber` counts the parent's rows from 1. */
  getParentKey: (rowNumber: number) => RawCell;
}

export interface OpenedFile {
  tables: RawTable[];
  /** Notes on content that was skipped. */
  notes: string[];
  close?: () => void;
}

export function isBlank(cell: RawCell | undefined): cell is null | undefined {
  return cell === null || cell === undefined;
}

/** Returns the currency symbol in the number format of the cell at `index`, if it has one. */
export function getFormatCurrency({ annotations }: RawRow, index: number): string | undefined {
  return /^in ([^%].*)/.exec(annotations?.[index] ?? "")?.[1];
}

export function countNonBlankCells(row: RawRow): number {
  let count = 0;
  for (const cell of row) if (!isBlank(cell)) count++;
  return count;
}

/** The most text that a sample or buffer of rows holds, so that memory does not depend on the width of a row. */
export const maxBufferedChars = 4_000_000;

export function countRowChars(row: RawRow): number {
  let count = 0;
  for (const cell of row) if (typeof cell === "string") count += cell.length;
  return count;
}

/** Trims `text`; returns null if nothing remains. */
export function trimCell(text: string): string | null {
  return text.trim() || null;
}

/** Matches Windows' thumbnail caches and the lock files of open workbooks. */
export function isSystemFileName(name: string): boolean {
  return /(?:^|\/)(?:(?:eh)?thumbs\.db|~\$[^/]*)$/i.test(name);
}
