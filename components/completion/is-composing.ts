import type { KeyboardEvent } from "react";

// Safari ends a composition before it reports the Enter that ended it, and marks that key with this code.
const inputMethodKeyCode = 229;

/** Whether the key belongs to an input method editor. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === inputMethodKeyCode;
}
