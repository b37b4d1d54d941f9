import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV4 } from "@ai-sdk/provider";
import { type LanguageModelMiddleware, wrapLanguageModel } from "ai";
import { formatNumber } from "@/core/text/format-text";
import type { ModelTraits } from "./compatibility";
import { createModelError } from "./errors";
import { mapAssistantParts } from "./prompt-parts";
import type { ClientOptions } from "./providers";

interface ChatMessage {
  role?: string;
  reasoning_content?: string | null;
}

interface ChatChunk {
  system_fingerprint?: string;
  choices?: { delta?: ChatMessage }[];
  usage?: { prompt_tokens?: number } | null;
}

/** Threads do not store reasoning, and the Responses API rejects an item id that comes without its reasoning item. */
const removeItemIdsMiddleware: LanguageModelMiddleware = {
  transformParams: async ({ params }) => ({
    ...params,
    prompt: mapAssistantParts(params.prompt, (parts) =>
      parts.some(({ type }) => type === "reasoning")
        ? parts
        : parts.map((part) => ({
            ...part,
            providerOptions: { openai: { phase: part.providerOptions?.openai?.phase } },
          })),
    ),
  }),
};

export function createResponsesModel(modelId: string, options: ClientOptions): LanguageModelV4 {
  return wrapLanguageModel({ model: createOpenAI(options).responses(modelId), middleware: removeItemIdsMiddleware });
}

/** Sends `reasoning_content` only to a server that has used that field: DeepSeek requires it, and Groq rejects it. */
export function createChatCompletionsModel(
  modelId: string,
  options: ClientOptions,
  traits: ModelTraits,
): LanguageModelV4 {
  const adaptMessage = ({ reasoning_content, ...message }: ChatMessage): ChatMessage =>
    traits.expectsReasoningContent && message.role === "assistant"
      ? { ...message, reasoning_content: reasoning_content ?? "" }
      : message;
  let promptBytes = 0;
  return createOpenAICompatible({
    ...options,
    // The client copies `providerOptions[name]` into the request body, so the name must differ from "openai".
    name: "chat",
    includeUsage: true,
    transformRequestBody: (body) => {
      promptBytes = Buffer.byteLength(JSON.stringify([body.messages, body.tools]));
      return { ...body, messages: body.messages.map(adaptMessage) };
    },
    metadataExtractor: {
      extractMetadata: async () => undefined,
      createStreamExtractor: () => ({
        processChunk(chunk) {
          const { choices, usage, system_fingerprint } = chunk as ChatChunk;
          if (choices?.[0]?.delta?.reasoning_content) traits.expectsReasoningContent ??= true;
          if (system_fingerprint === "fp_ollama") rejectTruncatedPrompt(usage?.prompt_tokens ?? 0, promptBytes);
        },
        buildMetadata: () => undefined,
      }),
    },
  })(modelId);
}

/**
 * Ollama's `/v1` API truncates a long prompt and returns 200. Its token count then equals the default context length,
 * or is too small for `promptBytes`.
 */
function rejectTruncatedPrompt(tokenCount: number, promptBytes: number): void {
  const isTruncated = [2_048, 4_096].includes(tokenCount) || (tokenCount >= 1_024 && promptBytes / tokenCount > 6);
  if (!isTruncated) return;
  throw createModelError(
    `Ollama truncated the prompt to ${formatNumber(tokenCount)} tokens.`,
    "Choose the Ollama provider, which sets the context length, or raise OLLAMA_CONTEXT_LENGTH.",
  );
}
