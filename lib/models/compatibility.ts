import type { LanguageModelV4CallOptions, LanguageModelV4StreamResult } from "@ai-sdk/provider";
import { APICallError, type LanguageModelMiddleware } from "ai";
import { LRUCache } from "lru-cache";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { filterAssistantParts } from "./prompt-parts";
import type { RemoteModel } from "./providers";

/** What the responses of one model have shown about it. No API lists these properties. */
export interface ModelTraits {
  /** A Chat Completions server expects `reasoning_content` on assistant messages. Others reject that field. */
  expectsReasoningContent?: boolean;
  /** The chat template opens `<think>`, so the text starts with reasoning and has only the closing tag. */
  startsWithReasoning?: boolean;
  rejectsReasoningSummary?: boolean;
  rejectsReasoningEffort?: boolean;
  rejectsReplayedReasoning?: boolean;
  /** Ollama's `num_ctx` for the last request. */
  contextLength?: number;
}

export function getModelTraits({ provider, url, model, reasoningEffort }: RemoteModel): ModelTraits {
  const cache = getProcessSingleton(
    "modelTraits",
    () => new LRUCache<string, ModelTraits>({ max: 100, memoMethod: () => ({}) }),
  );
  return cache.memo(JSON.stringify([provider, url, model, reasoningEffort]));
}

/** Returns the trait that a 400 or 422 response implies. */
function inferTraits(responseBody: string): ModelTraits {
  if (/reasoning_content/.test(responseBody))
    return { expectsReasoningContent: /passed back|missing|required/i.test(responseBody) };
  if (/reasoning[. ]summar/i.test(responseBody)) return { rejectsReasoningSummary: true };
  if (/signature\W+in\W+thinking/.test(responseBody)) return { rejectsReplayedReasoning: true };
  if (/effort|\bthink(ing)?(\b|_)/i.test(responseBody)) return { rejectsReasoningEffort: true };
  return {};
}

/**
 * Applies the reasoning effort. If the server rejects an optional part of the request, repeats the request without it,
 * and keeps the inferred trait in `traits` if that succeeds.
 */
export function createCompatibilityMiddleware(choice: RemoteModel, traits: ModelTraits): LanguageModelMiddleware {
  return {
    async wrapStream({ model, params }): Promise<LanguageModelV4StreamResult> {
      const previousValues: ModelTraits[] = [];
      for (;;) {
        try {
          return await model.doStream(applyTraits(params, choice, traits));
        } catch (error) {
          const isRejection = APICallError.isInstance(error) && [400, 422].includes(error.statusCode ?? 0);
          const inferred = isRejection ? inferTraits(error.responseBody ?? "") : {};
          const [name] = Object.keys(inferred) as (keyof ModelTraits)[];
          if (!name || previousValues.some((values) => name in values)) {
            Object.assign(traits, ...previousValues);
            throw error;
          }
          previousValues.push({ [name]: traits[name] });
          Object.assign(traits, inferred);
        }
      }
    },
  };
}

function applyTraits(
  params: LanguageModelV4CallOptions,
  { reasoningEffort }: RemoteModel,
  traits: ModelTraits,
): LanguageModelV4CallOptions {
  const reasoning = reasoningEffort === "default" || traits.rejectsReasoningEffort ? undefined : reasoningEffort;
  const prompt = traits.rejectsReplayedReasoning
    ? filterAssistantParts(params.prompt, ({ type }) => type !== "reasoning")
    : params.prompt;
  // Without summaries, OpenAI and Gemini send no bytes while they reason, and the idle timeout would end the request.
  const providerOptions = {
    openai: { store: false, ...(traits.rejectsReasoningSummary && { reasoningSummary: null }) },
    google: reasoning === "none" || traits.rejectsReasoningEffort ? {} : { thinkingConfig: { includeThoughts: true } },
  };
  return { ...params, prompt, reasoning, providerOptions: { ...providerOptions, ...params.providerOptions } };
}
