import { convertToModelMessages, isStaticToolUIPart, type ModelMessage } from "ai";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { getSql, isToolPart } from "@/lib/threads/message-parts";
import { getMessage } from "@/lib/threads/messages";
import { formatTitle } from "@/lib/threads/title";
import { maskAnswer } from "./mask-answer";
import type { Turn } from "./turn";

/** Maximum prompt tokens for previous turns. */
const historyTokenBudget = 6_000;

/** Google's documented placeholder signature for a tool call made by another model. */
const foreignCallMetadata = { google: { thoughtSignature: "skip_thought_signature_validator" } };

/**
 * Returns the latest complete turns within `historyTokenBudget`, in a form that every provider accepts. Always includes
 * the last turn.
 */
export async function buildPromptHistory(turn: Turn, model: string): Promise<ModelMessage[]> {
  const summaries = turn.previousMessages;
  let start = summaries.length;
  let tokens = 0;
  for (const [index, message] of [...summaries.entries()].reverse()) {
    tokens += estimateTokens(message);
    if (tokens > historyTokenBudget && start < summaries.length) break;
    if (message.role === "user") start = index;
  }
  const messages: ChatMessage[] = [];
  for (const summary of summaries.slice(start)) {
    if (summary.role === "user") {
      messages.push(summary);
      continue;
    }
    const answer = await maskAnswer(turn, getMessage(turn.thread, summary.id));
    const question = messages.at(-1);
    // The question of an editor turn is the start of its SQL, with unmasked literals.
    if (question && answer.metadata?.model === "editor") {
      const text = formatTitle(answer.parts.filter(isToolPart).map(getSql).join(" "));
      messages.splice(-1, 1, { ...question, parts: [{ type: "text", text }] });
    }
    messages.push(adaptMessage(answer, model));
  }
  return convertToModelMessages(messages);
}

function estimateTokens({ parts }: ChatMessage): number {
  const text = JSON.stringify(parts, (key, value) => (/providerMetadata$/i.test(key) ? undefined : value));
  // By bytes, since a Chinese character costs about as much as three or four Latin ones.
  return Buffer.byteLength(text) / 3.5;
}

function adaptMessage(message: ChatMessage, model: string): ChatMessage {
  const parts = message.parts.filter((part) => part.type !== "text" || part.text.trim());
  // A thread continued from a share has no signatures, and Gemini requires them.
  const isGoogle = model.startsWith("google:");
  const isUnsigned = isGoogle && !parts.find(isToolPart)?.callProviderMetadata;
  const adaptedParts =
    message.metadata?.model === model && !isUnsigned
      ? parts
      : parts.map((part, index) => adaptForeignPart(part, `${message.id}-${index}`, isGoogle));
  if (adaptedParts.at(-1)?.type === "text") return { ...message, parts: adaptedParts };
  // Some providers refuse a question that follows another question or a tool's result.
  const status = message.metadata?.status;
  const closingText =
    status === "stopped" || status === "failed" ? "(This answer was not finished.)" : "(Shown above.)";
  return { ...message, parts: [...adaptedParts, { type: "step-start" }, { type: "text", text: closingText }] };
}

/** Replaces another model's signatures and call ids, which this provider may reject. */
function adaptForeignPart(
  part: ChatMessage["parts"][number],
  toolCallId: string,
  isGoogle: boolean,
): ChatMessage["parts"][number] {
  if (part.type === "text") return { type: "text", text: part.text };
  if (!isStaticToolUIPart(part)) return part;
  return { ...part, toolCallId, callProviderMetadata: isGoogle ? foreignCallMetadata : undefined };
}
