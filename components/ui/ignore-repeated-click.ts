import type { MouseEvent } from "react";

/** For a button that changes its action when clicked, so that the second click of a double click does not undo the first. */
export function ignoreRepeatedClick(onClick: (event: MouseEvent) => unknown): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) onClick(event);
  };
}
