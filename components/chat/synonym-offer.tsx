import { type ReactNode, use, useState } from "react";
import { addDefinition } from "@/app/(app)/data/[id]/definitions/actions";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { getMessageText } from "@/lib/threads/message-parts";
import { ThreadContext } from "./thread-context";

/** If `question` is a choice that the previous answer offered for an unknown word, offers to save that meaning. */
export function SynonymOffer({ question }: { question: ChatMessage }): ReactNode {
  const thread = use(ThreadContext);
  const [state, setState] = useState<"offered" | "saving" | "saved">("offered");
  const messages = thread?.conversation.getPage().messages ?? [];
  const previousAnswer = messages[messages.findIndex(({ id }) => id === question.id) - 1];
  const definition = previousAnswer?.metadata?.synonyms?.find(
    ({ choice }) => choice === getMessageText(question),
  )?.definition;
  const database = thread?.database;
  if (!definition || !database) return null;

  const saveSynonym = async (): Promise<void> => {
    setState("saving");
    setState((await unwrapActionResult(addDefinition({ database, definition }))) ? "saved" : "offered");
  };
  const { name, metric, table, column, value } = definition;
  const meaning = `“${name}” means ${value === undefined ? (metric ?? column ?? table) : `${value} (${column})`}`;
  if (state === "saved") return <Notice tone="success">Saved: {meaning}.</Notice>;
  return (
    <Notice
      action={
        <Button size="sm" busy={state === "saving"} onClick={saveSynonym}>
          Save synonym
        </Button>
      }
    >
      Remember that {meaning}?
    </Notice>
  );
}
