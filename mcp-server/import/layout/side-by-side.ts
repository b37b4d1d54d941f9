import { getCellType } from "../cells/cell-type";
import { countNonBlankCells, type RawCell, type RawRow, type RawTable } from "../raw-table";
import { type ColumnBlock, findColumnBlocks } from "./blocks";
import { yearCellPattern } from "./header";

/**
 * Splits a grid into horizontally adjacent tables, from left to right. An empty column may also be spacing within one
 * table.
 */
export async function splitAdjacentTables(table: RawTable): Promise<RawTable[]> {
  const [first, ...others] = table.keys ? [] : await findColumnBlocks(table);
  if (!first) return [table];
  const starts = [first];
  for (const block of others) {
    if (isSeparateTable(block, starts.at(-1) ?? first)) starts.push(block);
    else if (hasLabels(block)) table.notes.add("The columns on both sides of an empty one are read as one table.");
  }
  if (starts.length === 1) return [table];
  return starts.map(({ from }, index) => ({
    ...table,
    async *batches(): AsyncGenerator<RawRow[]> {
      for await (const rows of table.batches())
        yield rows.map((row) => sliceRow(row, index && from, starts[index + 1]?.from));
    },
  }));
}

function sliceRow(row: RawRow, start: number, end?: number): RawRow {
  return Object.assign(row.slice(start, end), { annotations: row.annotations?.slice(start, end) });
}

/** Defaults to false when ambiguous, since wrongly splitting a table would break every record in two. */
function isSeparateTable(block: ColumnBlock, left: ColumnBlock): boolean {
  const names = block.head[0] ?? [];
  const beside = block.topRow.slice(left.from, left.to);
  const isBesideRecord = beside.some(isValueCell);
  // With no header, an empty column is treated as an unused field.
  if (isBesideRecord && block.firstRow === left.firstRow) return false;
  if (block.lastRow > left.reach + 1) return true;
  if (isTextCell(names[0]) && (names[0] === beside[0] || names[0] === left.head[0]?.[0])) return true;

  // A block of only values, or of sparse remarks, belongs to the table on its left.
  if (!hasLabels(block) || block.lastRow - block.firstRow > block.rows) return false;
  if (!names.some(isValueCell) && (isBesideRecord || countNonBlankCells(beside) < 2)) return true;
  const endsElsewhere = block.lastRow > left.reach || block.reach < left.lastRow;
  if (endsElsewhere && names.some((name) => isTextCell(name) && beside.includes(name))) return true;
  return (endsElsewhere || block.hasTitle || block.hasTotal) && isLookupTable(block, left);
}

/**
 * Whether the block resembles a summary or lookup table: a unique label per row, and either values or at most half as
 * many rows as `left`.
 */
function isLookupTable({ head, rows }: ColumnBlock, left: ColumnBlock): boolean {
  const labels = new Set(head.map(([label]) => label).filter(isTextCell));
  return labels.size === head.length && (rows <= left.rows / 2 || head.some((cells) => cells.some(isValueCell)));
}

function hasLabels({ head }: ColumnBlock): boolean {
  return head.filter((cells) => cells.some(isTextCell)).length > Math.max(1, head.length / 2);
}

function isTextCell(cell: RawCell | undefined): boolean {
  return getCellType(cell) === "word";
}

function isValueCell(cell: RawCell | undefined): boolean {
  return getCellType(cell) === "value" && !yearCellPattern.test(String(cell));
}
