"use client";

import { type ReactNode, type SubmitEvent, useState, useTransition } from "react";
import type { ErrorBody } from "@/core/contract/errors";
import type { ActionResult } from "@/lib/platform/action-result";
import { catchNetworkError } from "@/lib/platform/http/browser";
import { Button } from "./button";
import { DialogActions } from "./dialog";
import { ErrorNotice } from "./notice";

/** Accessors for a submitted form: one field's text, or the values of the checked checkboxes with one name. */
export interface FormFields {
  getText(name: string): string;
  getCheckedValues(name: string): string[];
}

interface ActionFormProps<Data> {
  submit(fields: FormFields): Promise<ActionResult<Data>>;
  onDone?(data: Data): void;
  label: string;
  danger?: boolean;
  inDialog?: boolean;
  /** A button beside the submit button, for a form that is not in a dialog. */
  cancel?: ReactNode;
  children?: ReactNode;
}

/** A form that calls a server action, and displays an error without clearing the inputs. */
export function ActionForm<Data>({
  submit,
  onDone,
  label,
  danger,
  inDialog,
  cancel,
  children,
}: ActionFormProps<Data>): ReactNode {
  const [error, setError] = useState<ErrorBody>();
  const [busy, startTransition] = useTransition();

  function handleSubmit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form);
    const fields: FormFields = {
      getText: (name) => String(data.get(name) ?? ""),
      getCheckedValues: (name) => data.getAll(name).map(String),
    };
    startTransition(async () => {
      const result = await catchNetworkError(submit(fields));
      setError(result.error);
      if (result.error) return;
      form.reset();
      onDone?.(result.data);
    });
  }

  const button = (
    <Button type="submit" variant={danger ? "danger" : "primary"} busy={busy}>
      {label}
    </Button>
  );
  // POST, so that a password sent before the page's script has loaded stays out of the URL.
  return (
    <form method="post" onSubmit={handleSubmit} className="flex flex-col gap-4">
      {children}
      {error && <ErrorNotice error={error} />}
      {inDialog && <DialogActions>{button}</DialogActions>}
      {cancel && (
        <div className="flex justify-end gap-2">
          {cancel}
          {button}
        </div>
      )}
      {!inDialog && !cancel && button}
    </form>
  );
}
