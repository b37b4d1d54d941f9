import { attachExampleIds } from "@/lib/knowledge/example-ids";
import { listMessages, type MessagePage } from "@/lib/threads/messages";
import { messagesPerPage } from "@/lib/threads/page-sizes";
import { findRun } from "@/lib/threads/runs";
import type { Thread } from "@/lib/threads/threads";

/** A thread's last messages, or the last before the message `before`, as its page shows them. */
export function readThread(thread: Thread, before?: string): MessagePage {
  const { messages, hasOlderMessages } = listMessages(thread, { before, limit: messagesPerPage });
  // An answer is stored as `stopped` until it completes, so that a crash needs no recovery step.
  const runningMessage = findRun(thread)?.placeholder;
  const visibleMessages = messages.map((message) => (message.id === runningMessage?.id ? runningMessage : message));
  return { messages: attachExampleIds(thread, visibleMessages), hasOlderMessages };
}
