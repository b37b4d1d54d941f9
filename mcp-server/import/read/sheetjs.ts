import { readFile, stat } from "node:fs/promises";
import { text as readText } from "node:stream/consumers";
import { type CellObject, CFB, read, set_cptable, type WorkBook, type WorkSheet } from "@e965/xlsx";
import * as codePages from "@e965/xlsx/dist/cpexcel.full.mjs";
import MarkdownIt from "markdown-it";
import { AskliteError } from "@/core/contract/errors";
import { createLimitError } from "@/core/contract/limits";
import { type InputFile, type OpenedFile, type RawCell, type RawRow, type ReadContext, trimCell } from "../raw-table";
import { decodeFile } from "./decode";
import { inspectOds } from "./inspect-ods";
import { addSheetTable, maxSheetColumns, maxSheetRows, SheetRowBuilder, toWorkbookError } from "./sheet-rows";
import { type CellStyle, type DateSystem, parseCellStyle, readNumberCell } from "./xlsx-formats";

type SheetJsFormat = "xls" | "ods" | "markup";

const rowsPerBatch = 1_000;
const errorTexts: Record<number, string> = {
  0: "#NULL!",
  7: "#DIV/0!",
  15: "#VALUE!",
  23: "#REF!",
  29: "#NAME?",
  36: "#NUM!",
};

// Excel 95 and earlier store text in the code page that the file declares.
set_cptable(codePages);

/** Opens the formats that SheetJS parses. It has no streaming parser, so the whole workbook is in memory. */
export async function openWithSheetJs(
  file: InputFile,
  format: SheetJsFormat,
  context: ReadContext,
): Promise<OpenedFile> {
  const workbook = await parseWorkbook(file, format, context).catch((error: unknown) => {
    if (!/password|encrypt/i.test(String(error))) throw toWorkbookError(file, error);
    throw new AskliteError("bad_file", `${file.name} is protected by a password.`, "Save a copy without the password.");
  });
  const dateSystem = workbook.Workbook?.WBProps?.date1904 ? 1904 : 1900;
  const opened: OpenedFile = { tables: [], notes: [] };
  const hasDataRows = (name: string): boolean => (workbook.Sheets[name]?.["!data"]?.length ?? 0) > 1;
  for (const [index, name] of workbook.SheetNames.entries()) {
    // An HTML report lays out its title and footer as tables.
    if (format === "markup" && !hasDataRows(name) && workbook.SheetNames.some(hasDataRows)) {
      opened.notes.push(`Skipped table ${index + 1} of ${file.name}, which has no data rows.`);
      continue;
    }
    const isHidden = Boolean(workbook.Workbook?.Sheets?.[index]?.Hidden);
    await addSheetTable(opened, file, { name, isHidden }, async function* (notes) {
      try {
        yield* readRows(workbook.Sheets[name] ?? {}, dateSystem, notes, context);
      } catch (error) {
        throw toWorkbookError(file, error);
      }
    });
  }
  return opened;
}

async function parseWorkbook(file: InputFile, format: SheetJsFormat, context: ReadContext): Promise<WorkBook> {
  const { size } = await stat(file.path);
  if (size > context.limits.workbookBytes) throw createLimitError(file.name, size, "workbookBytes", context.limits);
  // `raw` keeps HTML cells as text, so that they get the same type inference as CSV cells.
  const options = { dense: true, raw: true, cellNF: true, cellText: false, sheetStubs: false, UTC: true };
  if (format === "xls") return read(await readFile(file.path), options);
  if (format === "ods") {
    const { hiddenSheetIndexes } = await inspectOds(file, context);
    const workbook = read(expandEmptyOdsCells(await readFile(file.path)), options);
    const sheets = workbook.SheetNames.map(
      (_, index) => ({ Hidden: hiddenSheetIndexes.includes(index) ? 1 : 0 }) as const,
    );
    return { ...workbook, Workbook: { ...workbook.Workbook, Sheets: sheets } };
  }

  const markup = (await readText(decodeFile(file, context))).trimStart();
  if (/<(?:\w+:)?Workbook[\s>]/.test(markup.slice(0, 2_000))) return read(markup, { ...options, type: "string" });
  const tableStart = markup.search(/<table[\s>]/i);
  if (tableStart < 0) {
    const hint = "Export it again, or save it as .xlsx or CSV.";
    throw new AskliteError("bad_file", `${file.name} is an HTML or XML document with no table.`, hint);
  }
  return read(normalizeHtml(markup.slice(tableStart)), { ...options, type: "string" });
}

