import { AskliteError } from "@/core/contract/errors";
import { combineSources, findSource, getMemberKeys, getRequestedId } from "@/core/contract/federation";
import type { Source } from "@/core/contract/sources";
import type { Actor } from "@/lib/auth/actor";
import { listSources } from "@/lib/mcp";
import { allSourcesId } from "@/lib/threads/chat-message";
import { requireIdle } from "@/lib/threads/runs";
import { createThread, type Thread } from "@/lib/threads/threads";

/** The source that a thread is about or, for a new thread, the one named. Undefined means all sources. */
export async function resolveThreadSource(
  actor: Actor,
  thread?: Thread,
  database?: string,
  databases?: string[],
): Promise<Source | undefined> {
  if (thread?.source === null && actor.hasSourceRestriction) {
    // Its earlier answers may hold rows of sources that this token was not given.
    throw new AskliteError("forbidden", "A token for only some sources cannot continue a thread about all of them.");
  }
  const sources = await listSources(actor);
  const requestedId = thread ? undefined : getRequestedId(sources, { database, databases });
  if (thread ? thread.source === null : requestedId === allSourcesId) return undefined;
  if (thread?.source) {
    const { id, key } = thread.source;
    // Match by key: the id may have been reassigned to another file.
    const source = findSource(sources, key);
    if (source) return source;
    const message = `This thread's database, ${id}, has been removed or is no longer served to you.`;
    throw new AskliteError(
      "unknown_database",
      message,
      "Its old results still show. Start a new thread or, if its file was replaced, see the Data page.",
    );
  }
  const source = requestedId ? findSource(sources, requestedId) : sources[0];
  if (source) return source;
  const ids = sources.map(({ id }) => id).join(", ");
  throw new AskliteError(
    "unknown_database",
    database ? `No database named ${database}.` : "There is no database to ask.",
    ids ? `Choose one of: ${ids}.` : "Add a file first.",
  );
}

/** Throws if `databases` is given for a stored thread, and names other sources than the thread's. */
export async function requireSameMembers(
  actor: Actor,
  thread: Thread | undefined,
  databases?: string[],
): Promise<void> {
  if (!thread || !databases) return;
  const { key, id } = combineSources(await listSources(actor), databases);
  const threadKeys = getMemberKeys(thread.source?.key ?? "").toSorted();
  if (threadKeys.join() === getMemberKeys(key).join()) return;
  const message = `This thread is about ${thread.source?.id ?? allSourcesId}, not ${id}.`;
  throw new AskliteError("invalid_request", message, "Start a new thread.");
}

/** Gets or creates the thread and checks that it is idle. Append messages in the same tick. */
export function openThread(actor: Actor, id: string, title: string, source: Source | undefined): Thread {
  const thread = createThread(actor, { id, title, source: source ?? null });
  requireIdle(thread);
  if (thread.source?.key === source?.key) return thread;
  throw new AskliteError("conflict", "Another tab has just started this thread on another source.");
}

export function restrictToSource(actor: Actor, source: Source | undefined): Actor {
  return source ? { ...actor, sources: getMemberKeys(source.key) } : actor;
}

export function canProposeWrite(actor: Actor, source: Source | undefined): boolean {
  // This only controls proposals, which a user must approve, so an administrator's token needs only the `ask` scope.
  return source?.writable === true && actor.role === "admin";
}
