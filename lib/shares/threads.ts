import { AskliteError } from "@/core/contract/errors";
import { findSource } from "@/core/contract/federation";
import type { Actor } from "@/lib/auth/actor";
import { listSources } from "@/lib/mcp";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { copyThread, listMessages } from "@/lib/threads/messages";
import { findRun } from "@/lib/threads/runs";
import { findThread, getThread, type Thread } from "@/lib/threads/threads";
import { toStoredMessage } from "./projection";
import type { ShareHandler } from "./share-handler";

interface ThreadSnapshot extends Pick<Thread, "title" | "source"> {
  messages: ChatMessage[];
}

function projectThread({ title, source, messages }: ThreadSnapshot): ThreadSnapshot {
  return { title, source: source && { id: source.id, key: source.key }, messages: messages.map(toStoredMessage) };
}

export const threadShareHandler: ShareHandler<ThreadSnapshot> = {
  capture(actor, id): ThreadSnapshot {
    const thread = getThread(actor, id);
    const runningId = findRun(thread)?.placeholder.id;
    const messages = listMessages(thread).messages.filter((message) => message.id !== runningId);
    return projectThread({ title: thread.title, source: thread.source, messages });
  },
  project: projectThread,
  exists: (owner, id) => findThread(owner, id) !== undefined,
};

/** The thread's source under the id that it has for this reader, or undefined if they may not use it. */
export async function findSnapshotSource(
  actor: Actor,
  { source }: ThreadSnapshot,
): Promise<Thread["source"] | undefined> {
  return source && findSource(await listSources(actor), source.key);
}

export async function continueThread(actor: Actor, snapshot: ThreadSnapshot): Promise<Thread> {
  const source = await findSnapshotSource(actor, snapshot);
  if (source !== undefined) return copyThread(actor, { ...snapshot, source });
  throw new AskliteError("forbidden", "You may not use this thread's database.", "Ask its owner for access.");
}
