"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useTransition } from "react";
import { Button } from "@/components/ui/button";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import { continueSharedThread } from "../actions";

export function ContinueButton({ token }: { token: string }): ReactNode {
  const router = useRouter();
  const [busy, startTransition] = useTransition();

  async function copyAndOpen(): Promise<void> {
    const threadId = await unwrapActionResult(continueSharedThread(token));
    if (threadId) router.push(`/t/${threadId}`);
  }

  return (
    <Button variant="primary" busy={busy} onClick={() => startTransition(copyAndOpen)}>
      Continue in my own thread
    </Button>
  );
}
