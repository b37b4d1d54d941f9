import clsx from "clsx";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { changeDefinition } from "@/app/(app)/data/[id]/definitions/actions";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-dialog";
import type { DefinitionRow } from "@/lib/knowledge/definition-rows";
import { DefinitionEditor } from "./definition-editor";

interface DefinitionItemProps {
  database: string;
  row: DefinitionRow;
  /** The URL names this row, so it is scrolled to and its editor is open. */
  isFocused: boolean;
}

export function DefinitionItem({ database, row, isFocused }: DefinitionItemProps): ReactNode {
  const { title, formula, detail, draft, rejection, saved } = row;
  const [isEditing, setIsEditing] = useState(isFocused);
  const item = useRef<HTMLLIElement>(null);
  const editButton = useRef<HTMLButtonElement>(null);
  const isEditable = saved?.isEditable ?? true;
  useEffect(() => {
    if (isFocused) item.current?.scrollIntoView({ block: "center" });
  }, [isFocused]);

  function closeEditor(): void {
    setIsEditing(false);
    editButton.current?.focus();
  }

  return (
    <li
      ref={item}
      className={clsx(
        "flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5",
        isFocused && "shadow-[inset_3px_0_var(--color-accent)]",
      )}
    >
      <div className="wrap-anywhere min-w-40 flex-1 space-y-0.5">
        <p className="flex flex-wrap items-center gap-2 font-medium">
          {title}
          {saved && (
            <Badge tone={saved.problem ? "warning" : "accent"}>
              {saved.problem ? "Does not compile" : "User-defined"}
            </Badge>
          )}
        </p>
        {formula && <p className="font-mono text-xs">{formula}</p>}
        {saved?.problem && <p className="text-warning text-xs">{saved.problem}</p>}
        {detail && <p className="text-muted text-xs">{detail}</p>}
      </div>
      {isEditable && (
        <div className="flex items-center gap-2">
          {draft && (
            <Button
              ref={editButton}
              size="sm"
              aria-label={`Edit ${title}`}
              aria-expanded={isEditing}
              onClick={() => setIsEditing(!isEditing)}
            >
              Edit
            </Button>
          )}
          {rejection && (
            <ConfirmButton
              verb={rejection.verb}
              subject={title}
              consequence="Answers will no longer use it. You can restore it on this page."
              run={() => changeDefinition({ database, next: rejection.definition })}
            />
          )}
          {saved && (
            <ConfirmButton
              verb={
                draft && (draft.type === "metric" || draft.type === "synonym" || draft.type === "join")
                  ? "Delete"
                  : "Reset"
              }
              subject={title}
              consequence="This definition is deleted, and whatever Asklite infers applies again."
              run={() => changeDefinition({ database, previous: saved.definition })}
            />
          )}
        </div>
      )}
      {isEditing && isEditable && draft && (
        <DefinitionEditor
          database={database}
          label={`Definition of ${title}`}
          draft={draft}
          previous={saved?.definition}
          onClose={closeEditor}
        />
      )}
    </li>
  );
}
