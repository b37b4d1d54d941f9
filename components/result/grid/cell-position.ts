/** Row -1 is the header. */
export interface CellPosition {
  row: number;
  column: number;
}

const pageRows = 10;

export function getCellPosition(target: EventTarget): CellPosition | undefined {
  const attribute = target instanceof HTMLElement ? target.dataset.cell : undefined;
  const [row, column] = attribute?.split(",").map(Number) ?? [];
  return row === undefined || column === undefined ? undefined : { row, column };
}

/** Returns the cell that `key` navigates to, or undefined if `key` is not a navigation key. */
export function getNextCellPosition(
  { row, column }: CellPosition,
  key: string,
  withControl: boolean,
  last: CellPosition,
): CellPosition | undefined {
  const moves: Record<string, [number, number]> = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [row - pageRows, column],
    PageDown: [row + pageRows, column],
    Home: [withControl ? 0 : row, 0],
    End: [withControl ? last.row : row, last.column],
  };
  const to = moves[key];
  return to && { row: Math.max(-1, Math.min(last.row, to[0])), column: Math.max(0, Math.min(last.column, to[1])) };
}
