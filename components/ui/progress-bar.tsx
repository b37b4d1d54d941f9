import type { ReactNode } from "react";

/** `share` is from 0 to 1. */
export function ProgressBar({ label, share = 0 }: { label: string; share?: number }): ReactNode {
  return (
    <progress
      aria-label={label}
      value={share}
      className="block h-1.5 w-full shrink-0 overflow-hidden rounded-full bg-hover [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-hover [&::-webkit-progress-value]:bg-accent"
    />
  );
}
