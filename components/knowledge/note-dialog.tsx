import { type ReactNode, useState } from "react";
import { putNote } from "@/app/(app)/data/[id]/definitions/actions";
import { ActionForm, type FormFields } from "@/components/ui/action-form";
import { Dialog } from "@/components/ui/dialog";
import { Field, Select, Textarea } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";
import type { SavedNote } from "@/lib/knowledge/records";

export interface TableNames {
  name: string;
  columns: string[];
}

interface NoteDialogProps {
  database: string;
  tables: TableNames[];
  note: Partial<SavedNote>;
  onClose: () => void;
}

export function NoteDialog({ database, tables, note, onClose }: NoteDialogProps): ReactNode {
  const [table, setTable] = useState(tables.find(({ name }) => name === note.table));

  function save({ getText: text }: FormFields): ReturnType<typeof putNote> {
    return putNote({
      database,
      id: note.id,
      table: table?.name,
      column: text("column") || undefined,
      text: text("text"),
    });
  }

  return (
    <Dialog title={note.id ? "Edit note" : "New note"} open onOpenChange={onClose}>
      <ActionForm inDialog label="Save" submit={save} onDone={onClose}>
        <div className="grid grid-cols-2 gap-3">
          <Field label="Table">
            <Select value={table?.name ?? ""} onChange={(event) => setTable(tables[event.target.selectedIndex - 1])}>
              <OptionList emptyLabel="Whole database" options={tables.map(({ name }) => name)} />
            </Select>
          </Field>
          <Field label="Column">
            <Select key={table?.name} name="column" defaultValue={note.column} disabled={!table}>
              <OptionList emptyLabel={table ? "Whole table" : ""} options={table?.columns ?? []} />
            </Select>
          </Field>
        </div>
        <Field label="Note" hint="Such as “revenue excludes refunds” or “1 means female”. A formula becomes a metric.">
          <Textarea name="text" defaultValue={note.text} maxLength={2_000} required />
        </Field>
      </ActionForm>
    </Dialog>
  );
}
