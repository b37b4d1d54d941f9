import type { ReactNode } from "react";
import { deleteNoteOrExample } from "@/app/(app)/data/[id]/definitions/actions";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-dialog";

interface RecordButtonsProps {
  database: string;
  noun: "note" | "example";
  id: number;
  /** The record's text, displayed in the delete confirmation. */
  text: string;
  onEdit: () => void;
}

export function RecordButtons({ database, noun, id, text, onEdit }: RecordButtonsProps): ReactNode {
  return (
    <>
      <Button size="sm" aria-label={`Edit ${noun}`} onClick={onEdit}>
        Edit
      </Button>
      <ConfirmButton
        verb="Delete"
        subject={noun}
        consequence={text}
        run={() => deleteNoteOrExample({ database, kind: `${noun}s`, id })}
      />
    </>
  );
}
