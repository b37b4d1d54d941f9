import type { ResultTable } from "@/lib/results/column-roles";
import type { ColumnFormat } from "@/lib/results/format-cell";

export const minColumnWidth = 56;
const maxColumnWidth = 340;
// The width of a tabular digit, since a clipped number is more misleading than clipped text.
const characterWidth = 8.5;
const padding = 28;
const sortIconWidth = 16;
const sampledRows = 200;
const sampledCells = 20_000;

/** Chinese, Japanese and Korean characters are about twice as wide. */
function estimateTextWidth(text: string): number {
  const start = text.slice(0, 60);
  return (start.length + (start.match(/[\u2e80-\uffef]/g)?.length ?? 0)) * characterWidth;
}

/** Estimated from text length, so that server and browser layouts match and hydration causes no layout shift. */
export function estimateColumnWidths({ columns, rows }: ResultTable, formats: ColumnFormat[]): number[] {
  const step = Math.ceil(rows.length / Math.min(sampledRows, sampledCells / columns.length));
  const sample = rows.filter((_, index) => index % step === 0);
  return columns.map(({ name }, index) => {
    const cells = sample.map((row) => estimateTextWidth(formats[index]?.format(row[index] ?? null, row) ?? ""));
    const contentWidth = Math.max(estimateTextWidth(name) + sortIconWidth, ...cells) + padding;
    return Math.round(Math.min(maxColumnWidth, Math.max(minColumnWidth, contentWidth)));
  });
}
