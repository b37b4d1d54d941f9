import { cookies, headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import { pathHeader } from "@/lib/platform/http/request-filter";
import { authenticateRequest } from "./authenticate";
import { type AccessRequirement, type AuthorizedActor, findAuthorizationError } from "./authorize";

const getCachedActor = cache(async () => {
  const requestHeaders = await headers();
  // When a page re-renders after sign-in or sign-out, only `cookies()` reflects the change.
  const cookie = (await cookies()).toString();
  return authenticateRequest({ get: (name) => (name === "cookie" ? cookie : requestHeaders.get(name)) });
});

/** The access check for a page or a layout. Each page calls it, since a layout does not guard its pages. */
export async function authorizePage<Requirement extends AccessRequirement>(
  requirement: Requirement,
): Promise<AuthorizedActor<Requirement>> {
  const actor = await getCachedActor();
  const error = findAuthorizationError(actor, requirement);
  if (error?.code === "unauthorized") await redirectToSignIn();
  if (error) notFound();
  return actor as AuthorizedActor<Requirement>;
}

/** Redirects an unauthenticated client to sign in, with the current path as `next`. */
export async function redirectToSignIn(): Promise<never> {
  const path = (await headers()).get(pathHeader) ?? "/";
  redirect(path === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(path)}`);
}
