import { Undo2 } from "lucide-react";
import { type ComponentProps, type ReactNode, use, useRef, useState, useTransition } from "react";
import { approveProposedWrite, rejectProposedWrite, undoAppliedWrite } from "@/app/(app)/writes/actions";
import { SqlText } from "@/components/result/sql-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import type { ErrorBody } from "@/core/contract/errors";
import type { WriteDecisionResult, WriteLocator } from "@/lib/agent/approvals";
import type { ActionResult } from "@/lib/platform/action-result";
import { catchNetworkError } from "@/lib/platform/http/browser";
import type { ChatMessage, ToolPart, WriteRecord } from "@/lib/threads/chat-message";
import { getSql, isRunning } from "@/lib/threads/message-parts";
import { ThreadContext } from "./thread-context";
import { useCanUndo } from "./use-can-undo";
import { describeEffect } from "./write-effect";

const badges: Record<WriteRecord["state"], ComponentProps<typeof Badge>> = {
  proposed: { tone: "warning", children: "Needs approval" },
  applying: { tone: "warning", children: "Approved" },
  applied: { tone: "success", children: "Applied" },
  rejected: { children: "Rejected" },
  undone: { children: "Undone" },
};

interface WriteCardProps {
  part: ToolPart;
  write: WriteRecord;
  answer: ChatMessage;
}

export function WriteCard({ part, write, answer }: WriteCardProps): ReactNode {
  const conversation = use(ThreadContext)?.conversation;
  const card = useRef<HTMLFieldSetElement>(null);
  const [decisionError, setDecisionError] = useState<ErrorBody>();
  const [isBusy, startTransition] = useTransition();
  const canUndo = useCanUndo(answer.id, part.toolCallId, write);
  const { state, effect } = write;

  function submitDecision(send: (locator: WriteLocator) => Promise<ActionResult<WriteDecisionResult>>): void {
    if (!conversation) return;
    // Move focus to the card: the focused button is about to unmount.
    card.current?.focus();
    startTransition(async () => {
      const locator = { threadId: conversation.threadId, messageId: answer.id, toolCallId: part.toolCallId };
      const { data, error } = await catchNetworkError(send(locator));
      setDecisionError(error ?? data.problem);
      if (data) conversation.replaceMessage(data.message);
    });
  }

  // A proposal is stored when its answer ends.
  const isWaiting = isBusy || isRunning(answer);
  return (
    <fieldset
      ref={card}
      tabIndex={-1}
      aria-label="Change to the database"
      className="card flex min-w-0 flex-col gap-3 p-4"
    >
      <div role="status" className="flex items-center justify-between gap-3">
        <p className="font-medium">Change to the database</p>
        <Badge {...badges[state]} />
      </div>
      <div className="rounded-lg bg-sunken px-3 py-2.5">
        <SqlText sql={getSql(part) ?? ""} />
      </div>
      <p className="wrap-anywhere">{describeEffect(write)}</p>
      {state === "proposed" && effect.no_undo && (
        <Notice tone="warning">This change cannot be undone. {effect.no_undo}</Notice>
      )}
      {state === "applying" && (
        <Notice tone="warning">
          Its end has not been recorded. Reload, and check the data before you run it again.
        </Notice>
      )}
      {decisionError && <ErrorNotice error={decisionError} />}
      {conversation && state === "proposed" && (
        <div className="flex gap-2">
          <Button
            variant={effect.drops.length > 0 || effect.rows_replaced || effect.no_undo ? "danger" : "primary"}
            busy={isWaiting}
            onClick={() => submitDecision((locator) => approveProposedWrite({ ...locator, approvedEffect: effect }))}
          >
            Approve
          </Button>
          <Button disabled={isWaiting} onClick={() => submitDecision(rejectProposedWrite)}>
            Reject
          </Button>
        </div>
      )}
      {canUndo && (
        // Positioned away from Approve, so that a double click cannot trigger Undo.
        <Button className="self-end" busy={isBusy} onClick={() => submitDecision(undoAppliedWrite)}>
          <Undo2 />
          Undo
        </Button>
      )}
    </fieldset>
  );
}
