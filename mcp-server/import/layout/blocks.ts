import { getCellType } from "../cells/cell-type";
import { countNonBlankCells, isBlank, type RawRow, type RawTable } from "../raw-table";
import { HeaderSampleBudget } from "./grid-sample";
import { hasAggregateLabel, isTotalLabel, parseSubtotalGroup } from "./total-labels";

/** Without this limit, a file with one column would be read twice. */
const maxSingleCellRows = 10_000;

/** A range of adjacent columns bounded by empty columns. `rows` excludes its titles, notes and totals. */
export interface ColumnBlock {
  from: number;
  to: number;
  /** The full grid row in which the block starts. */
  topRow: RawRow;
  /** The block's cells in its first rows. */
  head: RawRow[];
  /** Undefined once `head` is full. */
  headBudget?: HeaderSampleBudget;
  firstRow: number;
  lastRow: number;
  /**
   * The last row if the ambiguous rows directly below it, such as a single cell or the name "Max", are also records.
   */
  reach: number;
  rows: number;
  /** A single-cell row precedes its data rows. */
  hasTitle: boolean;
  /** Its first column labels a total. */
  hasTotal: boolean;
}

/** Scans the whole table only if the first rows contain more than one block. */
export async function findColumnBlocks(table: RawTable): Promise<ColumnBlock[]> {
  const blocks = findColumnRanges(await readLeadingRows(table));
  if (blocks.length < 2) return [];
  let rowNumber = 0;
  for await (const rows of table.batches()) {
    for (const row of rows) {
      rowNumber++;
      for (const block of blocks) addRow(block, row, rowNumber);
    }
  }
  return blocks.filter(({ rows }) => rows > 0);
}

async function readLeadingRows(table: RawTable): Promise<RawRow[]> {
  const head: RawRow[] = [];
  const budget = new HeaderSampleBudget();
  let singleCellRowCount = 0;
  for await (const rows of table.batches()) {
    for (const row of rows) {
      const cellCount = countNonBlankCells(row);
      if (cellCount > 1) head.push(row);
      if (cellCount > 1 ? !budget.add(row) : cellCount === 1 && ++singleCellRowCount > maxSingleCellRows) return head;
    }
  }
  return head;
}

function findColumnRanges(head: RawRow[]): ColumnBlock[] {
  const width = Math.max(0, ...head.map(({ length }) => length));
  const used = Array.from({ length: width }, (_, column) => (head.some((row) => !isBlank(row[column])) ? "x" : " "));
  return Array.from(used.join("").matchAll(/xx+/g), ({ 0: { length }, index: from }) => {
    const extent = { firstRow: 0, lastRow: 0, reach: 0, rows: 0 };
    return {
      from,
      to: from + length,
      topRow: [],
      head: [],
      headBudget: new HeaderSampleBudget(),
      ...extent,
      hasTitle: false,
      hasTotal: false,
    };
  });
}

function addRow(block: ColumnBlock, row: RawRow, rowNumber: number): void {
  const cells = row.slice(block.from, block.to);
  const nonEmptyCount = countNonBlankCells(cells);
  block.hasTitle ||= nonEmptyCount === 1 && block.rows === 0;
  if (nonEmptyCount > 0 && rowNumber === block.reach + 1 && !cells.some(isTotalLabel)) block.reach = rowNumber;
  // A header may well name a column Total or Count.
  const isTotal =
    cells.some(hasAggregateLabel) && (block.rows > 0 || cells.some((cell) => getCellType(cell) === "value"));
  block.hasTotal ||= isTotal && (isTotalLabel(cells[0]) || parseSubtotalGroup(cells[0]) !== undefined);
  if (nonEmptyCount < 2 || isTotal || String(cells[0]).endsWith(":")) return;
  if (block.rows === 0) block.topRow = row;
  if (block.headBudget) block.head.push(cells);
  if (!block.headBudget?.add(cells)) block.headBudget = undefined;
  block.firstRow ||= rowNumber;
  block.lastRow = block.reach = rowNumber;
  block.rows++;
}
