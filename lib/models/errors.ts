import {
  APICallError,
  InvalidResponseDataError,
  JSONParseError,
  NoOutputGeneratedError,
  RetryError,
  StreamProviderError,
} from "ai";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { limitDefinitions } from "@/core/contract/limits";
import { getIdleTimeoutMs, isIdleTimeout } from "./fetch";
import { providers, type RemoteModel } from "./providers";
import { getRetryAfterMs } from "./retry";

export function createModelError(message: string, hint: string): AskliteError {
  return new AskliteError("model_error", message, hint);
}

export const createTruncatedResponseError = (): AskliteError =>
  createModelError("The model's reply was cut off.", "Retry. If it keeps happening, check the model's URL.");

/** Converts the error of a model call to one that names the cause, with a hint. */
export function translateProviderError(error: unknown, model: RemoteModel): AskliteError {
  if (isAskliteError(error)) return error;
  if (RetryError.isInstance(error)) return translateProviderError(error.lastError, model);
  if (isIdleTimeout(error)) return createIdleTimeoutError(getIdleTimeoutMs(model));
  if ([NoOutputGeneratedError, InvalidResponseDataError, JSONParseError].some((type) => type.isInstance(error)))
    return createTruncatedResponseError();
  const { host } = new URL(model.url);
  const providerMessage = extractProviderMessage(error, model);
  if (isContextOverflow(error)) return createContextError(`${host} refused the prompt: ${providerMessage}`);
  // A provider can also report a rate limit or overload in the middle of a stream.
  const hasStatus = APICallError.isInstance(error) || (StreamProviderError.isInstance(error) && error.statusCode);
  if (!hasStatus) return createModelError(`The reply from ${host} broke off: ${providerMessage}`, "Retry.");

  const status = error.statusCode;
  if (status === undefined) {
    return createModelError(
      `Could not reach ${host}.`,
      model.provider === "ollama"
        ? "Start Ollama, or check its URL, then retry."
        : "Check the network, the proxy variables and the model's URL, then retry.",
    );
  }
  if (status < 300) return createTruncatedResponseError();
  // Gemini answers a bad key with 400.
  if (status === 401 || (status !== 429 && /API[ _]key/i.test(providerMessage))) {
    const hint = `Check the key under Settings, or in ${providers[model.provider].keyVariable}.`;
    return createModelError(`${host} refused the API key: ${providerMessage}`, hint);
  }
  if (status === 402 || status === 403) {
    return createModelError(
      `${host} refused the request: ${providerMessage}`,
      "Check the key's account and what it may use.",
    );
  }
  if (status === 404) {
    const hint = "Check the model's name and URL under Settings, or in ASKLITE_MODEL.";
    return createModelError(`${host} has no model named ${model.model}: ${providerMessage}`, hint);
  }
  if (status === 429) {
    const waitMs = APICallError.isInstance(error) && getRetryAfterMs(error);
    return createModelError(
      `The rate limit or quota at ${host} is used up: ${providerMessage}`,
      waitMs
        ? `Wait ${Math.ceil(waitMs / 1_000)} s and retry, or check your plan.`
        : "Retry later, or check your plan.",
    );
  }
  if (status >= 500)
    return createModelError(`${host} is overloaded or down (HTTP ${status}): ${providerMessage}`, "Retry in a moment.");
  return createModelError(
    `${host} refused the request: ${providerMessage}`,
    /v1\/responses|Responses API/i.test(providerMessage)
      ? "Choose the Responses API under Settings, or set ASKLITE_OPENAI_API=responses."
      : "Retry in a new thread, or choose another model.",
  );
}

function createIdleTimeoutError(timeoutMs: number): AskliteError {
  const hint = `Retry. For a slow model, raise ${limitDefinitions.modelSilenceMs.setting}.`;
  return createModelError(`The model sent nothing for ${timeoutMs / 1_000} s.`, hint);
}

export function isContextOverflow(error: unknown): boolean {
  const pattern = /exceed.{0,40}context|context[ _](length|size|window).{0,40}(exceed|\bis \d)|prompt is too long/i;
  return APICallError.isInstance(error) && error.statusCode !== 429 && pattern.test(error.responseBody ?? "");
}

export function createContextError(message: string): AskliteError {
  return createModelError(message, "Start a new thread, or use a model or server with a longer context.");
}

export function formatSentence(text: string): string {
  const sentence = text.replace(/\s+/g, " ").slice(0, 600).trim();
  return /[.!?。]$/.test(sentence) ? sentence : `${sentence}.`;
}

function extractProviderMessage(error: unknown, { key }: RemoteModel): string {
  // An error inside a stream can be the provider's plain object.
  const errorMessage = String((error as { message?: unknown } | undefined)?.message ?? error);
  // For a body of a shape that it does not know, the SDK gives only the status text, such as "Bad Request".
  const body = APICallError.isInstance(error) && !error.data ? error.responseBody : undefined;
  const message = body?.match(/"(?:message|error|detail)":\s*"((?:[^"\\]|\\.)+)"/)?.[1] ?? errorMessage;
  // Some providers quote the key that they refuse.
  return formatSentence(key ? message.replaceAll(key, "[key]") : message);
}
