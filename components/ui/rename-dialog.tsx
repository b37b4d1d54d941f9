import type { ReactNode } from "react";
import type { ActionResult } from "@/lib/platform/action-result";
import { ActionForm } from "./action-form";
import { Dialog } from "./dialog";
import { Input } from "./input";

interface RenameDialogProps {
  /** What is renamed: "board", "thread" and so on. */
  kind: string;
  title: string;
  rename: (title: string) => Promise<ActionResult<unknown>>;
  onClose: () => void;
}

export function RenameDialog({ kind, title, rename, onClose }: RenameDialogProps): ReactNode {
  return (
    <Dialog title={`Rename ${kind}`} open onOpenChange={onClose}>
      <ActionForm inDialog label="Rename" submit={(fields) => rename(fields.getText("title"))} onDone={onClose}>
        <Input name="title" aria-label="Title" defaultValue={title} maxLength={200} required />
      </ActionForm>
    </Dialog>
  );
}
