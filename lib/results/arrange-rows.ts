import type { Cell } from "@/core/contract/rows";
import type { ResultTable } from "./column-roles";
import { type ColumnFormat, formatCell } from "./format-cell";

export interface RowSort {
  column: number;
  direction: "ascending" | "descending";
}

const collator = new Intl.Collator("en", { numeric: true });

const decimalText = /^-?(\d+(\.\d+)?|Infinity)$/;

/** Numbers come before text, as in SQLite. Text that spells a number sorts as that number. */
function compareCells(a: Cell, b: Cell): number {
  const isNumber = (cell: Cell): boolean =>
    typeof cell === "number" || (typeof cell === "string" && decimalText.test(cell));
  if (isNumber(a) !== isNumber(b)) return isNumber(a) ? -1 : 1;
  if (!isNumber(a)) return collator.compare(formatCell(a), formatCell(b));
  if (Number(a) !== Number(b)) return Number(a) - Number(b);
  // Decimals that round to one double differ only in their last digits.
  const [left = "", right = ""] = [a, b].map((cell) =>
    String(cell).replace(/(?:\.(\d+))?$/, (_, digits = "") => `.${digits.padEnd(40, "0")}`),
  );
  return a === b ? 0 : Math.sign(Number(a)) * collator.compare(left, right);
}

/** NULLs sort last in both directions. */
export function sortRows({ columns, rows }: ResultTable, sort: RowSort | undefined): Cell[][] {
  if (!sort || !columns[sort.column]) return rows;
  const sign = sort.direction === "ascending" ? 1 : -1;
  return [...rows].sort((first, second) => {
    const a = first[sort.column] ?? null;
    const b = second[sort.column] ?? null;
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * compareCells(a, b);
  });
}

/** The rows that hold every word of the filter, in any column, as it is stored or as `formats` displays it. */
export function filterRows(rows: Cell[][], filter: string, formats: ColumnFormat[] = []): Cell[][] {
  // Numbers are displayed with thousands separators, so users may type them too.
  const normalizeText = (text: string): string => text.toLowerCase().replace(/(?<=\d),(?=\d{3})/g, "");
  const words = normalizeText(filter).split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  return rows.filter((row) => {
    const text = normalizeText(
      [
        ...row.map(formatCell),
        ...formats.flatMap(({ role, format }, column) => (role === "measure" ? format(row[column] ?? null, row) : [])),
      ].join("\n"),
    );
    return words.every((word) => text.includes(word));
  });
}