/**
 * SheetJS ignores the value and the formula of an empty element, which is how some generators write a cell. A formula
 * with no value gets a numeric type, so that it is read as NaN.
 */
function expandEmptyOdsCells(bytes: Buffer): Buffer {
  const zip = CFB.read(bytes, { type: "buffer" });
  const entry: { content: Uint8Array } = CFB.find(zip, "/content.xml");
  const xml = Buffer.from(entry.content).toString();
  const expandedXml = xml.replace(/<table:table-cell\s([^<>]*)\/>/g, (element, attributes: string) => {
    if (!/:value-type=|:formula=/.test(attributes) || attributes.includes(':value-type="string"')) return element;
    const type = attributes.includes(":value-type=") ? "" : ' office:value-type="float"';
    return `<table:table-cell ${attributes}${type}></table:table-cell>`;
  });
  if (expandedXml === xml) return bytes;
  CFB.utils.cfb_add(zip, "/content.xml", Buffer.from(expandedXml));
  return CFB.write(zip, { fileType: "zip", type: "buffer" });
}

/** SheetJS drops the spaces beside an inline tag, and decodes only the entities of markup characters. */
function normalizeHtml(html: string): string {
  const { escapeHtml, unescapeAll } = new MarkdownIt().utils;
  return html
    .replace(/<\/?(?:a|b|i|u|em|strong|span|font|small|sub|sup)\b[^<>]*>/gi, "")
    .replace(/&#?\w+;/g, (entity) => escapeHtml(unescapeAll(entity)));
}

function* readRows(
  sheet: WorkSheet,
  dateSystem: DateSystem,
  notes: Set<string>,
  context: ReadContext,
): Generator<RawRow[]> {
  const cellRows: ((CellObject | undefined)[] | undefined)[] = sheet["!data"] ?? [];
  if (cellRows.length > maxSheetRows) throw new Error(`it has a row ${cellRows.length}`);
  const mergeEndRows = new Map(
    (sheet["!merges"] ?? []).filter(({ s, e }) => e.r > s.r).map(({ s, e }) => [`${s.r}:${s.c}`, e.r + 1]),
  );
  const styles = new Map<string, CellStyle>();
  const builder = new SheetRowBuilder(notes);
  const rows: RawRow[] = [];
  for (const [rowIndex, cells = []] of cellRows.entries()) {
    if (cells.length > maxSheetColumns) throw new Error(`it has a column ${cells.length}`);
    builder.startRow(rowIndex + 1);
    cells.forEach((cell, column) => {
      if (!cell) return;
      const style = styles.getOrInsertComputed(String(cell.z ?? ""), (code) => parseCellStyle(0, code));
      builder.addCell(column, readCell(cell, style, dateSystem), {
        formula: cell.f,
        annotation: cell.t === "n" ? style.annotation : undefined,
        mergeEndRow: mergeEndRows.get(`${rowIndex}:${column}`),
      });
    });
    if (rows.push(builder.endRow()) < rowsPerBatch) continue;
    context.onProgress(rowIndex / cellRows.length);
    yield rows.splice(0);
  }
  yield rows;
}

/** Returns undefined for a cell with no saved value. */
function readCell(
  { t: type, v: value }: CellObject,
  { format }: CellStyle,
  dateSystem: DateSystem,
): RawCell | undefined {
  if (value === undefined || type === "z" || Number.isNaN(value)) return undefined;
  if (type === "e") return errorTexts[Number(value)] ?? "#N/A";
  if (typeof value === "number") return readNumberCell(String(value), format, dateSystem);
  if (value instanceof Date) return value.toISOString().slice(0, -1);
  return typeof value === "string" ? trimCell(value.replaceAll("\r\n", "\n").normalize()) : value;
}
