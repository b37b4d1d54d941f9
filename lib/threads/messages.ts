import { generateId } from "@ai-sdk/provider-utils";
import { AskliteError } from "@/core/contract/errors";
import { foldText } from "@/core/text/words";
import type { Actor } from "@/lib/auth/actor";
import type { ChartSpec } from "@/lib/results/chart/spec";
import { prepareStatement, runInTransaction } from "../platform/history/database";
import type { ChatMessage } from "./chat-message";
import { summarizeMessage } from "./summarize-output";
import { createThread, type Thread } from "./threads";

const bodySql = "decompress_text(compressed_body) AS body";
const selectPositionSql = "SELECT position FROM messages WHERE thread_key = @key AND id = @id";

export interface MessagePage {
  messages: ChatMessage[];
  hasOlderMessages: boolean;
}

/** Oldest first. With `limit`, only the last ones, or the last ones before the message `before`. */
export function listMessages(
  { key }: Thread,
  { before, limit }: { before?: string; limit?: number } = {},
): MessagePage {
  const rows = prepareStatement<{ body: string }>(`
    SELECT ${bodySql} FROM messages WHERE thread_key = @key AND (@id IS NULL OR position < (${selectPositionSql}))
    ORDER BY position DESC LIMIT @limit`).all({ key, id: before ?? null, limit: limit ? limit + 1 : -1 });
  const messages = rows.slice(0, limit).map(({ body }) => JSON.parse(body) as ChatMessage);
  return { messages: messages.reverse(), hasOlderMessages: rows.length > messages.length };
}

export function getMessage({ key }: Thread, id: string): ChatMessage {
  const sql = `SELECT ${bodySql} FROM messages WHERE thread_key = ? AND id = ?`;
  const row = prepareStatement<{ body: string }>(sql).get(key, id);
  if (!row) throw new AskliteError("not_found", "That message is no longer in this thread.", "Reload the page.");
  return JSON.parse(row.body);
}

/** Returns the last `limit` messages with rows replaced by summaries, oldest first. */
export function listMessageSummaries(thread: Thread, limit: number): ChatMessage[] {
  const sql = "SELECT brief FROM messages WHERE thread_key = ? ORDER BY position DESC LIMIT ?";
  const rows = prepareStatement<{ brief: string }>(sql).all(thread.key, limit);
  return rows.reverse().map(({ brief }) => JSON.parse(brief));
}

export function appendMessages(thread: Thread, messages: ChatMessage[]): void {
  const insert = prepareStatement(`
    INSERT INTO messages (thread_key, id, role, words, brief, compressed_body)
    VALUES (@key, @id, @role, @words, @brief, compress_text(@body))`);
  runInTransaction(() => {
    for (const message of messages) insert.run(toRow(thread, message));
    prepareStatement("UPDATE threads SET updated_at = ? WHERE key = ?").run(Date.now(), thread.key);
  });
}

export function replaceMessage(thread: Thread, message: ChatMessage): void {
  const sql = `
    UPDATE messages SET words = @words, brief = @brief, compressed_body = compress_text(@body)
    WHERE thread_key = @key AND id = @id`;
  prepareStatement(sql).run(toRow(thread, message));
}

/**
 * Deletes question `id` and all later messages, and returns that question. Throws unless `lastSeenId` is the thread's
 * last question.
 */
export function truncateThreadAtQuestion(thread: Thread, id: string, lastSeenId = id): ChatMessage | undefined {
  const parameters = { key: thread.key, id };
  if (!prepareStatement(selectPositionSql).get(parameters)) return undefined;
  const fromQuestionSql = `FROM messages WHERE thread_key = @key AND position >= (${selectPositionSql})`;
  const sql = `SELECT id, ${bodySql} ${fromQuestionSql} AND role = 'user' ORDER BY position`;
  const questions = prepareStatement<{ id: string; body: string }>(sql).all(parameters);
  if (questions[0]?.id !== id || questions.at(-1)?.id !== lastSeenId) {
    throw createStaleThreadError();
  }
  prepareStatement(`DELETE ${fromQuestionSql}`).run(parameters);
  return JSON.parse(questions[0].body);
}

/** The id of the thread's last message, or of the last one before the message `before`. */
export function findLastMessageId({ key }: Thread, before?: string): string | undefined {
  return prepareStatement<{ id: string }>(`
    SELECT id FROM messages WHERE thread_key = @key AND (@id IS NULL OR position < (${selectPositionSql}))
    ORDER BY position DESC LIMIT 1`).get({ key, id: before ?? null })?.id;
}

export function requireLastMessage(thread: Thread, id: string): void {
  if (findLastMessageId(thread) !== id) throw createStaleThreadError();
}

function createStaleThreadError(): AskliteError {
  return new AskliteError("conflict", "This thread has gone on in another tab.", "Read its latest turns, then retry.");
}

export function saveChart(thread: Thread, id: string, toolCallId: string, chart: ChartSpec): void {
  const message = getMessage(thread, id);
  const charts = { ...message.metadata?.charts, [toolCallId]: chart };
  replaceMessage(thread, { ...message, metadata: { ...message.metadata, charts } });
}

/** A new thread of this actor's that starts with these messages. */
export function copyThread(
  actor: Actor,
  { title, source, messages }: Pick<Thread, "title" | "source"> & { messages: ChatMessage[] },
): Thread {
  return runInTransaction(() => {
    const thread = createThread(actor, { id: generateId(), title, source });
    appendMessages(thread, messages);
    return thread;
  });
}

function toRow({ key }: Thread, message: ChatMessage): object {
  const texts = message.parts.map((part) => {
    if (part.type === "tool-run_select") return part.input?.sql ?? "";
    return part.type === "text" ? part.text : "";
  });
  return {
    key,
    id: message.id,
    role: message.role,
    words: foldText(texts.join(" ")),
    brief: JSON.stringify(summarizeMessage(message)),
    body: JSON.stringify(message),
  };
}
