import type { Cell } from "@/core/contract/rows";
import { formatNumber } from "@/core/text/format-text";

const blobPreviewBytes = 32;

/** An engine's value in a form that JSON carries without loss. */
export function encodeCell(value: unknown): Cell {
  if (typeof value === "bigint") {
    const number = Number(value);
    return Number.isSafeInteger(number) ? number : String(value);
  }
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (value instanceof Uint8Array) return { bytes: value.length, hex: value.subarray(0, blobPreviewBytes).toHex() };
  return value as string | null;
}

const truncationNote = /… \[cut: [\d,]+ bytes in all\]$/;

/** Truncates `text` to `maxChars` and appends its original size. Truncating again preserves that note. */
export function truncateCellText(text: string, maxChars: number): string {
  const start = text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, "");
  const note =
    truncationNote.exec(text.slice(-50))?.[0] ?? `… [cut: ${formatNumber(Buffer.byteLength(text))} bytes in all]`;
  // A copy, since a slice would keep the whole text in memory.
  return Buffer.from(start + note).toString();
}
