import { flushSync } from "react-dom";

/** Measures an element whenever it is scrolled or resized, until the returned function is called. */
export function observeViewport(element: HTMLElement, measure: () => void): () => void {
  // Drawn before the next paint, or a fast scroll would show blank cells.
  const onScroll = (): void => flushSync(measure);
  const resizeObserver = new ResizeObserver(measure);
  resizeObserver.observe(element);
  element.addEventListener("scroll", onScroll);
  return () => {
    resizeObserver.disconnect();
    element.removeEventListener("scroll", onScroll);
  };
}
