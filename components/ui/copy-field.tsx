"use client";

import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";
import { Input } from "./input";

/** A link or a token, to be copied. */
export function CopyField({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <div className="flex min-w-0 items-center gap-2">
      <Input readOnly aria-label={label} value={value} onFocus={(event) => event.currentTarget.select()} />
      <CopyButton text={value} label={`Copy ${label.toLowerCase()}`} />
    </div>
  );
}
