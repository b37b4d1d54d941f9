import { retrieveKnowledge } from "@/lib/knowledge/retrieve-knowledge";
import type { ModelChoice } from "@/lib/models/providers";
import { runInTransaction } from "@/lib/platform/history/database";
import { reportError } from "@/lib/platform/log";
import { runCheckedSelect } from "@/lib/sources/checked-select";
import type { ChatMessage, MessageMetadata } from "@/lib/threads/chat-message";
import { parseExampleSql } from "@/lib/threads/example-queries";
import { replaceMessage } from "@/lib/threads/messages";
import type { AgentRun } from "@/lib/threads/runs";
import { recordUsage } from "@/lib/threads/usage";
import { answerWithAnalysis } from "./analysis-answer";
import { runBuilderQuery } from "./builder-answer";
import type { TokenUsage } from "./loop";
import { MessageBuilder } from "./message-builder";
import { createPlannerAdapter } from "./planner-adapter";
import { createRemoteModelAdapter } from "./remote-model-adapter";
import type { Turn } from "./turn";
import { generateVerifiedAnswer } from "./verified-answer";

/** How often a running answer is stored, which bounds what a crash loses. */
const checkpointIntervalMs = 500;

/** Answers one question and stores the answer. It never throws: a failure is part of the answer. */
export async function answerQuestion(run: AgentRun, turn: Turn, model: ModelChoice): Promise<ChatMessage> {
  const startedAt = performance.now();
  const { placeholder } = run;
  const builder = new MessageBuilder((chunk) => run.publish(chunk), model.provider !== "builtin" && !turn.query);
  const usage: TokenUsage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  run.publish({ type: "start", messageId: placeholder.id, messageMetadata: placeholder.metadata });

  const checkpointTimer = startCheckpoints(run, builder);
  const outcome = await generateAnswer(turn, model, builder, usage).catch(
    (error): MessageMetadata => (turn.signal.aborted ? { status: "stopped" } : toFailureMetadata(error)),
  );
  clearInterval(checkpointTimer);
  builder.close();

  const elapsedMs = Math.round(performance.now() - startedAt);
  const metadata = { ...placeholder.metadata, ...outcome, ...usage, elapsedMs };
  const message = { ...placeholder, parts: builder.parts, metadata };
  try {
    runInTransaction(() => {
      replaceMessage(run.thread, message);
      recordUsage(turn.actor, metadata);
    });
  } catch (error) {
    Object.assign(metadata, toFailureMetadata(error));
  }
  // Publish `finish` only after the commit, so that a client never sees an unsaved answer complete.
  run.publish({ type: "finish", messageMetadata: metadata });
  // useChat shows a failure only for this chunk, and reads none after it.
  if (metadata.error) run.publish({ type: "error", errorText: metadata.error.message });
  return message;
}

/** Stores the parts that have arrived as a stopped answer, which is what the thread shows after a crash. */
function startCheckpoints({ thread, placeholder }: AgentRun, builder: MessageBuilder): NodeJS.Timeout {
  let storedParts = builder.parts;
  return setInterval(() => {
    if (builder.parts === storedParts) return;
    const parts = builder.getClosedParts();
    storedParts = builder.parts;
    try {
      replaceMessage(thread, { ...placeholder, parts, metadata: { ...placeholder.metadata, status: "stopped" } });
    } catch (error) {
      reportError(error);
    }
  }, checkpointIntervalMs);
}

async function generateAnswer(
  turn: Turn,
  model: ModelChoice,
  builder: MessageBuilder,
  usage: TokenUsage,
): Promise<MessageMetadata> {
  const { actor, source, question, previousMessages, query } = turn;
  if (query) {
    await runBuilderQuery(turn, query, builder);
    return { status: "answered" };
  }
  const knowledge =
    source?.kind === "database"
      ? await retrieveKnowledge(actor, source, question, previousMessages.length > 0)
      : undefined;
  if (knowledge?.exactMatch && (await runExample(turn, knowledge.exactMatch.sql, builder))) {
    return { status: "answered", model: "example" };
  }
  if (model.provider === "builtin" && source?.kind === "database") {
    const metadata = await answerWithAnalysis(turn, knowledge?.notes, builder);
    if (metadata) return metadata;
  }
  const adapter =
    model.provider === "builtin"
      ? await createPlannerAdapter(turn, knowledge)
      : await createRemoteModelAdapter(turn, model, knowledge);
  return generateVerifiedAnswer(turn, adapter, builder, usage);
}

/**
 * Answers with the SQL of a verified example. Returns false if a query fails, so that the caller falls back to a
 * model.
 */
async function runExample(turn: Turn, sql: string, builder: MessageBuilder): Promise<boolean> {
  const queries = parseExampleSql(sql);
  const results = await Promise.all(queries.map((query) => runCheckedSelect(turn, query.sql))).catch(() => undefined);
  if (!results) return false;
  builder.addCalls(
    "run_select",
    queries.map((input, index) => ({ input, output: results[index] })),
  );
  builder.startStep();
  const subject = queries.length > 1 ? "These are the queries that were" : "This is the query that was";
  builder.appendText(`${subject} marked as correct for this question, run on the data as it is now.`);
  return true;
}

function toFailureMetadata(error: unknown): MessageMetadata {
  return { status: "failed", error: reportError(error) };
}
