import { type RefObject, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { rowHeight } from "./grid-row";
import { observeViewport } from "./observe-viewport";

const overscanRows = 10;

// The server has no viewport to measure, and should render the first rows too.
const initialViewport = { top: 0, rows: 11 };

interface RowWindow {
  /** The indexes of the rows in view, and of a few beyond each edge. */
  visibleRows: number[];
  scrollToRow: (row: number) => void;
}

/** All rows and the sticky header are `rowHeight` tall, so the visible range is computed from `scrollTop`. */
export function useRowWindow(scroller: RefObject<HTMLElement | null>, count: number): RowWindow {
  const [view, setView] = useState(initialViewport);

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measureViewport = (): void =>
      setView({ top: Math.floor(element.scrollTop / rowHeight), rows: Math.ceil(element.clientHeight / rowHeight) });
    return observeViewport(element, measureViewport);
  }, [scroller]);
  // Printing lays the page out at once, so all rows must be rendered before the event handler returns.
  const [isPrinting, setPrinting] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const options = { signal: controller.signal };
    window.addEventListener("beforeprint", () => flushSync(() => setPrinting(true)), options);
    window.addEventListener("afterprint", () => setPrinting(false), options);
    return () => controller.abort();
  }, []);

  function scrollToRow(row: number): void {
    const element = scroller.current;
    if (!element) return;
    const withRowAtTop = row * rowHeight;
    const withRowAtBottom = withRowAtTop + 2 * rowHeight - element.clientHeight;
    element.scrollTop = Math.min(withRowAtTop, Math.max(withRowAtBottom, element.scrollTop));
  }

  // A filter can leave fewer rows than were scrolled past.
  const end = isPrinting ? count : Math.min(count, view.top + view.rows + overscanRows);
  const start = isPrinting ? 0 : Math.max(0, Math.min(view.top, count - view.rows) - overscanRows);
  return { visibleRows: Array.from({ length: end - start }, (_, offset) => start + offset), scrollToRow };
}
