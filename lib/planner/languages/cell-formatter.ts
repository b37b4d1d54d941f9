import type { Cell } from "@/core/contract/rows";
import { truncateText } from "@/core/text/format-text";
import { type ColumnFormat, getColumnFormats, nullLabel } from "@/lib/results/format-cell";
import type { CheckedRows } from "@/lib/threads/chat-message";

const maxCellLength = 120;

/** Formats the cells of a result on demand, since a sentence shows only a few of them. */
export class CellFormatter {
  #formats?: ColumnFormat[];

  constructor(
    private readonly result: CheckedRows,
    private readonly nullText = nullLabel,
  ) {}

  formatCell(row: Cell[] | undefined, columnIndex: number): string {
    const cell = row?.[columnIndex] ?? null;
    if (cell === null) return this.nullText;
    this.#formats ??= getColumnFormats(this.result);
    return truncateText((this.#formats[columnIndex]?.format(cell) ?? "").replace(/\s+/g, " "), maxCellLength);
  }

  /** The first `columnCount` cells of `row`, or all of them. */
  formatRow(row: Cell[] = [], columnCount = row.length): string[] {
    return row.slice(0, columnCount).map((_, columnIndex) => this.formatCell(row, columnIndex));
  }
}
