import {
  type ModelMessage,
  parsePartialJson,
  streamText,
  type ToolCallRepairFunction,
  ToolChoiceViolationError,
  type ToolSet,
} from "ai";
import { AskliteError } from "@/core/contract/errors";
import type { FinishDetails } from "@/lib/models/finish-errors";
import { isRetractedText } from "@/lib/models/text-recovery";
import { getSettings } from "@/lib/platform/settings";
import type { MessageMetadata } from "@/lib/threads/chat-message";
import { getThread } from "@/lib/threads/threads";
import type { MessageBuilder } from "./message-builder";
import type { ModelAdapter, ModelCallOptions } from "./model-adapter";
import type { ClarificationChoices } from "./tools/choices";
import type { ToolExecutor } from "./tools/tool-executor";
import type { Turn } from "./turn";

export type TokenUsage = Required<Pick<MessageMetadata, "modelCalls" | "inputTokens" | "outputTokens">>;

/** What a retry continues from. */
export interface LoopState {
  toolExecutor: ToolExecutor;
  usage: TokenUsage;
  /** The prompt's messages. The loop appends the model's if it ends with an answer. */
  messages: ModelMessage[];
}

/** Alternates model calls and tool calls until there is an answer, writing each step to `builder`. */
export async function runAgentLoop(
  turn: Turn,
  adapter: ModelAdapter,
  builder: MessageBuilder,
  { toolExecutor, usage, messages }: LoopState,
): Promise<MessageMetadata> {
  const { modelCalls } = getSettings().limits;
  let isLast = false;
  const failureController = new AbortController();
  const result = streamText({
    model: adapter.model,
    messages: [...messages],
    tools: toolExecutor.tools,
    abortSignal: AbortSignal.any([turn.signal, failureController.signal]),
    // Failures are read from the stream.
    onError: () => {},
    repairToolCall: removeNullArguments,
    stopWhen: () => isLast || toolExecutor.hasProposed,
    prepareStep(): ModelCallOptions {
      // Throws if the thread is gone, as it is after its owner is removed.
      getThread(turn.actor, turn.thread.id);
      usage.modelCalls += 1;
      isLast = toolExecutor.hasRepeated || usage.modelCalls >= modelCalls;
      return adapter.prepareCall({ isLast, lastOutput: toolExecutor.lastOutput });
    },
  });

  let finish: FinishDetails = { reason: "other", text: "" };
  let choices: string[] | undefined;
  try {
    for await (const part of result.stream) {
      switch (part.type) {
        case "start-step":
          builder.startStep();
          finish = { reason: "other", text: "" };
          break;
        case "text-delta":
          builder.appendText(part.text, part.providerMetadata);
          finish.text += part.text;
          break;
        case "text-end":
          if (!isRetractedText(part.providerMetadata)) break;
          builder.resetStep();
          finish.text = "";
          break;
        case "tool-call":
          // The SDK tells the model of a call that does not fit its schema; the page has nothing to show for it.
          if (part.invalid) break;
          if (part.toolName === "offer_choices") choices = writeChoices(builder, part.input as ClarificationChoices);
          else builder.startCall(part);
          break;
        case "tool-result":
          builder.setOutput(part.toolCallId, part.output);
          // The SDK emits a tool's last output twice: as a preliminary result, and as the final one.
          if (!part.preliminary) builder.appendCalls("run_select", toolExecutor.getResults(part.output));
          break;
        case "finish-step":
          usage.inputTokens += part.usage.inputTokens ?? 0;
          usage.outputTokens += part.usage.outputTokens ?? 0;
          finish.reason = part.finishReason;
          finish.rawReason = part.rawFinishReason;
          finish.providerMetadata = part.providerMetadata;
          break;
        case "error":
          if (ToolChoiceViolationError.isInstance(part.error)) return finishWithPartialResults(builder, usage);
          // Without the abort, the SDK would continue with the next model call.
          failureController.abort();
          throw part.error;
      }
    }
  } catch (error) {
    throw adapter.translateError(error);
  }

  turn.signal.throwIfAborted();
  if (toolExecutor.hasProposed) return { status: "needs_approval" };
  if (choices) return { status: "answered", choices };
  const hasNoAnswer = finish.reason === "tool-calls" || (finish.reason === "stop" && !finish.text.trim());
  if (isLast && hasNoAnswer) return finishWithPartialResults(builder, usage);
  const metadata = adapter.getFinalMetadata(finish);
  messages.push(...(await result.responseMessages));
  return metadata;
}

/** Many models send null for an argument that they mean to leave out. */
const removeNullArguments: ToolCallRepairFunction<ToolSet> = async ({ toolCall }) => {
  const { value, state } = await parsePartialJson(toolCall.input);
  if (state !== "successful-parse") return null;
  return { ...toolCall, input: JSON.stringify(value, (_key, field) => field ?? undefined) };
};

function writeChoices(builder: MessageBuilder, { question, choices }: ClarificationChoices): string[] {
  builder.startStep();
  builder.appendText(question);
  return [...new Set(choices.filter(Boolean))].slice(0, 4);
}

/** Ends the answer when the model reaches its call limit without answering. */
function finishWithPartialResults(builder: MessageBuilder, usage: TokenUsage): MessageMetadata {
  const summary = `The model ran out of steps (${usage.modelCalls} of at most ${getSettings().limits.modelCalls} calls)`;
  const outputs = builder.calls.flatMap(({ output }) => output ?? []);
  if (!outputs.some((output) => "rows" in output || "results" in output)) {
    const hint = "Retry, or ask a smaller question. ASKLITE_MODEL_CALLS sets the limit.";
    throw new AskliteError("model_error", `${summary} without a query that worked.`, hint);
  }
  builder.startStep();
  builder.appendText(`${summary} before it wrote an answer. The last result shows what it had found.`);
  return { status: "answered" };
}
