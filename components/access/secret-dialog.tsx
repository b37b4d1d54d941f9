"use client";

import { type ReactNode, useState } from "react";
import { ActionForm, type FormFields } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { CopyField } from "@/components/ui/copy-field";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { ActionResult } from "@/lib/platform/action-result";

interface SecretDialogProps {
  title: string;
  description?: string;
  /** The text of the button that opens it. */
  triggerLabel: string;
  primary?: boolean;
  /** The type of secret that the form creates, such as "Token". */
  secretLabel: string;
  /** Usage instructions, displayed below the secret. */
  instructions: string;
  create(fields: FormFields): Promise<ActionResult<string>>;
  children?: ReactNode;
}

/** A form that makes a token or a one-time link, and then shows it once. */
export function SecretDialog(props: SecretDialogProps): ReactNode {
  const {
    title,
    description,
    triggerLabel: opener,
    primary,
    secretLabel: noun,
    instructions: advice,
    create,
    children,
  } = props;
  const [secret, setSecret] = useState<string>();
  const trigger = primary ? <Button variant="primary">{opener}</Button> : <Button size="sm">{opener}</Button>;
  return (
    <Dialog title={title} description={description} trigger={trigger} onOpenChange={() => setSecret(undefined)}>
      {secret ? (
        <>
          <CopyField label={noun} value={secret} />
          <Notice tone="success">{advice}</Notice>
        </>
      ) : (
        <ActionForm inDialog label={`Create ${noun.toLowerCase()}`} submit={create} onDone={setSecret}>
          {children}
        </ActionForm>
      )}
    </Dialog>
  );
}
