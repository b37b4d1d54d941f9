"use client";

import type { ComponentProps, ReactNode } from "react";
import type { ActionResult } from "@/lib/platform/action-result";
import { ActionForm } from "./action-form";
import { Button } from "./button";
import { Dialog } from "./dialog";

interface Confirmation {
  verb: string;
  subject: string;
  consequence: string;
  /** A server action with its input bound. */
  run(): Promise<ActionResult<unknown>>;
}

type OpenStateProps = Pick<ComponentProps<typeof Dialog>, "trigger" | "open" | "onOpenChange">;

/** Asks for confirmation before it calls `run`. */
export function ConfirmDialog({
  verb,
  subject,
  consequence,
  run,
  ...openState
}: Confirmation & OpenStateProps): ReactNode {
  return (
    <Dialog title={`${verb} ${subject}?`} description={consequence} {...openState}>
      <ActionForm inDialog danger label={verb} submit={() => run()} onDone={() => openState.onOpenChange?.(false)} />
    </Dialog>
  );
}

/** A row's delete button, with a confirmation dialog. */
export function ConfirmButton(confirmation: Confirmation): ReactNode {
  const { verb, subject } = confirmation;
  const trigger = (
    <Button size="sm" aria-label={`${verb} ${subject}`}>
      {verb}
    </Button>
  );
  return <ConfirmDialog {...confirmation} trigger={trigger} />;
}
