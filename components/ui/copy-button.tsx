"use client";

import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./icon-button";
import { showToast } from "./toast";

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    showToast("Copied");
  } catch {
    showToast("The browser did not allow copying. Select the text and copy it instead.", { tone: "danger" });
  }
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }): ReactNode {
  return (
    <IconButton label={label} onClick={() => copyText(text)}>
      <Copy />
    </IconButton>
  );
}
