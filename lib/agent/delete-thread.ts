import type { Actor } from "@/lib/auth/actor";
import { findRun } from "@/lib/threads/runs";
import { deleteThread, findThread } from "@/lib/threads/threads";

/** Deletes the thread and stops its run. The partial answer is stored, so Undo restores it. */
export async function deleteThreadAndStopRun(actor: Actor, threadId: string): Promise<void> {
  const thread = findThread(actor, threadId);
  deleteThread(actor, threadId);
  if (thread) await findRun(thread)?.stop();
}
