import { generateId } from "ai";
import { AskliteError } from "@/core/contract/errors";
import { bindParameters, parseParameterValue } from "@/core/sql/bind-parameters";
import { isWrite } from "@/core/sql/sql-tokens";
import type { Actor } from "@/lib/auth/actor";
import { runInTransaction } from "@/lib/platform/history/database";
import { runCheckedSelect } from "@/lib/sources/checked-select";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { appendMessages } from "@/lib/threads/messages";
import { requireIdle } from "@/lib/threads/runs";
import { findThread } from "@/lib/threads/threads";
import { formatTitle } from "@/lib/threads/title";
import { MessageBuilder } from "./message-builder";
import { openThread, resolveThreadSource, restrictToSource } from "./thread-source";
import { proposeWrite } from "./tools/propose-write";

export interface EditorSqlRequest {
  threadId: string;
  /** Read only when the thread is new. */
  database?: string;
  sql: string;
  /** The text of each named parameter. Empty text is no value. */
  parameters?: Record<string, string>;
}

export interface EditorTurn {
  messages: ChatMessage[];
  /** The message before `messages`, by which a client detects turns that another tab added. */
  previousAnswerId?: string;
}

/** Runs the user's SQL without a model and appends it to the thread. On failure it throws and appends nothing. */
export async function runEditorSql(
  actor: Actor,
  request: EditorSqlRequest,
  signal: AbortSignal,
): Promise<ChatMessage[]> {
  const { threadId, parameters = {} } = request;
  const startedAt = performance.now();
  const thread = findThread(actor, threadId);
  if (thread) requireIdle(thread);
  const source = await resolveThreadSource(actor, thread, request.database);
  if (source?.kind !== "database") {
    throw new AskliteError("database_required", "SQL runs on one database.", "Start a thread about that database.");
  }

  const context = { actor: restrictToSource(actor, source), source, signal };
  const sql = bindParameters(request.sql, source.dialect ?? "sqlite", (name) => {
    const text = Object.hasOwn(parameters, name) && parameters[name];
    return text ? [parseParameterValue(text)] : [];
  });
  const template = sql === request.sql ? {} : { template: { sql: request.sql, parameters } };
  const changesData = isWrite(sql);
  const output = await (changesData ? proposeWrite(context, sql) : runCheckedSelect(context, sql));
  const builder = new MessageBuilder();
  builder.addCall(changesData ? "run_exec" : "run_select", { sql }, { ...output, ...template });
  const status = changesData ? "needs_approval" : "answered";
  const elapsedMs = Math.round(performance.now() - startedAt);
  const messages: ChatMessage[] = [
    { id: generateId(), role: "user", parts: [{ type: "text", text: formatTitle(sql) }] },
    { id: generateId(), role: "assistant", parts: builder.parts, metadata: { status, model: "editor", elapsedMs } },
  ];
  runInTransaction(() => appendMessages(openThread(actor, threadId, sql, source), messages));
  return messages;
}
