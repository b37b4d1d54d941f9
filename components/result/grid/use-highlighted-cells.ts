import { use, useEffect, useEffectEvent } from "react";
import type { Cell } from "@/core/contract/rows";
import { everyRow } from "@/lib/threads/cell-reference";
import { HighlightContext } from "../highlight-context";
import type { CellPosition } from "./cell-position";

/**
 * Scrolls to the first highlighted cell, and returns a function that gives the highlighted columns of an index into
 * `displayedRows`, which are `resultRows` sorted and filtered.
 */
export function useHighlightedCells(
  resultRows: Cell[][],
  displayedRows: Cell[][],
  scrollToCell: (position: CellPosition) => void,
): (index: number) => number[] | undefined {
  const cells = use(HighlightContext);
  const [first] = cells ?? [];
  const revealCell = useEffectEvent(({ row, column }: CellPosition) =>
    scrollToCell({ row: displayedRows.indexOf(resultRows[row] ?? []), column }),
  );
  useEffect(() => {
    if (first) revealCell(first);
  }, [first]);

  return (index) =>
    cells
      ?.filter(({ row }) => row === everyRow || resultRows[row] === displayedRows[index])
      .map(({ column }) => column);
}
