import { type ReactNode, useState } from "react";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { getMessageText, isRunning } from "@/lib/threads/message-parts";

/** Announces a new answer to screen readers once it is complete, not while it streams. */
export function Announcer({ last }: { last?: ChatMessage }): ReactNode {
  const [initialMessageId] = useState(isRunning(last) ? undefined : last?.id);
  const isNewMessage = last !== undefined && last.id !== initialMessageId;
  const announcement = isNewMessage && (isRunning(last) ? "Answering" : getMessageText(last) || "Done");
  return (
    <div aria-live="polite" className="sr-only">
      {announcement}
    </div>
  );
}
