import type { KeyboardEvent } from "react";

import { isComposing } from "@/components/completion/is-composing";

/** Enter sends, Shift+Enter adds a line, and an Enter that picks an input method's candidate does neither. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
