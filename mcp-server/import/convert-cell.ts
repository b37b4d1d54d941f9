import { isMissingValueMarker, parseBoolean } from "./cells/cell-type";
import { isPlainDate, parseDate, parseMonth } from "./cells/dates";
import { numericCode, parseFormattedNumber, parsePlainNumber } from "./cells/numbers";
import type { ColumnPlan } from "./column-plan";
import type { RawCell } from "./raw-table";

type StoredValue = string | number | bigint | null;

/** Returns the value to store for `cell`. A cell that does not match `plan` is stored as its original text. */
export function convertCell(cell: NonNullable<RawCell>, plan: ColumnPlan): StoredValue {
  if (plan.kind === "text") return typeof cell === "string" ? cell : String(cell);
  if (typeof cell === "boolean") return plan.kind === "boolean" ? Number(cell) : String(cell);
  if (typeof cell === "number") return plan.decimal ? cell : String(cell);
  const value = convertText(cell, plan);
  return value ?? (isMissingValueMarker(cell) ? null : cell);
}

function convertText(text: string, plan: ColumnPlan): StoredValue | undefined {
  if (plan.decimal) return toNumber(text, plan);
  if (plan.kind !== "boolean") return toDate(text, plan);
  const booleanValue = parseBoolean(text);
  return booleanValue === undefined ? undefined : Number(booleanValue);
}

function toNumber(text: string, { decimal, negative }: ColumnPlan): number | bigint | undefined {
  const plain = decimal === "point" || !text.includes(".") ? parsePlainNumber(text) : Number.NaN;
  if (!Number.isNaN(plain)) return plain;
  const parsed = parseFormattedNumber(text);
  if (!parsed || parsed === numericCode) return undefined;
  const value = (parsed[decimal ?? "point"] ?? parsed.point ?? parsed.comma)?.value;
  return value && negative && parsed.side === negative ? -value : value;
}

function toDate(text: string, { kind, dates }: ColumnPlan): string | undefined {
  if (kind === "date" && isPlainDate(text)) return text;
  const parsed = parseDate(text);
  const date = parsed ? parsed[dates === "month-first" ? "monthFirst" : "dayFirst"] : parseMonth(text)?.firstDay;
  if (!date) return undefined;
  if (kind === "date") return date.slice(0, 10);
  return date.length === 10 ? `${date} 00:00:00` : date;
}
