import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogle } from "@ai-sdk/google";
import type { LanguageModelV4 } from "@ai-sdk/provider";
import { extractReasoningMiddleware, wrapLanguageModel } from "ai";
import { getLogger } from "@/lib/platform/log";
import { createCompatibilityMiddleware, getModelTraits, type ModelTraits } from "./compatibility";
import { createModelError } from "./errors";
import { createProviderFetch } from "./fetch";
import { createOllamaModel } from "./ollama";
import { createChatCompletionsModel, createResponsesModel } from "./openai";
import { type ClientOptions, getOpenAiApi, providers, type RemoteModel } from "./providers";
import { shortRetryMiddleware } from "./retry";
import { createTextRecoveryMiddleware } from "./text-recovery";

export function createRemoteModel(choice: RemoteModel): LanguageModelV4 {
  globalThis.AI_SDK_LOG_WARNINGS = (warnings) => getLogger().debug(warnings, "The AI SDK warned of a model call");
  const traits = getModelTraits(choice);
  // Many open models emit their reasoning in <think> tags in the text.
  const mayInlineReasoning = choice.provider === "openai" || choice.provider === "ollama";
  return wrapLanguageModel({
    model: createProviderModel(choice, traits),
    middleware: [
      createTextRecoveryMiddleware(traits),
      ...(mayInlineReasoning ? [extractReasoningMiddleware({ tagName: "think" })] : []),
      shortRetryMiddleware,
      createCompatibilityMiddleware(choice, traits),
    ],
  });
}

export function createClientOptions(choice: RemoteModel): ClientOptions {
  const { label, url, keyVariable } = providers[choice.provider];
  if (!choice.key && choice.url === url && choice.provider !== "ollama") {
    throw createModelError(`There is no API key for ${label}.`, `Set ${keyVariable}, or add a key under Settings.`);
  }
  // If `apiKey` is undefined, the SDK reads a key from the environment and sends it to `baseURL`.
  return { baseURL: choice.url, apiKey: choice.key ?? "", fetch: createProviderFetch(choice) };
}

function createProviderModel(choice: RemoteModel, traits: ModelTraits): LanguageModelV4 {
  const options = createClientOptions(choice);
  switch (choice.provider) {
    case "google":
      return createGoogle(options)(choice.model);
    case "anthropic":
      return createAnthropic(options)(choice.model);
    case "ollama":
      return createOllamaModel(choice.model, options, traits);
    case "openai":
      return getOpenAiApi(choice) === "responses"
        ? createResponsesModel(choice.model, options)
        : createChatCompletionsModel(choice.model, options, traits);
  }
}
