import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";
import { AskliteError } from "@/core/contract/errors";
import { createLimitError } from "@/core/contract/limits";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getSettings } from "@/lib/platform/settings";
import type { Actor } from "./actor";

export type RateLimitError = AskliteError & { retryAfterSeconds: number };

// In memory, since one server runs on a data directory.
function getRateLimiters(): Record<
  "requests" | "signInsFromAddress" | "signInsOfPair" | "signInsToAccount",
  RateLimiterMemory
> {
  return getProcessSingleton("rate-limits", () => ({
    requests: new RateLimiterMemory({ points: getSettings().limits.requestsPerMinute, duration: 60 }),
    signInsFromAddress: new RateLimiterMemory({ points: 30, duration: 60 }),
    signInsOfPair: new RateLimiterMemory({ points: 10, duration: 5 * 60 }),
    // Much higher than the per-address limit, so that one client cannot lock out the account's owner.
    signInsToAccount: new RateLimiterMemory({ points: 100, duration: 5 * 60 }),
  }));
}

export async function enforceRequestRateLimit(actor: Actor): Promise<void> {
  const { deployed, limits } = getSettings();
  if (!deployed) return;
  const subject = actor.scopes ? "This token's rate" : "This account's rate";
  await consumePoint(getRateLimiters().requests, actor.tokenId ?? actor.id, (_, requestCount) =>
    createLimitError(subject, requestCount, "requestsPerMinute", limits, "rate_limited"),
  );
}

/** Counts a password attempt. Call the returned function on success, so that only failed attempts accumulate. */
export async function enforceSignInRateLimit(address: string, account: string): Promise<() => Promise<unknown>> {
  const { signInsFromAddress, signInsOfPair, signInsToAccount } = getRateLimiters();
  const pair = `${address} ${account}`;
  const createError = createRetryErrorFactory("There were too many wrong passwords.");
  await consumePoint(signInsFromAddress, address, createError);
  await consumePoint(signInsOfPair, pair, createError);
  await consumePoint(signInsToAccount, account, createError);
  return () =>
    Promise.all([signInsFromAddress.reward(address), signInsOfPair.delete(pair), signInsToAccount.reward(account)]);
}

/** Each attempt stores a state record until it expires. */
export function enforceProviderSignInRateLimit(address: string): Promise<void> {
  const createError = createRetryErrorFactory("There were too many sign-ins from this address.");
  return consumePoint(getRateLimiters().signInsFromAddress, `oidc ${address}`, createError);
}

function createRetryErrorFactory(message: string): (seconds: number) => AskliteError {
  return (seconds) => new AskliteError("rate_limited", message, `Try again in ${seconds} seconds.`);
}

async function consumePoint(
  limiter: RateLimiterMemory,
  key: string,
  createError: (seconds: number, requestCount: number) => AskliteError,
): Promise<void> {
  await limiter.consume(key).catch(({ msBeforeNext, consumedPoints }: RateLimiterRes) => {
    const retryAfterSeconds = Math.max(1, Math.ceil(msBeforeNext / 1000));
    throw Object.assign(createError(retryAfterSeconds, consumedPoints), { retryAfterSeconds }) satisfies RateLimitError;
  });
}
