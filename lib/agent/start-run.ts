import { generateId } from "ai";
import { AskliteError } from "@/core/contract/errors";
import { createLimitError } from "@/core/contract/limits";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import { type Actor, hasScope } from "@/lib/auth/actor";
import { getCurrentModel } from "@/lib/models/current";
import { getModelId } from "@/lib/models/providers";
import { runInTransaction } from "@/lib/platform/history/database";
import { getSettings } from "@/lib/platform/settings";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { getMessageText } from "@/lib/threads/message-parts";
import {
  appendMessages,
  listMessageSummaries,
  requireLastMessage,
  truncateThreadAtQuestion,
} from "@/lib/threads/messages";
import { AgentRun } from "@/lib/threads/runs";
import { recordThreadSources } from "@/lib/threads/thread-sources";
import { findThread, renameThread } from "@/lib/threads/threads";
import { formatTitle } from "@/lib/threads/title";
import { answerQuestion } from "./answer";
import { openThread, requireSameMembers, resolveThreadSource, restrictToSource } from "./thread-source";

/** Maximum number of previous messages in a prompt. The token budget may reduce it. */
const maxHistoryMessages = 40;

export interface QuestionRequest {
  threadId: string;
  text: string;
  /** If this is the id of an existing question, that question and all later messages are replaced. */
  id?: string;
  /** When resubmitting a question, the id of the last question that the client has loaded. */
  lastQuestionId?: string;
  /** The id of the last answer that the client shows. The question is refused if the thread ends with another. */
  lastAnswerId?: string;
  /** Read only when the thread is new. */
  database?: string;
  /** In place of `database`: the ids of several sources, which are queried together. */
  databases?: string[];
  timeZone?: string;
  /** Runs in place of a model. `text` describes it. */
  query?: SemanticQuery;
}

/** Stores the question and starts to answer it. Once this returns, the question survives a crash. */
export async function startRun(actor: Actor, request: QuestionRequest): Promise<AgentRun> {
  const { threadId, id = generateId(), timeZone, query } = request;
  const text = validateQuestionText(request.text);
  const storedThread = findThread(actor, threadId);
  await requireSameMembers(actor, storedThread, request.databases);
  const source = await resolveThreadSource(actor, storedThread, request.database, request.databases);
  if (query && source?.kind !== "database")
    throw new AskliteError("database_required", "A query runs on one database.");
  if (query && !hasScope(actor, "mcp.sql")) throw new AskliteError("forbidden", "`query` needs the mcp.sql scope.");
  const model = getCurrentModel();
  const modelId = query ? "builder" : getModelId(model);
  const question: ChatMessage = { id, role: "user", parts: [{ type: "text", text }], metadata: query && { query } };
  const emptyAnswer: ChatMessage = { id: generateId(), role: "assistant", parts: [] };

  const { thread, previousMessages } = runInTransaction(() => {
    const thread = openThread(actor, threadId, text, source);
    if (request.lastAnswerId) requireLastMessage(thread, request.lastAnswerId);
    const replaced = truncateThreadAtQuestion(thread, id, request.lastQuestionId);
    // Update a title derived from the edited question; keep one that the user set.
    if (replaced && formatTitle(getMessageText(replaced)) === thread.title)
      renameThread(actor, threadId, formatTitle(text));
    const previousMessages = listMessageSummaries(thread, maxHistoryMessages);
    recordThreadSources(actor, thread);
    appendMessages(thread, [question, { ...emptyAnswer, metadata: { status: "stopped", model: modelId } }]);
    return { thread, previousMessages };
  });

  const turn = {
    actor: restrictToSource(actor, source),
    source,
    thread,
    question: text,
    timeZone,
    previousMessages,
    query,
  };
  const placeholder: ChatMessage = { ...emptyAnswer, metadata: { status: "running", model: modelId } };
  return new AgentRun(thread, placeholder, (run) => answerQuestion(run, { ...turn, signal: run.signal }, model));
}

function validateQuestionText(text: string): string {
  const { limits } = getSettings();
  const trimmed = text.trim().toWellFormed();
  if (!trimmed) throw new AskliteError("invalid_request", "The question is blank.");
  if (trimmed.length > limits.questionChars)
    throw createLimitError("The question", trimmed.length, "questionChars", limits);
  return trimmed;
}
