import { createJsonResponseHandler, createStatusCodeErrorResponseHandler, getFromApi } from "@ai-sdk/provider-utils";
import { APICallError } from "ai";
import { z } from "zod";
import { createClientOptions } from "./create";
import { createModelError, translateProviderError } from "./errors";
import { fetchOllamaModelDetails, getOllamaRootUrl } from "./ollama-api";
import { type ClientOptions, providers, type RemoteModel } from "./providers";

const listTimeoutMs = 10_000;
const idListSchema = z.object({ data: z.array(z.object({ id: z.string() })) });
const nameListSchema = z.object({
  models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() })),
});
/** OpenAI and Google list these with their chat models, and report no capabilities that would exclude them. */
const nonChatModelPattern = /embed|whisper|tts|transcribe|audio|realtime|image|dall-e|sora|moderation|davinci|babbage/;

/** Returns the sorted ids of the provider's models, without those that are known not to call tools. */
export async function fetchModelIds(choice: RemoteModel): Promise<string[]> {
  const signal = AbortSignal.timeout(listTimeoutMs);
  try {
    const ids = await requestModelIds(choice, createClientOptions(choice), signal);
    return [...new Set(ids)].sort(new Intl.Collator("en", { numeric: true }).compare);
  } catch (error) {
    const { host } = new URL(choice.url);
    const hint = "Check the URL, or type the model's name.";
    if (signal.aborted) throw createModelError(`${host} did not list its models in ${listTimeoutMs / 1_000} s.`, hint);
    if (APICallError.isInstance(error) && [200, 404, 405].includes(error.statusCode ?? 0)) {
      throw createModelError(`${host} returned no model list (HTTP ${error.statusCode}).`, hint);
    }
    throw translateProviderError(error, choice);
  }
}

async function requestModelIds(
  { provider }: RemoteModel,
  options: ClientOptions,
  abortSignal: AbortSignal,
): Promise<string[]> {
  const { baseURL, apiKey, fetch } = options;
  const bearerHeaders: Record<string, string> = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  async function getJson<Value>(url: string, schema: z.ZodType<Value>, headers = bearerHeaders): Promise<Value> {
    const successfulResponseHandler = createJsonResponseHandler(schema);
    const failedResponseHandler = createStatusCodeErrorResponseHandler();
    return (
      await getFromApi({
        url,
        validateUrl: false,
        headers,
        fetch,
        abortSignal,
        successfulResponseHandler,
        failedResponseHandler,
      })
    ).value;
  }

  switch (provider) {
    case "google": {
      const { models } = await getJson(`${baseURL}/models?pageSize=1000`, nameListSchema, { "x-goog-api-key": apiKey });
      return models
        .filter((model) => model.supportedGenerationMethods?.includes("generateContent") ?? true)
        .map(({ name }) => name.replace(/^models\//, ""))
        .filter((id) => !nonChatModelPattern.test(id));
    }
    case "anthropic": {
      const headers = { "x-api-key": apiKey, "anthropic-version": "2023-06-01" };
      return (await getJson(`${baseURL}/models?limit=1000`, idListSchema, headers)).data.map(({ id }) => id);
    }
    case "openai": {
      const ids = (await getJson(`${baseURL}/models`, idListSchema)).data.map(({ id }) => id);
      return baseURL === providers.openai.url ? ids.filter((id) => !nonChatModelPattern.test(id)) : ids;
    }
    case "ollama": {
      const { models } = await getJson(`${getOllamaRootUrl(baseURL)}/api/tags`, nameListSchema);
      const details = await Promise.all(models.map(({ name }) => fetchOllamaModelDetails(name, options, abortSignal)));
      return models
        .filter((_, index) => details[index]?.capabilities?.includes("tools") ?? true)
        .map(({ name }) => name);
    }
  }
}
