import { type DOMAttributes, type SyntheticEvent, useMemo, useState } from "react";
import { type CellReference, parseCellReferences } from "@/lib/threads/cell-reference";

export interface FigureHighlight {
  cells: CellReference[];
  /** The figure was clicked or Enter was pressed on it, so its result is opened and scrolled into view. */
  isRevealed: boolean;
}

interface FigureHighlights {
  getHighlight: (step: number) => FigureHighlight | undefined;
  /** For an ancestor of the answer's texts, whose figures are server-rendered HTML. */
  figureHandlers: DOMAttributes<HTMLElement>;
}

function getCellsAttribute({ target }: SyntheticEvent): string | undefined {
  return (target as Element).closest<HTMLElement>("[data-cells]")?.dataset.cells;
}

/** Tracks the figure of an answer that is under the pointer or, failing that, in focus. */
export function useFigureHighlight(): FigureHighlights {
  const [pointed, setPointed] = useState<string>();
  const [focused, setFocused] = useState<string>();
  const [revealed, setRevealed] = useState<string>();
  const active = pointed ?? focused;
  const cellsByStep = useMemo(
    () => Map.groupBy(active ? parseCellReferences(active) : [], ({ step }) => step),
    [active],
  );

  return {
    getHighlight(step): FigureHighlight | undefined {
      const cells = cellsByStep.get(step);
      return cells && { cells, isRevealed: revealed === active };
    },
    figureHandlers: {
      onPointerOver: (event) => setPointed(getCellsAttribute(event)),
      onPointerLeave: () => setPointed(undefined),
      onFocus: (event) => {
        setFocused(getCellsAttribute(event));
        setPointed(undefined);
      },
      onBlur: () => {
        setFocused(undefined);
        setRevealed(undefined);
      },
      onClick: (event) => setRevealed(getCellsAttribute(event)),
      onKeyDown: (event) => event.key === "Enter" && setRevealed(getCellsAttribute(event)),
    },
  };
}
