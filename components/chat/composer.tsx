import { ArrowUp, Square } from "lucide-react";
import type { ReactNode, SyntheticEvent } from "react";
import { useCompletion } from "@/components/completion/use-completion";
import { Button } from "@/components/ui/button";
import { ignoreRepeatedClick } from "@/components/ui/ignore-repeated-click";
import { submitOnEnter } from "./submit-on-enter";
import type { QuestionDraft } from "./use-draft";

interface ComposerProps {
  draft: QuestionDraft;
  /** The database whose names are completed. */
  database?: string;
  placeholder: string;
  isAnswering: boolean;
  onAsk: (question: string) => void;
  onStop: () => void;
  /** Controls rendered below the textarea. */
  children: ReactNode;
}

export function Composer({
  draft,
  database,
  placeholder,
  isAnswering,
  onAsk,
  onStop,
  children,
}: ComposerProps): ReactNode {
  const completion = useCompletion({ database, syntax: "question", placement: "above", onAccept: draft.save });

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    completion.closeList();
    const question = draft.read().trim();
    if (question && !isAnswering) onAsk(question);
  }

  return (
    <form
      onSubmit={submit}
      className="relative rounded-2xl border border-line-strong/50 bg-surface shadow-card ring-accent/15 has-[textarea:focus]:border-accent has-[textarea:focus]:ring-3"
    >
      {completion.list}
      <textarea
        {...completion.inputProps}
        ref={draft.textareaRef}
        aria-label="Question"
        placeholder={placeholder}
        rows={1}
        enterKeyHint="send"
        onInput={(event) => {
          draft.save();
          completion.inputProps.onInput(event);
        }}
        onKeyDown={(event) => completion.handleKeyDown(event) || submitOnEnter(event)}
        className="field-sizing-content block max-h-52 w-full resize-none px-4 pt-3 pb-1 text-base outline-none"
      />
      <div className="flex items-center gap-1 px-2 pb-2">
        {children}
        <Button
          variant="primary"
          square
          aria-label={isAnswering ? "Stop" : "Send"}
          className="ml-auto"
          onClick={ignoreRepeatedClick(isAnswering ? onStop : submit)}
        >
          {isAnswering ? <Square className="size-3 fill-current" /> : <ArrowUp />}
        </Button>
      </div>
    </form>
  );
}
