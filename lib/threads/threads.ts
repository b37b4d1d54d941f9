import { AskliteError } from "@/core/contract/errors";
import { foldText } from "@/core/text/words";
import type { Actor } from "@/lib/auth/actor";
import { checkpointHistory, prepareStatement } from "../platform/history/database";
import { formatTitle } from "./title";

export interface Thread {
  /** Unique on the server, where `id` is unique only among its owner's threads. */
  key: number;
  id: string;
  title: string;
  owner: string;
  /** Null for a thread about all sources. */
  source: { id: string; key: string } | null;
  pinned: boolean;
  createdAt: number;
  updatedAt: number;
}

interface ThreadRow extends Omit<Thread, "source" | "pinned"> {
  sourceId: string | null;
  sourceKey: string;
  pinned: number;
}

const undoWindowMs = 10 * 60_000;

const selectByOwnerSql = `
  SELECT key, id, title, owner, source_id AS sourceId, source_key AS sourceKey, pinned,
    created_at AS createdAt, updated_at AS updatedAt
  FROM threads WHERE owner = @owner AND deleted_at IS NULL`;

const matchesAllWordsSql = `NOT EXISTS (
  SELECT 1 FROM json_each(@words) AS word
  WHERE NOT instr(title_words, word.value) AND NOT EXISTS (
    SELECT 1 FROM messages INDEXED BY messages_in_order WHERE thread_key = threads.key AND instr(words, word.value)))`;

function toThread({ sourceId, sourceKey, pinned, ...rest }: ThreadRow): Thread {
  return { ...rest, source: sourceId === null ? null : { id: sourceId, key: sourceKey }, pinned: pinned === 1 };
}

/** Pinned first, then newest first. Each word of `query` must be in the title, a question, an answer or its SQL. */
export function listThreads(
  actor: Actor,
  { query = "", limit = 50, offset = 0 }: { query?: string; limit?: number; offset?: number } = {},
): Thread[] {
  purgeDeletedThreads();
  const words = JSON.stringify(foldText(query).match(/\S+/g) ?? []);
  const sql = `${selectByOwnerSql} AND ${matchesAllWordsSql} ORDER BY pinned DESC, updated_at DESC LIMIT @limit OFFSET @offset`;
  return prepareStatement<ThreadRow>(sql).all({ owner: actor.id, words, limit, offset }).map(toThread);
}

export function findThread(actor: Actor, id: string): Thread | undefined {
  const row = prepareStatement<ThreadRow>(`${selectByOwnerSql} AND id = @id`).get({ owner: actor.id, id });
  return row && toThread(row);
}

export function getThread(actor: Actor, id: string): Thread {
  const thread = findThread(actor, id);
  if (!thread) throw createThreadNotFoundError();
  return thread;
}

export function createThread(actor: Actor, { id, title, source }: Pick<Thread, "id" | "title" | "source">): Thread {
  const normalizedTitle = formatTitle(title);
  const now = Date.now();
  prepareStatement(`
    INSERT OR IGNORE INTO threads (id, owner, title, title_words, source_id, source_key, created_at, updated_at)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?)`).run(
    id,
    actor.id,
    normalizedTitle,
    foldText(normalizedTitle),
    source?.id,
    source?.key,
    now,
    now,
  );
  // The id of a thread that was just deleted is not found.
  return getThread(actor, id);
}

export function renameThread(actor: Actor, id: string, title: string): Thread {
  const normalizedTitle = formatTitle(title, 200);
  if (!normalizedTitle) throw new AskliteError("invalid_request", "A title cannot be blank.");
  updateThread(actor, id, "title = ?, title_words = ?", normalizedTitle, foldText(normalizedTitle));
  return getThread(actor, id);
}

export function pinThread(actor: Actor, id: string, pinned: boolean): void {
  updateThread(actor, id, "pinned = ?", Number(pinned));
}

/** Soft-deletes the thread. `restoreThread` can undo this until it is purged after `undoWindowMs`. */
export function deleteThread(actor: Actor, id: string): void {
  updateThread(actor, id, "deleted_at = ?", Date.now());
  setTimeout(purgeDeletedThreads, undoWindowMs + 1_000).unref();
}

export function restoreThread(actor: Actor, id: string): void {
  updateThread(actor, id, "deleted_at = NULL");
}

function updateThread(actor: Actor, id: string, assignments: string, ...values: (string | number)[]): void {
  const { changes } = prepareStatement(`UPDATE threads SET ${assignments} WHERE owner = ? AND id = ?`).run(
    values,
    actor.id,
    id,
  );
  if (changes === 0) throw createThreadNotFoundError();
}

/** Reads first, since even a DELETE of nothing takes the write lock. */
function purgeDeletedThreads(): void {
  const expired = prepareStatement<{ key: number }>("SELECT key FROM threads WHERE deleted_at < ?").all(
    Date.now() - undoWindowMs,
  );
  for (const { key } of expired) prepareStatement("DELETE FROM threads WHERE key = ?").run(key);
  if (expired.length > 0) checkpointHistory();
}

function createThreadNotFoundError(): AskliteError {
  return new AskliteError("not_found", "There is no such thread.", "It may have been deleted. Start a new one.");
}
