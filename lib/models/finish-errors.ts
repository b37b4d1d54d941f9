import type { FinishReason, ProviderMetadata } from "ai";
import type { AskliteError } from "@/core/contract/errors";
import { createModelError, createTruncatedResponseError, formatSentence } from "./errors";

/** Gemini's finish reason for a tool call that cannot be parsed. */
export const malformedCallReason = "MALFORMED_FUNCTION_CALL";

export interface FinishDetails {
  reason: FinishReason;
  rawReason?: string;
  /** The text of the last call. */
  text: string;
  providerMetadata?: ProviderMetadata;
}

/** Returns an error for a response that has HTTP status 200 but no complete answer. */
export function findFinishError({
  reason,
  rawReason,
  text,
  providerMetadata,
}: FinishDetails): AskliteError | undefined {
  const { google, anthropic } = providerMetadata ?? {};
  const explanation =
    google?.finishMessage ?? (anthropic?.stopDetails as { explanation?: string } | undefined)?.explanation;
  const ending = explanation ? `: ${formatSentence(String(explanation))}` : ".";
  const hint = "Retry, or word the question another way.";
  if (reason === "content-filter") {
    return createModelError(
      `The provider's safety filter stopped the answer (${rawReason})${ending}`,
      "Word the question another way.",
    );
  }
  if (reason === "length")
    return createModelError("The answer reached the model's length limit.", "Ask for less at once.");
  if (rawReason === malformedCallReason) {
    return createModelError(`The model wrote a tool call that could not be read${ending}`, hint);
  }
  // Some OpenAI-compatible servers report an ordinary end as "eos".
  const isComplete = reason === "stop" || reason === "tool-calls" || rawReason?.startsWith("eos");
  if (isComplete) return text.trim() ? undefined : createModelError("The model gave a blank answer.", hint);
  if (!rawReason) return createTruncatedResponseError();
  return createModelError(`The provider ended the answer early (${rawReason})${ending}`, hint);
}
