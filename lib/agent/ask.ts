import { generateId } from "ai";
import { AskliteError, type ErrorBody } from "@/core/contract/errors";
import { tabulateResults } from "@/core/contract/hits";
import type { Rows } from "@/core/contract/rows";
import type { Actor } from "@/lib/auth/actor";
import { allSourcesId, type ChatMessage, type MessageMetadata } from "@/lib/threads/chat-message";
import {
  getMessageText,
  getPersistentCaveats,
  getStepTitle,
  getToolRows,
  getVisibleSteps,
  isToolPart,
  listUnstatedScopes,
} from "@/lib/threads/message-parts";
import { getThread } from "@/lib/threads/threads";
import { formatTitle } from "@/lib/threads/title";
import { startRun } from "./start-run";

export interface AskRequest {
  question: string;
  database?: string;
  databases?: string[];
  threadId?: string;
  timeZone?: string;
}

interface AskResult extends Omit<Rows, "elapsed_ms"> {
  /** The query's own title in an investigation, and otherwise the question. */
  title: string;
  sql?: string;
  /** Total number of search matches, if counted. */
  total?: number;
  notices?: string[];
}

export interface AskResponse {
  threadId: string;
  database: string;
  status: "answered" | "declined" | "needs_approval" | "failed";
  answer: string;
  /** The last result is the one that answers the question. */
  results: AskResult[];
  /** Findings about the text of `answer`. */
  notices: string[];
  choices?: string[];
  error?: ErrorBody;
  model?: string;
  usage: Required<Pick<MessageMetadata, "modelCalls" | "inputTokens" | "outputTokens" | "elapsedMs">>;
}

/** Runs the chat agent without streaming. */
export async function askQuestion(
  actor: Actor,
  { question, database, databases, threadId, timeZone }: AskRequest,
): Promise<AskResponse> {
  if (threadId) requireSameSource(actor, threadId, database);
  const run = await startRun(actor, {
    threadId: threadId ?? generateId(),
    text: question,
    database,
    databases,
    timeZone,
  });
  const message = await run.answer;
  const { status, choices, model, notices = [], ...metadata } = message.metadata ?? {};
  const { modelCalls = 0, inputTokens = 0, outputTokens = 0, elapsedMs = 0 } = metadata;
  const error: ErrorBody | undefined =
    status === "stopped" ? { code: "cancelled", message: "Stopped." } : metadata.error;
  const results = message.parts
    .filter(isToolPart)
    .flatMap((step) =>
      extractResults(step).map((result) => ({ title: getStepTitle(step) ?? formatTitle(question), ...result })),
    );
  const sentences = [error?.message, error?.hint];
  if (status === "needs_approval") sentences.push(`Nothing has changed yet. Approve it at /t/${run.thread.id}.`);
  const paragraphs = [getMessageText(message).trim(), sentences.filter(Boolean).join(" ")];
  return {
    threadId: run.thread.id,
    database: run.thread.source?.id ?? allSourcesId,
    status: status === "answered" || status === "declined" || status === "needs_approval" ? status : "failed",
    answer: appendCaveats(paragraphs.filter(Boolean).join("\n\n"), message),
    results,
    notices,
    choices,
    error,
    model,
    usage: { modelCalls, inputTokens, outputTokens, elapsedMs },
  };
}

function requireSameSource(actor: Actor, threadId: string, database: string | undefined): void {
  const threadSourceId = getThread(actor, threadId).source?.id ?? allSourcesId;
  if (!database || database.toLowerCase() === threadSourceId.toLowerCase()) return;
  const hint = "Leave out threadId to start a new thread.";
  throw new AskliteError("invalid_request", `This thread is about ${threadSourceId}, not ${database}.`, hint);
}

/** Appends tie and truncation notices that the model's text omits. The UI shows them beside the rows instead. */
function appendCaveats(answer: string, message: ChatMessage): string {
  const visibleSteps = getVisibleSteps(message);
  const caveats = message.parts.filter(isToolPart).flatMap((step) => {
    const result = getToolRows(step);
    if (!result) return [];
    const truncated = result.truncated && !answer.includes("more exist");
    const notices = visibleSteps.includes(step) ? (result.notices ?? []) : [];
    const missingCaveats = [...getPersistentCaveats({ ...result, truncated }), ...notices].filter(
      (text) => !answer.includes(text),
    );
    const title = getStepTitle(step);
    const prefix = title ? `In "${title}": ` : step === visibleSteps.at(-1) ? "" : "In an earlier query: ";
    return missingCaveats.map((text) => prefix + text);
  });
  return [answer, ...listUnstatedScopes(message), ...new Set(caveats)].join(" ");
}

function extractResults(part: ChatMessage["parts"][number]): Omit<AskResult, "title">[] {
  if (!("output" in part) || part.state !== "output-available") return [];
  if (part.type === "tool-run_select" && "rows" in part.output) {
    const { columns, rows, truncated, notices, columnar_cache } = part.output;
    return [{ sql: part.input.sql, columns, rows, truncated, notices, columnar_cache }];
  }
  const isSearch = part.type === "tool-search" || part.type === "tool-context_query";
  return isSearch && "results" in part.output ? [{ ...tabulateResults(part.output), total: part.output.total }] : [];
}
