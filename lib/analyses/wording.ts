import type { Cell } from "@/core/contract/rows";
import { truncateText } from "@/core/text/format-text";
import { getColumnFormats, nullLabel } from "@/lib/results/format-cell";
import type { CheckedRows } from "@/lib/threads/chat-message";
import type { Locale } from "./analysis";

const maxLabelChars = 60;

export function formatList(items: string[], locale: Locale): string {
  return locale === "zh" ? items.join("、") : new Intl.ListFormat("en-GB").format(items);
}

/** `fraction` is 0.25 for 25%. */
export function formatPercent(fraction: number): string {
  const options = Math.abs(fraction) < 0.001 ? { maximumSignificantDigits: 1 } : { maximumFractionDigits: 1 };
  return fraction.toLocaleString("en", { style: "percent", ...options });
}

/** A group's value as a sentence names it. */
export function formatLabel(cell: Cell | undefined, locale: Locale): string {
  const text = typeof cell === "object" ? "" : String(cell ?? "").replace(/\s+/g, " ");
  return truncateText(text, maxLabelChars).trim() || { en: nullLabel, zh: "（未记录）" }[locale];
}

/** Reads a result's column by name, since a query on several currencies has one more column than was requested. */
export function readColumn({ columns, rows }: CheckedRows, name: string): Cell[] {
  const index = columns.findIndex((column) => column.name === name);
  return rows.map((row) => row[index] ?? null);
}

/** Formats a value in the unit of the column `name`, with two decimals unless it is whole or below 1. */
export function createFormatter(result: CheckedRows, name: string): (value: Cell) => string {
  const index = result.columns.findIndex((column) => column.name === name);
  return (cell) => {
    if (cell === null) return "–";
    const value = typeof cell === "number" && Math.abs(cell) >= 1 ? Number(cell.toFixed(2)) : cell;
    const samples = Number.isInteger(value) ? [value] : [value, 1.01];
    const rows = samples.map((sample) => result.columns.map(() => sample));
    return getColumnFormats({ ...result, rows })[index]?.format(value) ?? String(value);
  };
}

/** Chinese has no space between sentences. */
export function joinSentences(sentences: string[]): string {
  return sentences.join(" ").replaceAll("。 ", "。");
}

/** The column that compilation added to keep amounts in different currencies apart. */
export function findCurrencyColumn({ semantic }: CheckedRows): string | undefined {
  const requested = semantic?.query.dimensions.map(({ name }) => name) ?? [];
  return semantic?.columns.find(({ name, isDimension }) => isDimension && !requested.includes(name))?.name;
}
