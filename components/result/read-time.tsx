import { type ReactNode, useSyncExternalStore } from "react";

const subscribeToNothing = (): (() => void) => () => {};

function formatReadTime(time: Date): string {
  const year = time.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return time.toLocaleString(undefined, { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
}

/** Rendered only in the browser, since it depends on the reader's time zone. `readAt` is in Unix milliseconds. */
export function ReadTime({ readAt }: { readAt: number }): ReactNode {
  const time = new Date(readAt);
  const text = useSyncExternalStore(
    subscribeToNothing,
    () => ` · read ${formatReadTime(time)}`,
    () => "",
  );
  return <time dateTime={time.toISOString()}>{text}</time>;
}
