import {
  createJsonErrorResponseHandler,
  createJsonResponseHandler,
  postJsonToApi,
  type ResponseHandler,
} from "@ai-sdk/provider-utils";
import { z } from "zod";
import type { ClientOptions } from "./providers";

export interface OllamaModelDetails {
  /** Such as "tools" and "thinking". Undefined if the server does not report them. */
  capabilities?: string[];
  /** The context length that the model was trained for. */
  maxContextLength?: number;
  /** `num_ctx` from the model's Modelfile. */
  configuredContextLength?: number;
}

const showResponseSchema = z.object({
  capabilities: z.array(z.string()).optional(),
  parameters: z.string().default(""),
  model_info: z.record(z.string(), z.unknown()).default({}),
});

/** Removes the path of either of Ollama's APIs from `url`. */
export function getOllamaRootUrl(url: string): string {
  return url.replace(/\/(v1|api)$/, "");
}

export async function postToOllama<Value>(
  { baseURL, apiKey, fetch }: ClientOptions,
  request: { path: string; body: object; abortSignal?: AbortSignal },
  successfulResponseHandler: ResponseHandler<Value>,
): Promise<Value> {
  const { value } = await postJsonToApi({
    url: `${getOllamaRootUrl(baseURL)}${request.path}`,
    headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
    body: request.body,
    abortSignal: request.abortSignal,
    fetch,
    successfulResponseHandler,
    failedResponseHandler: createJsonErrorResponseHandler({
      errorSchema: z.object({ error: z.string() }),
      errorToMessage: ({ error }) => error,
    }),
  });
  return value;
}

/** Returns no details if the request fails: a gateway may block `/api/show`, and `/api/chat` reports any other cause. */
export async function fetchOllamaModelDetails(
  model: string,
  options: ClientOptions,
  abortSignal?: AbortSignal,
): Promise<OllamaModelDetails> {
  const request = { path: "/api/show", body: { model }, abortSignal };
  const details = await postToOllama(options, request, createJsonResponseHandler(showResponseSchema)).catch(
    () => undefined,
  );
  if (!details) return {};
  const { capabilities, parameters, model_info: info } = details;
  const [, maxContextLength] = Object.entries(info).find(([key]) => /^[^.]+\.context_length$/.test(key)) ?? [];
  return {
    capabilities,
    maxContextLength: Number(maxContextLength) || undefined,
    configuredContextLength: Number(parameters.match(/^num_ctx\s+(\d+)/m)?.[1]) || undefined,
  };
}
