import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { createLazyPanel } from "@/components/ui/create-lazy-panel";
import { formatCount, formatNumber } from "@/core/text/format-text";
import type { ChatMessage, MessageMetadata } from "@/lib/threads/chat-message";
import { getMessageText, isToolPart } from "@/lib/threads/message-parts";
import { getModelLabel } from "@/lib/threads/model-label";
import { CorrectionLinks } from "./correction-links";
import { MarkCorrect } from "./mark-correct";
import { ThreadContext } from "./thread-context";

const QueryForm = createLazyPanel(() => import("@/components/query-builder/query-form"));

function describeCost({ elapsedMs = 0, modelCalls = 0, inputTokens, outputTokens = 0 }: MessageMetadata): string {
  const time = elapsedMs < 1000 ? `${Math.round(elapsedMs)} ms` : `${(elapsedMs / 1000).toFixed(1)} s`;
  const tokens = inputTokens ? [`${formatCount(inputTokens, "token")} in`, `${formatNumber(outputTokens)} out`] : [];
  return [time, formatCount(modelCalls, "model call"), ...tokens].join(" · ");
}

interface AnswerFooterProps {
  message: ChatMessage;
  isLast: boolean;
  /** Shown between the buttons and the query builder. */
  children: ReactNode;
}

/** Shows the answer's model, elapsed time, token usage and action buttons, and its query builder. */
export function AnswerFooter({ message, isLast, children }: AnswerFooterProps): ReactNode {
  const thread = use(ThreadContext);
  const [showsCost, setShowsCost] = useState(false);
  const { metadata = {} } = message;
  const text = getMessageText(message);
  const semantic = message.parts
    .flatMap((part) => (isToolPart(part) && part.output && "semantic" in part.output ? [part.output.semantic] : []))
    .at(-1);
  const isDeclined = metadata.status === "declined";
  const [isBuilderOpen = isDeclined && isLast, setIsBuilderOpen] = useState<boolean>();
  // A share page has no thread, and so no builder and no links.
  const database = (semantic || isDeclined) && thread?.database;
  return (
    <>
      <footer className="-mt-1 -ml-2.5 flex min-h-7 flex-wrap items-center gap-x-0.5 text-muted text-xs">
        {metadata.model && (
          <Button
            variant="ghost"
            size="sm"
            title="Time, model calls and tokens"
            aria-expanded={showsCost}
            onClick={() => setShowsCost(!showsCost)}
          >
            {getModelLabel(metadata.model)}
          </Button>
        )}
        {showsCost && <span className="pr-2 tabular-nums">{describeCost(metadata)}</span>}
        {text && <CopyButton text={text} label="Copy answer" />}
        <MarkCorrect message={message} />
        {database && (
          <Button
            variant="ghost"
            size="sm"
            aria-expanded={isBuilderOpen}
            onClick={() => setIsBuilderOpen(!isBuilderOpen)}
          >
            <SlidersHorizontal className="size-3.5" />
            {semantic ? "Edit query" : "Build a query"}
          </Button>
        )}
        {database && semantic && <CorrectionLinks database={database} assumptions={semantic.assumptions} />}
      </footer>
      {children}
      {database && isBuilderOpen && (
        <QueryForm
          database={database}
          initialQuery={semantic?.query ?? metadata.partialQuery}
          canRun={thread.canAsk}
          onRun={(description, query) => {
            setIsBuilderOpen(false);
            thread.ask(description, undefined, query);
          }}
          onUnreachable={() => setIsBuilderOpen(false)}
        />
      )}
    </>
  );
}
