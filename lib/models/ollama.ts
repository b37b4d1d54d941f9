import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4StreamResult } from "@ai-sdk/provider";
import { convertAsyncIteratorToReadableStream, createJsonLinesResponseHandler } from "@ai-sdk/provider-utils";
import { APICallError, UnsupportedFunctionalityError } from "ai";
import { formatNumber } from "@/core/text/format-text";
import type { ModelTraits } from "./compatibility";
import { createContextError, isContextOverflow } from "./errors";
import { fetchOllamaModelDetails, type OllamaModelDetails, postToOllama } from "./ollama-api";
import { ollamaChunkSchema, toOllamaMessages, toStreamParts } from "./ollama-messages";
import { createChatCompletionsModel } from "./openai";
import type { ClientOptions } from "./providers";

const minContextLength = 8_192;
/** Used if the server does not report the model's context length. */
const defaultMaxContextLength = 131_072;
const reservedOutputTokens = 2_048;
/** Prose and JSON schemas are near the maximum; digits and Chinese are near the minimum. */
const bytesPerToken = { min: 2, max: 5 };

/**
 * A client of Ollama's native API, which is the only one that accepts `num_ctx` and `truncate`. The published AI SDK
 * providers for Ollama do not send `truncate`, so the server would drop the start of a long prompt.
 */
export function createOllamaModel(modelId: string, options: ClientOptions, traits: ModelTraits): LanguageModelV4 {
  let details: OllamaModelDetails | undefined;
  return {
    specificationVersion: "v4",
    provider: "ollama",
    modelId,
    supportedUrls: {},
    doGenerate: () => Promise.reject(new UnsupportedFunctionalityError({ functionality: "doGenerate" })),
    async doStream(params): Promise<LanguageModelV4StreamResult> {
      details ??= await fetchOllamaModelDetails(modelId, options, params.abortSignal);
      try {
        return await streamChat(modelId, params, { options, details, traits });
      } catch (error) {
        // A gateway may expose only `/v1`. Ollama's own 404 for an unknown model names that model.
        const isNativeApiMissing =
          APICallError.isInstance(error) &&
          [404, 405].includes(error.statusCode ?? 0) &&
          !error.message.includes(modelId);
        if (!isNativeApiMissing || !options.baseURL.endsWith("/v1")) throw error;
        return createChatCompletionsModel(modelId, options, traits).doStream(params);
      }
    },
  };
}

async function streamChat(
  model: string,
  params: LanguageModelV4CallOptions,
  { options, details, traits }: { options: ClientOptions; details: OllamaModelDetails; traits: ModelTraits },
): Promise<LanguageModelV4StreamResult> {
  const { prompt, toolChoice, reasoning, abortSignal } = params;
  const messages = prompt.flatMap(toOllamaMessages);
  // The API has no `tool_choice`.
  const tools = (toolChoice?.type === "none" ? undefined : params.tools)?.flatMap((tool) =>
    tool.type === "function"
      ? { type: "function", function: { name: tool.name, description: tool.description, parameters: tool.inputSchema } }
      : [],
  );
  const think = reasoning && details.capabilities?.includes("thinking") ? reasoning !== "none" && reasoning : undefined;

  const { maxContextLength = defaultMaxContextLength, configuredContextLength = 0 } = details;
  const promptBytes = Buffer.byteLength(JSON.stringify([messages, tools]));
  const minPromptTokens = Math.round(promptBytes / bytesPerToken.max);
  if (minPromptTokens > maxContextLength) {
    throw createContextError(
      `The prompt has at least ${formatNumber(minPromptTokens)} tokens; the context length of ${model} is ${formatNumber(maxContextLength)}.`,
    );
  }
  // A change of `num_ctx` reloads the model and discards its prompt cache, so it grows in powers of two and never shrinks.
  const requiredLength = 2 ** Math.ceil(Math.log2(promptBytes / bytesPerToken.min + reservedOutputTokens));
  let contextLength = Math.max(requiredLength, minContextLength, configuredContextLength, traits.contextLength ?? 0);
  for (; ; contextLength *= 2) {
    const num_ctx = Math.min(contextLength, maxContextLength);
    const body = { model, messages, tools, think, stream: true, truncate: false, shift: false, options: { num_ctx } };
    try {
      const request = { path: "/api/chat", body, abortSignal };
      const chunks = await postToOllama(options, request, createJsonLinesResponseHandler(ollamaChunkSchema));
      traits.contextLength = num_ctx;
      return { stream: convertAsyncIteratorToReadableStream(toStreamParts(chunks)) };
    } catch (error) {
      if (!isContextOverflow(error)) throw error;
      if (num_ctx < Math.min(maxContextLength, promptBytes)) continue;
      throw createContextError(
        `The prompt exceeds the context length of ${model}, which is ${formatNumber(num_ctx)} tokens.`,
      );
    }
  }
}
