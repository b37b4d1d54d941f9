import { AskliteError } from "@/core/contract/errors";
import { type Actor, localActor } from "@/lib/auth/actor";
import { listSources } from "@/lib/mcp";
import { findThreadSourceKeys } from "@/lib/threads/thread-sources";
import { getThread } from "@/lib/threads/threads";

/** Throws unless the actor can still use every source that the thread's stored results can come from. */
export async function requireThreadSources(actor: Actor, threadId: string): Promise<void> {
  const thread = getThread(actor, threadId);
  const allowedKeys = actor.sources;
  if (!allowedKeys) return;
  const requiredKeys = findThreadSourceKeys(thread) ?? (await listSources(localActor)).map(({ key }) => key);
  if (requiredKeys.every((key) => allowedKeys.includes(key))) return;
  const [cause, hint] = thread.source
    ? [`you no longer have access to ${thread.source.id}`, "Ask its owner for access."]
    : ["it can hold results from a source that you have no access to", "Ask again in a new thread, and share that."];
  throw new AskliteError("forbidden", `This thread cannot be shared: ${cause}.`, hint);
}
