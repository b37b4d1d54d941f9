import { NotebookPen, SquareTerminal, X } from "lucide-react";
import Link from "next/link";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { readSchema } from "@/app/(app)/schema/actions";
import { Button, getButtonClassName } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/spinner";
import type { DatabaseSchema } from "@/core/contract/schema";
import type { ActionResult } from "@/lib/platform/action-result";
import { catchNetworkError } from "@/lib/platform/http/browser";
import { buildDefinitionsUrl } from "@/lib/sources/explorer/urls";
import { SchemaTree } from "./schema-tree";
import type { SchemaActions } from "./table-item";

export interface SchemaPanelProps extends SchemaActions {
  database: string;
  /** The last answer, once it has ended. It may have changed the tables. */
  lastFinishedAnswer?: object;
  onWriteSql: () => void;
  onClose: () => void;
}

export default function SchemaPanel({
  database,
  lastFinishedAnswer,
  onWriteSql,
  onClose,
  ...actions
}: SchemaPanelProps): ReactNode {
  const [result, setResult] = useState<ActionResult<DatabaseSchema>>();
  const panel = useRef<HTMLElement>(null);
  const initialFinishedAnswer = useRef(lastFinishedAnswer);

  const loadSchema = useCallback(() => void catchNetworkError(readSchema({ database })).then(setResult), [database]);

  useEffect(() => {
    if (lastFinishedAnswer && lastFinishedAnswer !== initialFinishedAnswer.current) loadSchema();
  }, [loadSchema, lastFinishedAnswer]);

  useEffect(() => {
    loadSchema();
    panel.current?.focus();
    // Reload on window focus, to detect schema changes made by another program.
    window.addEventListener("focus", loadSchema);
    return () => window.removeEventListener("focus", loadSchema);
  }, [loadSchema]);

  function closeOnEscape(event: KeyboardEvent): void {
    if (event.key === "Escape" && !event.defaultPrevented) onClose();
  }

  return (
    <section
      ref={panel}
      tabIndex={-1}
      aria-label="Schema"
      onKeyDown={closeOnEscape}
      className="flex min-h-0 flex-1 flex-col outline-none"
    >
      <div className="flex h-12 shrink-0 items-center justify-between pr-2 pl-4 md:h-14">
        <h2 className="font-medium">Schema</h2>
        <Button variant="ghost" size="sm" square aria-label="Close the schema" onClick={onClose}>
          <X />
        </Button>
      </div>
      {result?.data ? (
        <SchemaTree schema={result.data} {...actions} />
      ) : (
        <div className="flex-1 px-3">{result ? <ErrorNotice error={result.error} /> : <Spinner />}</div>
      )}
      <div className="flex flex-wrap gap-1 border-t p-2">
        <Button variant="ghost" size="sm" onClick={onWriteSql}>
          <SquareTerminal />
          Blank query
        </Button>
        <Link
          href={buildDefinitionsUrl(database)}
          prefetch={false}
          className={getButtonClassName({ variant: "ghost", size: "sm" })}
        >
          <NotebookPen />
          Definitions
        </Link>
      </div>
    </section>
  );
}
