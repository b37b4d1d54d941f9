import { getToolName, type ModelMessage } from "ai";
import { isRepairable } from "@/core/contract/findings";
import { getSettings } from "@/lib/platform/settings";
import type { MessageMetadata } from "@/lib/threads/chat-message";
import { renderMarkdown } from "@/lib/threads/markdown";
import {
  getMessageText,
  getToolError,
  hasResult,
  isToolPart,
  listLatestResultSteps,
} from "@/lib/threads/message-parts";
import { collectEvidence, type MaskedCall } from "./collect-evidence";
import { formatRetryInstruction } from "./instructions";
import { type LoopState, runAgentLoop, type TokenUsage } from "./loop";
import { maskForProvider } from "./mask";
import type { MessageBuilder } from "./message-builder";
import type { ModelAdapter } from "./model-adapter";
import { ToolExecutor } from "./tools/tool-executor";
import type { Turn } from "./turn";
import { type EvidenceIndex, indexEvidence } from "./verify/evidence";
import { markFigures } from "./verify/mark-figures";
import { formatUntracedNotice, noQueryNotice } from "./verify/notices";

interface AnswerContext extends LoopState {
  turn: Turn;
  adapter: ModelAdapter;
  builder: MessageBuilder;
}

/**
 * Runs the agent loop. A language model's answer then has its figures traced, and gets one retry if a figure is untraced
 * or has no query behind it, or if a faulty query was left unrepaired.
 */
export async function generateVerifiedAnswer(
  turn: Turn,
  adapter: ModelAdapter,
  builder: MessageBuilder,
  usage: TokenUsage,
): Promise<MessageMetadata> {
  const toolExecutor = new ToolExecutor(turn, adapter.access, adapter.isRemote === true);
  const context: AnswerContext = { turn, adapter, builder, toolExecutor, usage, messages: [...adapter.messages] };
  const firstOutcome = await runAgentLoop(turn, adapter, builder, context);
  if (!adapter.isRemote) return firstOutcome;

  let evidence = await loadEvidence(context);
  const feedback = await findRetryFeedback(context, firstOutcome, evidence);
  const outcome = feedback ? await retryAnswer(context, feedback, firstOutcome) : firstOutcome;
  if (feedback) evidence = await loadEvidence(context);
  // The text of a clarifying question or of a proposed write makes no claim about the data.
  if (outcome.status !== "answered" || outcome.choices) return outcome;
  const notices = markAnswer(context, evidence);
  return notices.length > 0 ? { ...outcome, notices } : outcome;
}

async function loadEvidence({ turn, adapter, builder, toolExecutor }: AnswerContext): Promise<EvidenceIndex> {
  const calls = await Promise.all(
    builder.calls.map(async (call): Promise<MaskedCall> => {
      const { input, output } = call;
      return { call, masked: output && (await toolExecutor.maskOutput(getToolName(call), input, output)) };
    }),
  );
  const prompt = { messages: adapter.messages, contextText: adapter.contextText ?? "" };
  return indexEvidence(collectEvidence(turn, prompt, calls, getMessageText(builder)));
}

async function findRetryFeedback(
  context: AnswerContext,
  outcome: MessageMetadata,
  evidence: EvidenceIndex,
): Promise<ModelMessage | undefined> {
  const { turn, builder, toolExecutor, usage, messages } = context;
  const hasCallsLeft = usage.modelCalls < getSettings().limits.modelCalls;
  const hasModelText = messages.at(-1)?.role === "assistant" && builder.stepText !== "";
  if (outcome.status !== "answered" || outcome.choices || !hasCallsLeft || !hasModelText) return undefined;
  const { untracedFigures, figureCount } = markFigures(renderMarkdown(builder.stepText), evidence);
  // The schema's row counts and ranges trace, but a small model gives them in place of a query's result.
  const hasUnqueriedFigures = figureCount > 0 && !hasPreviousResult(context);
  const lacksQuery = !hasToolOutput(context) && (hasUnqueriedFigures || describesToolCall(context));
  const advice = listLatestResultSteps(builder)
    .flatMap(({ output }) => (output ? toolExecutor.getFindings(output) : []))
    .filter(isRepairable)
    .map((finding) => finding.advice);
  if (untracedFigures.length === 0 && advice.length === 0 && !lacksQuery) return undefined;
  const instruction = formatRetryInstruction({ untracedFigures, advice: [...new Set(advice)], lacksQuery });
  const { text } = await maskForProvider(turn, instruction);
  return { role: "user", content: text };
}

/** Replaces the last text. If the retry fails before it has a new result, that text is restored. */
async function retryAnswer(
  context: AnswerContext,
  feedback: ModelMessage,
  draftOutcome: MessageMetadata,
): Promise<MessageMetadata> {
  const { turn, adapter, builder } = context;
  const draft = builder.stepText;
  const callCount = builder.calls.length;
  builder.resetStep();
  context.messages.push(feedback);
  try {
    return await runAgentLoop(turn, adapter, builder, context);
  } catch (error) {
    if (turn.signal.aborted || builder.calls.slice(callCount).some(hasResult)) throw error;
    if (builder.calls.length === callCount) builder.resetStep();
    else builder.startStep();
    builder.appendText(draft);
    return draftOutcome;
  }
}

/** Marks the figures of every text, and returns the answer's notices. */
function markAnswer(context: AnswerContext, evidence: EvidenceIndex): string[] {
  const untracedFigures = new Set<string>();
  let figureCount = 0;
  context.builder.transformHtml((html) => {
    const marked = markFigures(html, evidence);
    for (const figure of marked.untracedFigures) untracedFigures.add(figure);
    figureCount += marked.figureCount;
    return marked.html;
  });
  const restatesPreviousResult = hasPreviousResult(context) && figureCount > 0 && untracedFigures.size === 0;
  return [
    ...(hasToolOutput(context) || restatesPreviousResult ? [] : [noQueryNotice]),
    ...untracedFigures.values().map(formatUntracedNotice),
  ];
}

/** Whether the text has a call in a syntax that no parser recognized or, in a thread with no result, only SQL. */
function describesToolCall(context: AnswerContext): boolean {
  const text = context.builder.stepText;
  const hasCall = Object.keys(context.toolExecutor.tools).some(
    (name) => text.includes(`${name}(`) || text.includes(`"${name}"`),
  );
  return hasCall || (/^```sql/im.test(text) && !hasPreviousResult(context));
}

function hasToolOutput({ builder }: AnswerContext): boolean {
  return builder.calls.some((call) => call.output && !getToolError(call));
}

function hasPreviousResult({ turn }: AnswerContext): boolean {
  return turn.previousMessages.some(({ parts }) => parts.some(isToolPart));
}
