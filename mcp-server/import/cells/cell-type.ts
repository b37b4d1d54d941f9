import { isBlank, type RawCell } from "../raw-table";
import { parseDate } from "./dates";
import { parseFormattedNumber } from "./numbers";

const missingValuePattern =
  /^(?:|n\/?a|n\.a\.|null|none|nan|\\N|[-–—?]|-{2,3}|\.{1,3}|#(?:n\/a|div\/0!|value!|ref!|name\?|num!|null!))$/i;

/** Whether `text` means NULL in a number or date column. Text columns keep it: NA is also Namibia's code. */
export function isMissingValueMarker(text: string): boolean {
  return missingValuePattern.test(text);
}

export function parseBoolean(text: string): boolean | undefined {
  if (/^true$/i.test(text)) return true;
  return /^false$/i.test(text) ? false : undefined;
}

export type RawCellType = "blank" | "missing" | "value" | "word";

/** A coarse type for distinguishing headers and notes from data. `value` is a number, date, time or boolean. */
export function getCellType(cell: RawCell | undefined): RawCellType {
  if (isBlank(cell)) return "blank";
  if (typeof cell !== "string") return "value";
  if (isMissingValueMarker(cell)) return "missing";
  const isValue = parseFormattedNumber(cell) ?? parseDate(cell) ?? parseBoolean(cell);
  return isValue !== undefined || /^\d+:\d\d(:\d\d)?$/.test(cell) ? "value" : "word";
}
