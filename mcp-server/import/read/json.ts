import { stat } from "node:fs/promises";
import { createLimitError } from "@/core/contract/limits";
import type { InputFile, OpenedFile, RawRow, RawTable, ReadContext } from "../raw-table";
import { decodeFirstChunk } from "./decode";
import { findJsonTables, type JsonTableLocation } from "./json-layout";
import { createRecordTable, toCell } from "./json-records";
import { readJsonShape } from "./json-shape";
import { isJsonObject, type JsonElement, streamJson } from "./json-values";

const recordsPerBatch = 1_000;

export async function openJson(file: InputFile, context: ReadContext): Promise<OpenedFile> {
  const reader = new JsonTableReader(file, context);
  const openSingleTable = async (layout: "records" | "grid", path?: string[]): Promise<OpenedFile> => ({
    tables: [await reader.openTable({ layout, path })],
    notes: [],
  });

  const start = await decodeFirstChunk(file, context);
  // JSON Lines: one value closes at the end of a line and the next opens at the start of another.
  if (/^\s*\[.*\]\s*[\r\n]\[/.test(start)) return openSingleTable(/^\s*\[\s*\{/.test(start) ? "records" : "grid");
  if (/^\s*\[/.test(start)) return openSingleTable(/^\s*\[\s*\[/.test(start) ? "grid" : "records", []);
  if (/\.(jsonl|ndjson)$/i.test(file.name) || /\}\s*[\r\n]\{/.test(start)) return openSingleTable("records");

  const { root, valueCount } = await readJsonShape(file, context);
  const allLocations = valueCount === 1 ? findJsonTables(root) : [];
  if (allLocations.length === 0) return openSingleTable("records");
  // The only top-level array is the main table. It is named after the file, and is the one that `table` refers to.
  const topLevelLists = allLocations.filter(({ path, layout }) => path.length === 1 && /records|grid/.test(layout));
  const mainLocation = topLevelLists.length === 1 ? topLevelLists[0] : undefined;
  const locations = mainLocation && context.options.table ? [mainLocation] : allLocations;

  const tables: RawTable[] = [];
  for (const location of locations) {
    const table = await reader.openTable(location);
    tables.push({ ...table, part: location.path.join("_") || undefined, isMainTable: location === mainLocation });
  }
  const parts = tables.flatMap(({ part }) => part ?? []).join(", ");
  return { tables, notes: parts ? [`Of ${file.name}, only the lists of records were read: ${parts}.`] : [] };
}

/** Reads the members or elements of the container at a path. An undefined path selects the top-level values. */
class JsonTableReader {
  constructor(
    private readonly file: InputFile,
    private readonly context: ReadContext,
  ) {}

  async openTable({ layout, path, headerPath, indexPath }: Partial<JsonTableLocation>): Promise<RawTable> {
    const notes = new Set<string>();
    if (layout === "columns") return createRecordTable(() => this.readColumns(path, notes), notes);
    if (layout !== "grid") {
      const toRecord = ({ key, value }: JsonElement): unknown =>
        layout === "keyed" ? { _key: key, ...(isJsonObject(value) ? value : { value }) } : value;
      return createRecordTable(() => this.readElements(path, notes, toRecord), notes);
    }
    const toName = ({ value }: JsonElement): string => String(toCell(isJsonObject(value) ? (value.name ?? "") : value));
    const names = headerPath ? await this.readAllElements(headerPath, notes, toName) : [];
    const labels = indexPath ? await this.readAllElements(indexPath, notes, ({ value }) => toCell(value)) : [];
    const hasRowLabels = names.some(Boolean) && labels.some((label, index) => label !== index);
    if (hasRowLabels) names.unshift("_key");
    const toRow = ({ key, value }: JsonElement): RawRow => [
      ...(hasRowLabels ? [labels[Number(key)]] : []),
      ...[value].flat().map(toCell),
    ];
    return {
      keys: names.some(Boolean) ? names : undefined,
      decimalPoint: true,
      notes,
      batches: () => this.readElements(path, notes, toRow),
    };
  }

  private async readAllElements<Result>(
    path: string[] | undefined,
    notes: Set<string>,
    convert: (element: JsonElement) => Result,
  ): Promise<Result[]> {
    return (await Array.fromAsync(this.readElements(path, notes, convert))).flat();
  }

  private async *readElements<Result>(
    path: string[] | undefined,
    notes: Set<string>,
    convert: (element: JsonElement) => Result,
  ): AsyncGenerator<Result[]> {
    // The parser's selectors cannot spell every key, so `onValue` compares the keys too.
    const selector = path ? ["$", ...path.map((key) => (/^[\w-]+$/.test(key) ? key : "*")), "*"].join(".") : "$";
    const results: Result[] = [];
    function onValue(element: JsonElement): void {
      if (!path?.some((key, depth) => element.stack[depth + 1]?.key !== key)) results.push(convert(element));
    }
    const onNonFiniteNumber = (): unknown => notes.add("NaN and Infinity are stored as NULL.");
    for await (const _ of streamJson(this.file, { paths: [selector], onValue, onNonFiniteNumber }, this.context))
      yield results.splice(0);
  }

  /** Transposes columns into records. As in a workbook, no row is complete before the whole table is in memory. */
  private async *readColumns(path: string[] | undefined, notes: Set<string>): AsyncGenerator<unknown[]> {
    const { file, context } = this;
    const { size } = await stat(file.path);
    if (size > context.limits.workbookBytes) throw createLimitError(file.name, size, "workbookBytes", context.limits);
    const columns = await this.readAllElements(path, notes, ({ key, value }) => ({ name: String(key), value }));
    const firstColumn = columns.find(({ value }) => Array.isArray(value) || isJsonObject(value))?.value;
    const rowKeys = Object.keys(firstColumn ?? {});
    const hasRowLabels = rowKeys.some((key, index) => key !== String(index));
    const getCell = (column: unknown, key: string): unknown =>
      Array.isArray(column) || isJsonObject(column) ? (Reflect.get(column, key) ?? null) : column;
    for (let start = 0; start < rowKeys.length; start += recordsPerBatch) {
      yield rowKeys.slice(start, start + recordsPerBatch).map((key) => ({
        ...(hasRowLabels && { _key: key }),
        ...Object.fromEntries(columns.map(({ name, value }) => [name, getCell(value, key)])),
      }));
    }
  }
}
