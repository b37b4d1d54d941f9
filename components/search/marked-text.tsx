import type { ReactNode } from "react";
import { parseSnippet } from "@/core/text/snippet";

/** Renders stored text as text nodes, never as HTML. Only `<mark>` elements are created. */
export function MarkedText({ snippet }: { snippet: string }): ReactNode {
  let start = 0;
  return parseSnippet(snippet).map(({ text, marked }) => {
    start += text.length;
    if (!marked) return text;
    return (
      <mark key={start} className="rounded-xs bg-accent-soft font-semibold text-accent">
        {text}
      </mark>
    );
  });
}
