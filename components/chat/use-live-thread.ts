import { useMemo, useState } from "react";
import type { RunSql } from "@/components/result/sql-editor";
import type { ErrorBody } from "@/core/contract/errors";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { SourceOption } from "@/lib/threads/source-option";
import type { Conversation } from "./conversation";
import type { LiveThread } from "./thread-context";
import type { QuestionDraft } from "./use-draft";

/** The error and retry callback for a question that the server rejected. */
export interface SubmitFailure {
  error: ErrorBody;
  retry: () => void;
}

interface LiveThreadOptions {
  conversation: Conversation;
  source: SourceOption;
  draft: QuestionDraft;
  isAnswering: boolean;
  /** Called when something is about to be added at the thread's end. */
  onAdd: () => void;
}

export function useLiveThread(options: LiveThreadOptions): [LiveThread, SubmitFailure | undefined] {
  const { conversation, source, draft, isAnswering, onAdd } = options;
  const { id: sourceId, kind } = source;
  const [submitFailure, setSubmitFailure] = useState<SubmitFailure>();

  const actions = useMemo(() => {
    async function askQuestion(text: string, replacedId?: string, query?: SemanticQuery): Promise<void> {
      setSubmitFailure(undefined);
      if (draft.read().trim() === text) draft.write("");
      // Move focus to the input: the clicked button is about to unmount.
      draft.focus();
      onAdd();
      const error = await conversation.askQuestion(sourceId, text, replacedId, query);
      if (!error) return;
      if (draft.read() === "" && !query) draft.write(text);
      setSubmitFailure({ error, retry: () => askQuestion(text, replacedId, query) });
    }

    async function runSql(...args: Parameters<RunSql>): Promise<ErrorBody | undefined> {
      const error = await conversation.runSql(sourceId, ...args);
      if (!error) onAdd();
      return error;
    }

    const database = kind === "database" ? sourceId : undefined;
    return {
      conversation,
      sourceId: kind === "unavailable" ? undefined : sourceId,
      database,
      ask: askQuestion,
      runSql,
    };
  }, [conversation, sourceId, kind, draft, onAdd]);

  // `actions` keeps its identity when `canAsk` changes, so that results do not re-render.
  const thread = useMemo(() => ({ ...actions, canAsk: !isAnswering }), [actions, isAnswering]);
  return [thread, submitFailure];
}
