import { z } from "zod";
import type { Actor } from "@/lib/auth/actor";
import { prepareStatement } from "@/lib/platform/history/database";
import { canEditRecord, requireEditableRecord, requireSourceAccess, type SourceIdentity } from "./access";
import type { Note, SavedNote } from "./records";

export const noteSchema = z.object({
  /** Absent for a new note. */
  id: z.int().optional(),
  table: z.string().min(1).max(500).optional(),
  column: z.string().min(1).max(500).optional(),
  text: z.string().trim().min(1, "Write the note.").max(2_000),
});

export interface NoteRow {
  id: number;
  owner: string;
  table_name: string | null;
  column_name: string | null;
  text: string;
}

export function listNotes(actor: Actor, source: SourceIdentity): SavedNote[] {
  requireSourceAccess(actor, source);
  const query = prepareStatement<NoteRow>(
    "SELECT * FROM notes WHERE source_key = ? ORDER BY table_name, column_name, id",
  );
  return query.all(source.key).map((row) => ({
    id: row.id,
    table: row.table_name ?? undefined,
    column: row.column_name ?? undefined,
    text: row.text,
    editable: canEditRecord(actor, row),
  }));
}

export function saveNote(
  actor: Actor,
  source: SourceIdentity,
  { id, table, column, text }: Note & { id?: number },
): void {
  const values = [table ?? null, (table && column) ?? null, text];
  if (id === undefined) {
    requireSourceAccess(actor, source);
    prepareStatement("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?)").run(source.key, actor.id, ...values);
  } else {
    requireEditableRecord(actor, source, "notes", id);
    prepareStatement("UPDATE notes SET table_name = ?, column_name = ?, text = ? WHERE id = ?").run(...values, id);
  }
}
