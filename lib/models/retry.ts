import { APICallError, type LanguageModelMiddleware } from "ai";
import { isIdleTimeout } from "./fetch";

const defaultRetryDelayMs = 500;
/** If the provider requests a longer delay, report the error instead of retrying. */
const maxRetryDelayMs = 5_000;

/** The retry delay that a provider requests. Gemini gives it in the body, which the AI SDK's own retry does not read. */
export function getRetryAfterMs({ responseBody, responseHeaders }: APICallError): number | undefined {
  const seconds = Number(responseBody?.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1] ?? responseHeaders?.["retry-after"]);
  return seconds >= 0 ? seconds * 1_000 : undefined;
}

/**
 * Shortens the delays of the AI SDK's two retries. By default it takes 6 s to report an unreachable server, and waits
 * up to 60 s.
 */
export const shortRetryMiddleware: LanguageModelMiddleware = {
  wrapStream: ({ doStream }) =>
    doStream().then(undefined, (error: unknown) => {
      if (!APICallError.isInstance(error) || !error.isRetryable) throw error;
      const waitMs = getRetryAfterMs(error) ?? defaultRetryDelayMs;
      const responseHeaders = { ...error.responseHeaders, "retry-after-ms": String(waitMs) };
      throw Object.assign(error, { responseHeaders, isRetryable: waitMs <= maxRetryDelayMs && !isIdleTimeout(error) });
    }),
};
