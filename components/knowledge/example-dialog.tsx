import type { ReactNode } from "react";
import { ActionForm } from "@/components/ui/action-form";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input, Textarea } from "@/components/ui/input";
import type { Example } from "@/lib/knowledge/records";
import type { ActionResult } from "@/lib/platform/action-result";

interface ExampleDialogProps<Saved> {
  title: string;
  example: Partial<Example>;
  save: (example: Example) => Promise<ActionResult<Saved>>;
  onSaved: (saved: Saved) => void;
  onClose: () => void;
}

export function ExampleDialog<Saved>({ title, example, save, onSaved, onClose }: ExampleDialogProps<Saved>): ReactNode {
  return (
    <Dialog title={title} size="lg" open onOpenChange={onClose}>
      <ActionForm
        inDialog
        label="Save"
        submit={({ getText: text }) => save({ question: text("question"), sql: text("sql") })}
        onDone={onSaved}
      >
        <Field label="Question">
          <Input name="question" defaultValue={example.question} autoComplete="off" required />
        </Field>
        <Field
          label="SQL"
          hint="One reading statement that answers it, or several that each end with a semicolon and a new line."
        >
          <Textarea name="sql" defaultValue={example.sql} rows={8} spellCheck={false} className="font-mono" required />
        </Field>
      </ActionForm>
    </Dialog>
  );
}
