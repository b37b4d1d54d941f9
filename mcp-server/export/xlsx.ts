import { createWriteStream } from "node:fs";
import { Readable } from "node:stream";
import { finished, pipeline } from "node:stream/promises";
import { ZipFile } from "yazl";
import { AskliteError } from "@/core/contract/errors";
import type { ValueFormat } from "@/core/contract/value-format";
import { isFormulaLike } from "@/core/text/escape-formula";
import { formatNumber } from "@/core/text/format-text";
import { dayMs } from "@/core/text/time-units";
import type { EngineValue } from "../connectors/connection";
import type { RowStream } from "./row-stream";
import type { RowFormat } from "./text-formats";
import { getNumberFormatCode } from "./xlsx-number-format";
import { buildWorkbookParts, cellStyleIndexes, mainNamespace, xmlDeclaration } from "./xlsx-parts";

/** Excel's limits. The header takes one of a sheet's 1,048,576 rows. */
const rowsPerSheet = 1_048_575;
const maxCellCharacters = 32_767;
const maxExactInteger = 10 ** 15 - 1;

/** The serial numbers of 1970-01-01, and of 1900-03-01, before which Excel's calendar is off by a day. */
const unixEpochSerial = 25_569;
const minDateSerial = 61;
const isoDateTime = /^(\d{4}-\d\d-\d\d)(?:[ T]((?:[01]\d|2[0-3]):\d\d(?::\d\d(\.\d{1,3})?)?)(?:(?<=\.\d{3})0+)?)?$/;

const escapes: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "\n", "\t": "\t" };

/** Writes a workbook, going on to another sheet whenever one is full. */
export async function writeWorkbook(
  rows: RowStream,
  path: string,
  sheetRows = rowsPerSheet,
  columnFormats: (ValueFormat | null)[] = [],
): Promise<void> {
  const styleIndexes = new Map<string, number>();
  function getNumberStyle(row: EngineValue[], column: number): number {
    const [format, value] = [columnFormats[column], row[column]];
    if (!format || typeof value !== "number") return cellStyleIndexes.plain;
    return styleIndexes.getOrInsert(
      getNumberFormatCode(format, value, row),
      cellStyleIndexes.firstNumber + styleIndexes.size,
    );
  }

  const zip = new ZipFile();
  const writeFinished = pipeline(zip.outputStream, createWriteStream(path, { mode: 0o600 }));
  let sheetCount = 0;
  do {
    const sheet = Readable.from(rows.generateChunks(createSheetFormat(rows.names, getNumberStyle), sheetRows), {
      objectMode: false,
    });
    zip.addReadStream(sheet, `xl/worksheets/sheet${++sheetCount}.xml`, { compressionLevel: 1 });
    await Promise.race([finished(sheet), writeFinished]);
  } while (rows.hasMore());
  for (const [name, xml] of Object.entries(buildWorkbookParts(sheetCount, [...styleIndexes.keys()])))
    zip.addBuffer(Buffer.from(xmlDeclaration + xml), name);
  zip.end();
  await writeFinished;
}

function createSheetFormat(names: string[], getNumberStyle: (row: EngineValue[], column: number) => number): RowFormat {
  const letters = names.map((_, index) => toColumnLetters(index));
  const header = names
    .map((name, column) => `<c r="${letters[column]}1"${formatTextCellXml(name, cellStyleIndexes.header)}`)
    .join("");
  const frozenHeader = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  const view = `<sheetViews><sheetView workbookViewId="0">${frozenHeader}</sheetView></sheetViews>`;
  const columnWidth = '<sheetFormatPr defaultColWidth="23" defaultRowHeight="15"/>';

  function formatRow(values: EngineValue[], index: number): string {
    const rowNumber = index + 2;
    let xml = `<row r="${rowNumber}">`;
    for (let column = 0; column < values.length; column++) {
      const value = values[column] ?? null;
      if (value !== null)
        xml += `<c r="${letters[column]}${rowNumber}"${formatCellXml(value, getNumberStyle(values, column))}`;
    }
    return `${xml}</row>`;
  }

  return {
    start: `${xmlDeclaration}<worksheet xmlns="${mainNamespace}">${view}${columnWidth}<sheetData><row r="1">${header}</row>`,
    row: formatRow,
    end: "</sheetData></worksheet>",
  };
}

/** Returns the XML that follows a cell's reference attribute. A number that Excel would round is written as text. */
function formatCellXml(value: NonNullable<EngineValue>, numberStyle: number): string {
  if (typeof value === "object") return formatTextCellXml(value.toHex(), cellStyleIndexes.plain);
  if (typeof value === "string")
    return (
      formatDateCellXml(value) ??
      formatTextCellXml(value, isFormulaLike(value) ? cellStyleIndexes.inert : cellStyleIndexes.plain)
    );
  const isLongInteger = typeof value === "bigint" || (Number.isSafeInteger(value) && Math.abs(value) > maxExactInteger);
  const isExact = !isLongInteger && Number.isFinite(value);
  return isExact
    ? `${numberStyle ? ` s="${numberStyle}"` : ""}><v>${value}</v></c>`
    : formatTextCellXml(String(value), cellStyleIndexes.inert);
}

/** Returns undefined unless a date cell holds `text` exactly: Excel has no time zones, and no unit below 1 ms. */
function formatDateCellXml(text: string): string | undefined {
  const [, day, time, fraction] = isoDateTime.exec(text) ?? [];
  if (!day) return undefined;
  const instant = new Date(`${day}T${time ?? "00:00"}Z`);
  const serial = instant.getTime() / dayMs + unixEpochSerial;
  // `Date` turns 30 February into a day in March.
  if (!(serial >= minDateSerial) || !instant.toISOString().startsWith(day)) return undefined;
  return ` s="${cellStyleIndexes[fraction ? "dateTimeMs" : time ? "dateTime" : "date"]}"><v>${serial}</v></c>`;
}

function formatTextCellXml(text: string, style: number): string {
  if (text.length > maxCellCharacters) {
    const message = `A value has ${formatNumber(text.length)} characters, and an Excel cell holds at most ${formatNumber(maxCellCharacters)}.`;
    throw new AskliteError("too_large", message, "Export it as CSV or JSON.");
  }
  // Excel spells a character that XML forbids as _xHHHH_, so text that looks like that needs escaping too.
  const escaped = text.replace(/[&<>\p{Cc}\ufffe\uffff]|_(?=x[\da-fA-F]{4})/gu, (character) => {
    return escapes[character] ?? `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  });
  return `${style ? ` s="${style}"` : ""} t="inlineStr"><is><t xml:space="preserve">${escaped}</t></is></c>`;
}

function toColumnLetters(index: number): string {
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : toColumnLetters(Math.floor(index / 26) - 1) + letter;
}
