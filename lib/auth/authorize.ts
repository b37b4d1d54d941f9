import { AskliteError } from "@/core/contract/errors";
import { type Actor, hasScope, type TokenScope } from "./actor";

/**
 * What an entry point requires of its caller.
 * - `public`: nothing, so there may be no actor.
 * - `authenticated`: a browser session or any token.
 * - `user`, `admin`: a browser session, never a token.
 * - a scope: a browser session, or a token that has the scope.
 */
export type AccessRequirement = "public" | "authenticated" | "user" | "admin" | TokenScope;

export type AuthorizedActor<Requirement extends AccessRequirement> = Requirement extends "public"
  ? Actor | undefined
  : Actor;

export type ScopeError = AskliteError & { requiredScope: TokenScope };

/** The single authorization check. Throws unless `actor` meets `requirement`. */
export function authorize<Requirement extends AccessRequirement>(
  actor: Actor | undefined,
  requirement: Requirement,
  { isBrowser = false } = {},
): AuthorizedActor<Requirement> {
  const error = findAuthorizationError(actor, requirement);
  if (error && !actor && isBrowser) {
    throw new AskliteError("unauthorized", "Your session has ended.", "Reload the page to sign in again.");
  }
  if (error) throw error;
  return actor as AuthorizedActor<Requirement>;
}

export function findAuthorizationError(
  actor: Actor | undefined,
  requirement: AccessRequirement,
): AskliteError | undefined {
  if (requirement === "public") return undefined;
  if (!actor) {
    const hint = "Sign in, or send a token in an Authorization: Bearer header.";
    return new AskliteError("unauthorized", "There is no valid session or token in this request.", hint);
  }
  if (requirement === "authenticated") return undefined;
  if (requirement === "user" || requirement === "admin") {
    if (actor.scopes) return new AskliteError("forbidden", "A token cannot do this.", "Sign in with a browser.");
    if (requirement === "user" || actor.role === "admin") return undefined;
    return new AskliteError("forbidden", "Only an administrator can do this.");
  }
  if (hasScope(actor, requirement)) return undefined;
  const error = new AskliteError("forbidden", `This needs the scope ${requirement}.`, "Create a token that has it.");
  return Object.assign(error, { requiredScope: requirement }) satisfies ScopeError;
}
