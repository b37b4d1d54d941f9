import { type ReactNode, type SubmitEvent, useEffect, useRef, useState, useTransition } from "react";
import { changeDefinition } from "@/app/(app)/data/[id]/definitions/actions";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import type { ErrorBody } from "@/core/contract/errors";
import type { Definition } from "@/core/semantic/definitions/definition";
import { catchNetworkError } from "@/lib/platform/http/browser";
import { DefinitionFields } from "./definition-fields";

interface DefinitionEditorProps {
  database: string;
  label: string;
  draft: Definition;
  /** The saved definition that this one replaces. */
  previous?: Definition;
  onClose: () => void;
}

export function DefinitionEditor({ database, label, draft, onClose, ...props }: DefinitionEditorProps): ReactNode {
  const [value, setValue] = useState(draft);
  // The version at opening: a page refresh during the edit must not hide another user's change.
  const [previous] = useState(props.previous);
  const [error, setError] = useState<ErrorBody>();
  const [isSaving, startTransition] = useTransition();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.focus(), []);

  function saveDefinition(event: SubmitEvent): void {
    event.preventDefault();
    const isRewritten = value.type === "metric" && previous?.type === "metric" && value.formula !== previous.formula;
    const next = isRewritten ? { ...value, note: undefined } : value;
    startTransition(async () => {
      const result = await catchNetworkError(changeDefinition({ database, previous, next }));
      setError(result.error);
      if (!result.error) onClose();
    });
  }

  return (
    <form
      ref={form}
      tabIndex={-1}
      aria-label={label}
      onSubmit={saveDefinition}
      className="flex w-full flex-col gap-3 rounded-xl bg-sunken/50 p-3 outline-none"
    >
      <DefinitionFields database={database} value={value} onChange={setValue} />
      {error && <ErrorNotice error={error} />}
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" busy={isSaving}>
          Save
        </Button>
      </div>
    </form>
  );
}
