import { escapeFormula } from "@/core/text/escape-formula";
import type { EngineValue } from "../connectors/connection";
import { deduplicateNames } from "../import/layout/column-names";
import { encodeCell } from "../query/cells";

/** Serializes rows to text in one file format. */
export interface RowFormat {
  start: string;
  row: (values: EngineValue[], index: number) => string;
  end: string;
}

export function createCsvFormat(names: string[]): RowFormat {
  function formatLine(values: EngineValue[]): string {
    let text = "";
    for (let index = 0; index < values.length; index++)
      text += (index > 0 ? "," : "") + formatCsvField(values[index] ?? null);
    return `${text}\r\n`;
  }
  // Without the byte-order mark, Excel reads UTF-8 as the local code page.
  return { start: `\ufeff${formatLine(names)}`, row: formatLine, end: "" };
}

/** NULL is an empty field and empty text is `""`. Semicolons are quoted too, since some spreadsheets split there. */
function formatCsvField(value: EngineValue): string {
  if (value === null) return "";
  if (typeof value === "object") return value.toHex();
  if (typeof value !== "string") return String(value);
  const text = escapeFormula(value);
  return text === "" || /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function createJsonFormat(names: string[]): RowFormat {
  const keys = deduplicateNames(names).map((name, index) => `${index > 0 ? "," : ""}${JSON.stringify(name)}:`);
  function formatRow(values: EngineValue[], index: number): string {
    let text = index > 0 ? ",\n{" : "\n{";
    for (let column = 0; column < keys.length; column++) text += keys[column] + formatJsonValue(values[column] ?? null);
    return `${text}}`;
  }
  return { start: "[", row: formatRow, end: "\n]\n" };
}

/** Encodes a value as the tools do, except that a BLOB is not truncated. */
function formatJsonValue(value: EngineValue): string {
  return JSON.stringify(value instanceof Uint8Array ? { bytes: value.length, hex: value.toHex() } : encodeCell(value));
}
