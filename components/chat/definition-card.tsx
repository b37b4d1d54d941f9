import { type ReactNode, use, useEffect, useState, useTransition } from "react";
import { changeDefinition, hasDefinition } from "@/app/(app)/data/[id]/definitions/actions";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import type { ErrorBody } from "@/core/contract/errors";
import type { Definition } from "@/core/semantic/definitions/definition";
import { catchNetworkError } from "@/lib/platform/http/browser";
import type { DefinitionProposal } from "@/lib/threads/chat-message";
import { ThreadContext } from "./thread-context";

function describeMeaning(definition: Definition): string {
  if (definition.type === "metric") return [definition.formula, definition.table].filter(Boolean).join(" in ");
  if (definition.type !== "synonym") return "";
  const subject = definition.metric ?? [definition.table, definition.column].filter(Boolean).join(".");
  return definition.value === undefined ? subject : `${subject} = ${definition.value}`;
}

/** A metric or synonym that a model proposes, with the button that saves it. */
export function DefinitionCard({ definition, previous }: DefinitionProposal): ReactNode {
  const database = use(ThreadContext)?.database;
  const [isSaved, setSaved] = useState(false);
  const [error, setError] = useState<ErrorBody>();
  const [isBusy, startTransition] = useTransition();

  // Looked up, not stored with the answer, since it can be changed or deleted on the Definitions page.
  useEffect(() => {
    if (!database) return;
    void catchNetworkError(hasDefinition({ database, definition })).then(({ data }) => data && setSaved(true));
  }, [database, definition]);

  async function saveDefinition(id: string): Promise<void> {
    const result = await catchNetworkError(changeDefinition({ database: id, previous, next: definition }));
    setError(result.error);
    setSaved(!result.error);
  }

  return (
    <fieldset aria-label="Proposed definition" className="card flex min-w-0 flex-col gap-3 p-4">
      <div role="status" className="flex items-center justify-between gap-3">
        <p className="font-medium">Proposed definition</p>
        {isSaved ? <Badge tone="success">Saved</Badge> : <Badge>Not saved</Badge>}
      </div>
      <p className="wrap-anywhere">
        <strong>{"name" in definition && definition.name}</strong> means{" "}
        <code className="font-mono text-[0.8125rem]">{describeMeaning(definition)}</code>
      </p>
      {previous && !isSaved && <p className="wrap-anywhere text-muted">It replaces {describeMeaning(previous)}.</p>}
      {error && <ErrorNotice error={error} />}
      {database && !isSaved && (
        <Button
          variant="primary"
          className="self-start"
          busy={isBusy}
          onClick={() => startTransition(() => saveDefinition(database))}
        >
          Save definition
        </Button>
      )}
    </fieldset>
  );
}
