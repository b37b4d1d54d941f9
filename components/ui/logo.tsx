import type { ReactNode } from "react";

/** A speech bubble that holds a bar chart. app/icon.svg is the same drawing. */
export function LogoMark({ className = "size-6" }: { className?: string }): ReactNode {
  return (
    <svg viewBox="0 0 32 32" className={className} aria-hidden="true">
      <path className="fill-accent" d="M16 1a15 15 0 0 1 0 30H3a2 2 0 0 1-2-2V16A15 15 0 0 1 16 1Z" />
      <path className="stroke-on-accent" strokeWidth="3.5" strokeLinecap="round" d="M10 22v-3m6 3v-7m6 7V10" />
    </svg>
  );
}

export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 font-semibold text-[1.0625rem] tracking-tight">
      <LogoMark />
      Asklite
    </span>
  );
}
