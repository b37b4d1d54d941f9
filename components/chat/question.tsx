import clsx from "clsx";
import { Pencil } from "lucide-react";
import { memo, type ReactNode, type SubmitEvent, use, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { IconButton } from "@/components/ui/icon-button";
import { Textarea } from "@/components/ui/input";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { getMessageText } from "@/lib/threads/message-parts";
import { submitOnEnter } from "./submit-on-enter";
import { ThreadContext } from "./thread-context";

const maxHeadlineLength = 160;

interface QuestionProps {
  message: ChatMessage;
  /** True if the message represents a query from the SQL editor, which is displayed and edited in its result card. */
  isSql: boolean;
  isLast: boolean;
}

export const Question = memo(function Question({ message, isSql, isLast }: QuestionProps): ReactNode {
  const thread = use(ThreadContext);
  const [isEditing, setIsEditing] = useState(false);
  const text = getMessageText(message);
  const headlineClassName =
    text.length > maxHeadlineLength ? "font-medium text-base" : "font-semibold text-lg tracking-tight";

  function resubmitQuestion(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const edited = String(new FormData(event.currentTarget).get("question")).trim();
    if (!edited) return;
    setIsEditing(false);
    thread?.ask(edited, message.id);
  }

  const editButton = (
    <IconButton label="Edit question" disabled={!thread?.canAsk}>
      <Pencil />
    </IconButton>
  );

  return (
    <div className="group flex items-start gap-2 not-first:mt-5 not-first:border-t not-first:pt-8">
      <h2
        dir="auto"
        className={clsx("wrap-anywhere min-w-0 whitespace-pre-wrap", isSql ? "sr-only" : headlineClassName)}
      >
        {text}
      </h2>
      {thread && !isSql && (
        <span className="on-hover flex">
          <Dialog
            title="Edit question"
            description={`Asking again replaces its answer${isLast ? "" : " and every question after it"}.`}
            trigger={editButton}
            open={isEditing}
            onOpenChange={setIsEditing}
          >
            <form onSubmit={resubmitQuestion} className="flex flex-col gap-4">
              <Textarea name="question" aria-label="Question" defaultValue={text} onKeyDown={submitOnEnter} required />
              <DialogActions>
                <Button type="submit" variant="primary">
                  Ask again
                </Button>
              </DialogActions>
            </form>
          </Dialog>
        </span>
      )}
    </div>
  );
});
