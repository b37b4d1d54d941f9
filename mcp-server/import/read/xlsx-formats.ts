import { importAnnotations } from "@/core/contract/import-annotations";
import { dayMs } from "@/core/text/time-units";
import { parseLosslessNumber } from "../cells/numbers";
import type { RawCell } from "../raw-table";
import { unescapeXml, type WorkbookArchive } from "./xlsx-archive";

/** A format for codes, such as `00000-0000`, as the literal text before, between and after its digits. */
type CodeFormat = string[];

/** The type implied by a cell's number format. */
type CellFormat = "date" | "time" | "duration" | CodeFormat | undefined;

export interface CellStyle {
  format: CellFormat;
  /** What the number format says about the value's unit. */
  annotation?: string;
}

/** Days from each date system's zero to 1970. */
const epochs = { 1900: 25_569, 1904: 24_107 };
const maxDateSerial = 2_958_465;

export type DateSystem = keyof typeof epochs;

/** The format of each cell style, by the style's index. */
export async function readCellFormats(archive: WorkbookArchive, part: string | undefined): Promise<CellStyle[]> {
  const custom = new Map<number, string>();
  const formats: CellStyle[] = [];
  let section = "";
  if (!part) return formats;
  await archive.parse(part, {
    open(tag, attributes): void {
      if (["numFmts", "cellXfs", "cellStyleXfs", "dxfs"].includes(tag)) section = tag;
      const { numFmtId, formatCode: code = "" } = attributes();
      const id = Number(numFmtId);
      if (tag === "numFmt" && section === "numFmts") custom.set(id, unescapeXml(code));
      if (tag === "xf" && section === "cellXfs") formats.push(parseCellStyle(id, custom.get(id)));
    },
  });
  return formats;
}

/** `code` is undefined for the built-in format `id`. */
export function parseCellStyle(id: number, code: string | undefined): CellStyle {
  const format = code === undefined ? getBuiltInFormat(id) : parseCustomFormat(code);
  if (format === "duration") return { format, annotation: importAnnotations.duration };
  if (format !== undefined) return { format };
  // The symbol of the built-in currency formats depends on the reader's locale, so it is unknown.
  if (code === undefined)
    return { format, annotation: id === 9 || id === 10 ? importAnnotations.percentFraction : undefined };
  // A quoted or escaped percent sign does not scale the value.
  if (code.replace(/"[^"]*"|[\\_*]./g, "").includes("%"))
    return { format, annotation: importAnnotations.percentFraction };
  // `[$€-407]` is a symbol with a locale, and `[$-409]` only a locale.
  const symbol =
    /(?<=\[\$)[\p{L}\p{Sc}]+/u.exec(code) ?? /[A-Z]{0,2}\p{Sc}|%|元/u.exec(code.replace(/\[[^\]]*\]|[_*]./g, ""));
  return { format, annotation: symbol ? `in ${symbol[0]}` : undefined };
}

/** ECMA-376 part 1, 18.8.30. The ids from 27 to 36 and 50 to 58 are East Asian. */
function getBuiltInFormat(id: number): CellFormat {
  if (id === 46) return "duration";
  if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return "time";
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "date" : undefined;
}

function parseCustomFormat(code: string): CellFormat {
  const codeFormat = parseCodeFormat(code);
  if (codeFormat) return codeFormat;
  if (/\[(h+|m+|s+)\]/i.test(code)) return "duration";
  const letters = code.replace(/"[^"]*"|[\\_*].|\[[^\]]*\]|General|AM\/PM/gi, "");
  if (/[yd]/i.test(letters)) return "date";
  if (/[hs]/i.test(letters)) return "time";
  return /m/i.test(letters) ? "date" : undefined;
}

/** Returns undefined unless `code` pads an integer with zeros and is not an amount with a currency or a unit. */
function parseCodeFormat(code: string): CodeFormat | undefined {
  const literals = [""];
  for (const [token] of code.matchAll(/"[^"]*"|\[[^\]]*\]|[\\_*].|./gs)) {
    if (token === ";") break;
    if (token === "0") literals.push("");
    else if (/^["\\]|^[-+/():' ]$/.test(token)) literals[literals.length - 1] += token.replace(/^\\|"/g, "");
    else if (!/^[[_*]./.test(token)) return undefined;
  }
  const hasUnit =
    /\p{Sc}/u.test(code.replace(/\[\$-\w+\]/, "")) || (!literals.slice(0, -1).join("") && literals.at(-1));
  return literals.length > 2 && !hasUnit ? literals : undefined;
}

/** Digits beyond the format's width go before its first digit, as in Excel. */
function formatCode(stored: string, [prefix, ...suffixes]: CodeFormat): string {
  const digits = stored.padStart(suffixes.length, "0");
  const overflow = digits.length - suffixes.length;
  const text = suffixes.map((suffix, index) => digits.charAt(overflow + index) + suffix).join("");
  return `${prefix}${digits.slice(0, overflow)}${text}`.trim();
}

export function readNumberCell(stored: string, format: CellFormat, system: DateSystem): RawCell {
  const value = Number(stored);
  if (Number.isNaN(value)) return stored;
  if (Array.isArray(format)) return /^\d+$/.test(stored) ? formatCode(stored, format) : value;
  // Excel writes 17 significant digits, so only a long integer can lose precision as a double.
  if (format === undefined || value < 0 || value > maxDateSerial)
    return /^-?\d+$/.test(stored) ? parseLosslessNumber(stored) : value;
  if (format === "duration" || (value < 1 && (format === "time" || system === 1900))) return formatDuration(value);

  // Excel incorrectly treats 1900 as a leap year.
  const days = system === 1900 && value < 61 ? value + 1 : value;
  const isoTime = new Date(Math.round((days - epochs[system]) * dayMs)).toISOString();
  return isoTime.replace("T", " ").replace(/( 00:00:00)?\.000Z$|Z$/, "");
}

function formatDuration(days: number): string {
  const ms = Math.round(days * dayMs);
  const hours = String(Math.floor(ms / 3_600_000)).padStart(2, "0");
  return hours + new Date(ms).toISOString().slice(13, ms % 1000 === 0 ? 19 : 23);
}
