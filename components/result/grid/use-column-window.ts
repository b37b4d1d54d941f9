import { type RefObject, useEffect, useState } from "react";
import { observeViewport } from "./observe-viewport";

/** The viewport is rounded to multiples of `stepPx`, so that most scroll events cause no re-render. */
const stepPx = 1_000;
/** Large enough that a table of a few dozen columns renders completely. */
const overscanPx = 3_000;

interface ColumnWindow {
  /** The columns from `start` up to `end` are those in view, and some beyond each edge. */
  start: number;
  end: number;
  scrollToColumn: (column: number) => void;
}

export const sumWidths = (widths: number[]): number => widths.reduce((sum, width) => sum + width, 0);

export function useColumnWindow(scroller: RefObject<HTMLElement | null>, widths: number[]): ColumnWindow {
  const [left, setLeft] = useState(0);
  const [right, setRight] = useState(stepPx);

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measureViewport = (): void => {
      setLeft(Math.floor(element.scrollLeft / stepPx) * stepPx);
      setRight(Math.ceil((element.scrollLeft + element.clientWidth) / stepPx) * stepPx);
    };
    return observeViewport(element, measureViewport);
  }, [scroller]);

  const rightEdges: number[] = [];
  for (const width of widths) rightEdges.push((rightEdges.at(-1) ?? 0) + width);
  const start = rightEdges.filter((edge) => edge < left - overscanPx).length;
  const end = Math.min(widths.length, rightEdges.filter((edge) => edge < right + overscanPx).length + 1);

  // The browser itself scrolls to a cell that takes the focus, once that cell exists.
  function scrollToColumn(column: number): void {
    const isRendered = column >= start && column < end;
    if (!isRendered) scroller.current?.scrollTo({ left: sumWidths(widths.slice(0, column)) });
  }

  return { start, end, scrollToColumn };
}
