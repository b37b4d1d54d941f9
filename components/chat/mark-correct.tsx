import { BadgeCheck } from "lucide-react";
import { type ReactNode, use, useState, useTransition } from "react";
import { markAnswerCorrect, unmarkAnswerCorrect } from "@/app/(app)/data/[id]/definitions/actions";
import { Button } from "@/components/ui/button";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { getExampleSql } from "@/lib/threads/example-queries";
import { getMessageText } from "@/lib/threads/message-parts";
import { ExampleDialog } from "../knowledge/example-dialog";
import { ThreadContext } from "./thread-context";

const isFromEditor = (message?: ChatMessage): boolean => message?.metadata?.model === "editor";

/** The questions in plain language up to an answer, the latest first. */
function listPrecedingQuestions(messages: ChatMessage[], answer: ChatMessage): string[] {
  const end = messages.findIndex(({ id }) => id === answer.id);
  const isQuestion = ({ role }: ChatMessage, index: number): boolean =>
    role === "user" && !isFromEditor(messages[index + 1]);
  return messages.slice(0, end).filter(isQuestion).map(getMessageText).reverse();
}

/**
 * Saves an answer's question and SQL as a verified example. For SQL from the editor, prompts for the question first.
 */
export function MarkCorrect({ message }: { message: ChatMessage }): ReactNode {
  const thread = use(ThreadContext);
  const [savedId, setSavedId] = useState(message.metadata?.exampleId);
  const [isDialogOpen, setDialogOpen] = useState(false);
  const [isBusy, startTransition] = useTransition();
  const sql = getExampleSql(message);
  const { status, model } = message.metadata ?? {};
  if (!thread?.database || !sql || status !== "answered" || model === "example") return null;

  const { database, conversation } = thread;
  const buildExample = (): { question: string; sql: string; follows?: string } => {
    const [question = "", follows] = listPrecedingQuestions(conversation.getPage().messages, message);
    return { question, sql, follows };
  };

  async function toggleExample(): Promise<void> {
    if (savedId !== undefined) {
      if (await unwrapActionResult(unmarkAnswerCorrect({ database, id: savedId }))) setSavedId(undefined);
    } else if (isFromEditor(message)) {
      setDialogOpen(true);
    } else {
      setSavedId(await unwrapActionResult(markAnswerCorrect({ database, ...buildExample() })));
    }
  }

  function onSaved(id: number): void {
    setSavedId(id);
    setDialogOpen(false);
  }

  return (
    <>
      <Button
        variant="ghost"
        size="sm"
        aria-pressed={savedId !== undefined}
        onClick={() => isBusy || startTransition(toggleExample)}
      >
        <BadgeCheck />
        {savedId === undefined ? "Mark as correct" : "Marked as correct"}
      </Button>
      {isDialogOpen && (
        <ExampleDialog
          title="Which question does this answer?"
          example={buildExample()}
          save={(example) => markAnswerCorrect({ ...buildExample(), ...example, database })}
          onSaved={onSaved}
          onClose={() => setDialogOpen(false)}
        />
      )}
    </>
  );
}
