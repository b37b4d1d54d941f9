import { Agent, type Dispatcher, EnvHttpProxyAgent, errors, fetch as undiciFetch } from "undici";
import { isLoopback } from "@/lib/platform/loopback";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getSettings } from "@/lib/platform/settings";
import type { RemoteModel } from "./providers";

/** A self-hosted server sends nothing while it loads a model and evaluates the prompt, which takes minutes on a CPU. */
export function getIdleTimeoutMs({ provider, url }: RemoteModel): number {
  const { limits, selfHostedSilenceMs } = getSettings();
  const isSelfHosted = provider === "ollama" || (provider === "openai" && isLoopback(new URL(url).hostname));
  return isSelfHosted ? selfHostedSilenceMs : limits.modelSilenceMs;
}

/**
 * Returns a `fetch` that honours the proxy variables, except for loopback. Its timeout counts bytes, not model output,
 * so pings and reasoning reset it.
 */
export function createProviderFetch(choice: RemoteModel): typeof fetch {
  const timeoutMs = getIdleTimeoutMs(choice);
  const agent = isLoopback(new URL(choice.url).hostname)
    ? getProcessSingleton<Dispatcher>("directAgent", () => new Agent())
    : getProcessSingleton<Dispatcher>("proxyAgent", () => new EnvHttpProxyAgent());
  const dispatcher = agent.compose(
    (dispatch) => (options, handler) =>
      dispatch({ ...options, headersTimeout: timeoutMs, bodyTimeout: timeoutMs }, handler),
  );
  // undici and the DOM library declare separate types for the same interface.
  return (input, init) =>
    undiciFetch(input as string, { ...(init as object), dispatcher }) as unknown as Promise<Response>;
}

export function isIdleTimeout(error: unknown): boolean {
  if (error instanceof errors.HeadersTimeoutError || error instanceof errors.BodyTimeoutError) return true;
  return error instanceof Error && isIdleTimeout(error.cause);
}
