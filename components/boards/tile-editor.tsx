import { type ReactNode, useRef, useState } from "react";
import { saveTile } from "@/app/(app)/boards/actions";
import { QueryBuilder } from "@/components/query-builder/query-builder";
import { SqlEditor } from "@/components/result/sql-editor";
import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { Field, Input, Textarea } from "@/components/ui/input";
import type { TileDraft } from "@/lib/boards/edit-tile";
import type { ActionResult } from "@/lib/platform/action-result";
import { catchNetworkError } from "@/lib/platform/http/browser";
import { createBoardRequest } from "./create-board-request";

interface TileEditorProps {
  draft: TileDraft;
  database: string;
  /** The board's filters, under which the query must run before it is saved. */
  search: string;
  onClose: () => void;
}

/** Edits a tile's title, and its query or its text. */
export default function TileEditor({ draft, database, search, onClose }: TileEditorProps): ReactNode {
  const [title, setTitle] = useState(draft.title);
  const [query, setQuery] = useState(draft.query);
  // Fixed, since the editor is created again whenever its initial text changes.
  const initialSql = useRef("sql" in query ? query.sql : undefined).current;

  function saveDraft(): Promise<ActionResult<void>> {
    return saveTile({ ...draft, title, query, request: createBoardRequest(search) });
  }

  async function saveSql(): Promise<ActionResult<void>["error"]> {
    const { error } = await catchNetworkError(saveDraft());
    if (!error) onClose();
    return error;
  }

  const titleField = (
    <Field label="Title">
      <Input autoFocus required maxLength={200} value={title} onChange={({ target }) => setTitle(target.value)} />
    </Field>
  );
  if (initialSql !== undefined) {
    return (
      <section aria-label="Tile editor" className="border-y p-2 print:hidden">
        <div className="space-y-3 px-2 pt-2">
          {titleField}
          <p className="text-muted text-xs">
            The board's filters set :start, :end (the day after the period) and a :name for each column.
          </p>
        </div>
        <SqlEditor
          isSaving
          database={database}
          initialSql={initialSql}
          onRun={saveSql}
          onChange={(sql) => setQuery({ sql })}
          onClose={onClose}
        />
      </section>
    );
  }
  return (
    <section aria-label="Tile editor" className="border-y p-4 print:hidden">
      <ActionForm label="Save" submit={saveDraft} onDone={onClose} cancel={<Button onClick={onClose}>Cancel</Button>}>
        {titleField}
        {"semantic" in query && (
          <QueryBuilder database={database} value={query.semantic} onChange={(semantic) => setQuery({ semantic })} />
        )}
        {"text" in query && (
          <Field label="Text">
            <Textarea
              maxLength={10_000}
              value={query.text}
              onChange={({ target }) => setQuery({ text: target.value })}
            />
          </Field>
        )}
      </ActionForm>
    </section>
  );
}
