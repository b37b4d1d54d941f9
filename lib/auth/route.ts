import { errorStatus } from "@/core/contract/errors";
import { reportError } from "@/lib/platform/log";
import { getBaseUrl, getSettings } from "@/lib/platform/settings";
import { authenticateRequest } from "./authenticate";
import { type AccessRequirement, type AuthorizedActor, authorize, type ScopeError } from "./authorize";
import { enforceRequestRateLimit, type RateLimitError } from "./rate-limit";

type Handler<Requirement extends AccessRequirement, Params> = (
  request: Request,
  actor: AuthorizedActor<Requirement>,
  params: Params,
) => Promise<Response> | Response;

/**
 * A route handler behind the access check. Whatever it throws becomes `{error}` with the code's status.
 * Each request but a GET counts towards the rate limit, unless `isRateLimited` is false.
 */
export function createRouteHandler<Requirement extends AccessRequirement, Params = unknown>(
  requirement: Requirement,
  handler: Handler<Requirement, Params>,
  { isRateLimited = true } = {},
): (request: Request, context: { params: Promise<Params> }) => Promise<Response> {
  return async (request, context) => {
    try {
      return await handler(request, await authorizeRequest(request, requirement, isRateLimited), await context.params);
    } catch (error) {
      return toErrorResponse(error);
    }
  };
}

async function authorizeRequest<Requirement extends AccessRequirement>(
  request: Request,
  requirement: Requirement,
  isRateLimited: boolean,
): Promise<AuthorizedActor<Requirement>> {
  const pendingActor = authenticateRequest(request.headers);
  // A public route must respond while the MCP server is down, when the actor's sources cannot be listed.
  const actor = authorize(
    await (requirement === "public" ? pendingActor.catch(() => undefined) : pendingActor),
    requirement,
    { isBrowser: isBrowserRequest(request) },
  );
  if (actor && isRateLimited && request.method !== "GET") await enforceRequestRateLimit(actor);
  return actor;
}

/** A browser sends `Sec-Fetch-Site` only to HTTPS and loopback URLs, and `Origin` with every POST. */
function isBrowserRequest({ headers }: Request): boolean {
  return !headers.has("authorization") && ["sec-fetch-site", "origin", "cookie"].some((name) => headers.has(name));
}

function toErrorResponse(thrown: unknown): Response {
  const error = reportError(thrown);
  const headers: Record<string, string> = {};
  const { requiredScope } = thrown as Partial<ScopeError>;
  if (error.code === "unauthorized" || requiredScope) headers["WWW-Authenticate"] = buildAuthChallenge(requiredScope);
  const retryAfterSeconds = (thrown as Partial<RateLimitError>).retryAfterSeconds;
  if (retryAfterSeconds) headers["Retry-After"] = String(retryAfterSeconds);
  return Response.json({ error }, { status: errorStatus[error.code], headers });
}

/** The WWW-Authenticate value of RFC 6750. With JWTs enabled, it points MCP clients to the OAuth resource metadata. */
function buildAuthChallenge(requiredScope?: string): string {
  const parameters = ['realm="Asklite"'];
  if (requiredScope) parameters.push('error="insufficient_scope"', `scope="${requiredScope}"`);
  if (getSettings().jwt) {
    parameters.push(`resource_metadata="${getBaseUrl()}/.well-known/oauth-protected-resource/api/mcp"`);
  }
  return `Bearer ${parameters.join(", ")}`;
}
