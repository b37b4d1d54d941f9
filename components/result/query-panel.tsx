import clsx from "clsx";
import { Pencil } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { IconButton } from "@/components/ui/icon-button";
import type { SqlTemplate } from "@/lib/threads/chat-message";
import { type RunSql, SqlEditor } from "./sql-editor";
import { SqlText } from "./sql-text";
import { useSqlDraft } from "./use-sql-draft";

interface QueryPanelProps {
  sql: string;
  /** What the editor opens, if `sql` was bound from it. */
  template?: SqlTemplate;
  /** Identifies the result within its thread, for the storage of unrun SQL. */
  editorId?: string;
  /** Shows a button in place of the SQL until it is pressed. */
  isFolded?: boolean;
  database?: string;
  onRunSql?: RunSql;
}

const maxCollapsedLines = 8;
const maxCollapsedCharacters = 600;

/** Displays a result's SQL, and switches to an editor on request. */
export function QueryPanel({
  sql,
  template,
  editorId = sql,
  isFolded,
  database,
  onRunSql,
}: QueryPanelProps): ReactNode {
  const draft = useSqlDraft(editorId);
  const [isExpanded, setExpanded] = useState(false);
  const editButton = useRef<HTMLButtonElement>(null);
  const isLong = sql.split("\n").length > maxCollapsedLines || sql.length > maxCollapsedCharacters;
  const canEdit = database !== undefined && onRunSql !== undefined;

  function close(): void {
    draft.close();
    requestAnimationFrame(() => editButton.current?.focus({ preventScroll: true }));
  }

  if (draft.initialSql !== undefined && canEdit) {
    const run: RunSql = async (edited, signal, parameters) => {
      const error = await onRunSql(edited, signal, parameters);
      if (!error && draft.markAsRun(edited)) close();
      return error;
    };
    return (
      <SqlEditor
        database={database}
        initialSql={draft.initialSql}
        initialParameters={template?.parameters}
        onRun={run}
        onChange={draft.save}
        onClose={close}
      />
    );
  }
  if (isFolded && !isExpanded) {
    const showSql = (): void => {
      setExpanded(true);
      requestAnimationFrame(() => editButton.current?.focus({ preventScroll: true }));
    };
    return (
      <div className="bg-sunken/60 p-0.5">
        <Button size="sm" variant="ghost" onClick={showSql}>
          Show SQL
        </Button>
      </div>
    );
  }
  return (
    <div className="flex items-start gap-2 bg-sunken/60 py-1.5 pr-1.5 pl-3">
      <div className="min-w-0 flex-1 py-1">
        <pre className={clsx(isLong && !isExpanded && "line-clamp-6")}>
          <SqlText sql={sql} />
        </pre>
        {isLong && (
          <Button size="sm" variant="ghost" className="-ml-2.5" onClick={() => setExpanded(!isExpanded)}>
            {isExpanded ? "Show less" : "Show all the SQL"}
          </Button>
        )}
      </div>
      <div className="flex max-sm:flex-col">
        <CopyButton text={sql} label="Copy SQL" />
        {canEdit && (
          <IconButton ref={editButton} label="Edit SQL" onClick={() => draft.open(template?.sql ?? sql)}>
            <Pencil />
          </IconButton>
        )}
      </div>
    </div>
  );
}
