import type { Database } from "better-sqlite3";
import { isAskliteError } from "@/core/contract/errors";
import type { ReadOptions } from "@/core/contract/import";
import type { Limits } from "@/core/contract/limits";
import { getFileStem } from "../sources/file-type";
import { type ExistingTable, getColumnOverlap, listExistingTables } from "./existing-table";
import { splitAdjacentTables } from "./layout/side-by-side";
import type { InputFile, RawTable } from "./raw-table";
import { openFile } from "./read/open-file";
import { mergeReadOptions, readRememberedOptions } from "./remembered-options";
import { TableScanner } from "./table-scanner";

export interface TableMatch {
  sheetIndex: number;
  table: string;
  /** False if only the columns match, as for another region's or year's file. */
  isNameMatch: boolean;
  score: number;
}

interface SheetHeader {
  part?: string;
  columns: { name: string }[];
}

const copySuffix = /(?:\s*\(\d+\)|[\s_-]+copy(?: \d+)?)+$|^copy of /gi;
const sampleRowCount = 100;

/** Matches the sheets of one file to existing tables. It reads only their first rows, once for each set of options. */
export class FileMatcher {
  private readonly headersByOptions = new Map<string, Promise<SheetHeader[]>>();

  constructor(
    private readonly file: InputFile,
    private readonly options: ReadOptions,
    private readonly limits: Limits,
  ) {}

  /** Returns at most one table of `target` for each sheet, and at most one sheet for each table. */
  async matchTables(db: Database): Promise<TableMatch[]> {
    const candidates: TableMatch[] = [];
    for (const table of listExistingTables(db, "target")) {
      const { encoding, headerRow, keepRows } = readRememberedOptions(db, table.name);
      for (const remembered of [{}, { encoding, keepRows }, { encoding, headerRow, keepRows }]) {
        const options = mergeReadOptions(remembered, this.options, this.file.options);
        const headers = await this.headersByOptions.getOrInsertComputed(JSON.stringify(options), () =>
          this.readHeaders(options),
        );
        candidates.push(...headers.flatMap((header, index) => this.scoreMatch(header, index, table) ?? []));
      }
    }
    const matches: TableMatch[] = [];
    for (const candidate of candidates.toSorted((a, b) => b.score - a.score)) {
      const { sheetIndex, table, score } = candidate;
      const isTaken = matches.some((match) => match.sheetIndex === sheetIndex || match.table === table);
      const isAmbiguous = candidates.some(
        (other) =>
          other.sheetIndex === sheetIndex &&
          other.table !== table &&
          other.score >= score &&
          !matches.some((match) => match.table === other.table),
      );
      if (!isTaken && !isAmbiguous) matches.push(candidate);
    }
    return matches;
  }

  private scoreMatch({ part, columns }: SheetHeader, sheetIndex: number, table: ExistingTable): TableMatch | undefined {
    const overlap = getColumnOverlap(table, columns);
    const stem = getFileStem(this.file.name);
    const directory = this.file.name.split("/").slice(1, -1).join("_");
    const tableName = normalizeName(table.name);
    // The names that an earlier import may have given to this sheet, the most specific first.
    const names = [stem, stem.replace(copySuffix, "")]
      .flatMap((name) => (directory ? [`${directory}_${name}`, name] : [name]))
      .flatMap((name) => (part ? [`${name}_${part}`, name] : [name]))
      .toSorted((a, b) => b.length - a.length)
      .concat(part ?? [])
      .map(normalizeName);
    const nameIndex = [
      ...names.map((name) => name === tableName),
      ...names.map((name) => removeVersion(name) === removeVersion(normalizeName(table.name.replace(copySuffix, "")))),
    ].indexOf(true);
    const match = { sheetIndex, table: table.name, isNameMatch: nameIndex >= 0 };
    const isOwnName = nameIndex >= 0 && nameIndex < names.length;
    if (match.isNameMatch && overlap >= (isOwnName ? 0.25 : 0.5))
      return { ...match, score: 1 + overlap + 1 / (nameIndex + 1) };
    const isDistinctive = columns.filter(({ name }) => !/^column_\d+$/.test(name)).length > 1;
    return overlap === 1 && isDistinctive ? { ...match, score: 1 } : undefined;
  }

  private async readHeaders(options: ReadOptions): Promise<SheetHeader[]> {
    using resources = new DisposableStack();
    try {
      const content = await openFile(this.file, { options, limits: this.limits, onProgress: () => {} });
      resources.defer(() => content.close?.());
      const headers: SheetHeader[] = [];
      for (const table of content.tables)
        headers.push({ part: table.part, columns: await readColumns(table, options) });
      return headers;
    } catch (error) {
      // Other options may fit the file. If none does, the import reports the error.
      if (isAskliteError(error)) return [];
      throw error;
    }
  }
}

async function readColumns(sheet: RawTable, options: ReadOptions): Promise<SheetHeader["columns"]> {
  const [table = sheet] = options.keepRows ? [] : await splitAdjacentTables(sheet);
  const scanner = new TableScanner(table, options, new Map());
  for await (const rows of table.batches()) {
    scanner.layout.add(rows);
    if (scanner.rowCount >= sampleRowCount || scanner.findings.nextTable) break;
  }
  scanner.layout.end();
  return scanner.plan();
}

function normalizeName(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_.-]+/g, "_");
}

/** Removes a date, week or version. A year alone stays, since `sales_2025` is no newer version of `sales_2024`. */
function removeVersion(name: string): string {
  if (/^\D*(?:19|20)\d\d\D*$/.test(name)) return name;
  return name.replace(/(?:(?<=_)(?:v|w|wk|kw|week)_?)?\d+/g, "").replaceAll("_", "") || name;
}
