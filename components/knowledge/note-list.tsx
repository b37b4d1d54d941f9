"use client";

import { NotebookPen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { EmptyState, Section } from "@/components/ui/page";
import { ItemList, ListItem } from "@/components/ui/rows";
import type { Note, SavedNote } from "@/lib/knowledge/records";
import { NoteDialog, type TableNames } from "./note-dialog";
import { RecordButtons } from "./record-buttons";

interface NoteListProps {
  database: string;
  tables: TableNames[];
  notes: SavedNote[];
}

function hasExistingTarget({ table, column }: Note, tables: TableNames[]): boolean {
  return !table || tables.some(({ name, columns }) => name === table && (!column || columns.includes(column)));
}

export function NoteList({ database, tables, notes }: NoteListProps): ReactNode {
  const [edited, setEdited] = useState<Partial<SavedNote>>();
  return (
    <Section
      title="Notes"
      description="What a table, a column or a term means. Comments in the schema count as notes too."
      actions={<Button onClick={() => setEdited({})}>Add note</Button>}
    >
      {notes.length === 0 ? (
        <EmptyState
          icon={<NotebookPen />}
          title="No notes yet"
          description="Write down what a newcomer would get wrong."
        />
      ) : (
        <ItemList>
          {notes.map((note) => (
            <ListItem
              key={note.id}
              title={<span className="whitespace-pre-wrap font-normal">{note.text}</span>}
              detail={
                <>
                  {[note.table, note.column].filter(Boolean).join(".") || "Whole database"}{" "}
                  {!hasExistingTarget(note, tables) && <Badge tone="warning">No longer in the database</Badge>}
                </>
              }
            >
              {note.editable && (
                <RecordButtons
                  database={database}
                  noun="note"
                  id={note.id}
                  text={note.text}
                  onEdit={() => setEdited(note)}
                />
              )}
            </ListItem>
          ))}
        </ItemList>
      )}
      {edited && <NoteDialog database={database} tables={tables} note={edited} onClose={() => setEdited(undefined)} />}
    </Section>
  );
}
