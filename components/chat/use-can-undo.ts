import { use, useEffect, useState } from "react";
import { checkUndoAvailability } from "@/app/(app)/writes/actions";
import { catchNetworkError } from "@/lib/platform/http/browser";
import type { WriteRecord } from "@/lib/threads/chat-message";
import { getWriteRecord, isToolPart } from "@/lib/threads/message-parts";
import { ThreadContext } from "./thread-context";

/**
 * Asks the server whether the database is unchanged since the write. A later write in this thread also disables undo.
 */
export function useCanUndo(messageId: string, toolCallId: string, { undoId }: WriteRecord): boolean {
  const conversation = use(ThreadContext)?.conversation;
  const [confirmedUndoId, setConfirmedUndoId] = useState<string>();

  useEffect(() => {
    if (!conversation || !undoId) return;
    void catchNetworkError(checkUndoAvailability({ threadId: conversation.threadId, messageId, toolCallId })).then(
      ({ data }) => {
        if (data) setConfirmedUndoId(undoId);
      },
    );
    const countWrites = (): number => {
      const steps = conversation.getPage().messages.flatMap(({ parts }) => parts.filter(isToolPart));
      return steps.filter((step) => getWriteRecord(step)?.state === "applied").length;
    };
    const initialWriteCount = countWrites();
    return conversation.subscribe(() => {
      if (countWrites() > initialWriteCount) setConfirmedUndoId(undefined);
    });
  }, [conversation, messageId, toolCallId, undoId]);

  return undoId !== undefined && confirmedUndoId === undoId;
}
