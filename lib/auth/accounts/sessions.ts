import { isAPIError } from "better-auth/api";
import { hashPassword } from "better-auth/crypto";
import { AskliteError } from "@/core/contract/errors";
import type { Actor } from "@/lib/auth/actor";
import { enforceSignInRateLimit } from "@/lib/auth/rate-limit";
import { clientHeader } from "@/lib/platform/http/request-filter";
import { findUser, type User } from "../users";
import { getAuth } from "./better-auth";
import { getLink, redeemLink, revokeAccountLink } from "./links";

export async function findSessionUser(headers: Headers): Promise<User | undefined> {
  const session = await getAuth().api.getSession({ headers });
  return session ? findUser(session.user.id) : undefined;
}

/** Runs `verifyPassword` under the sign-in rate limit. Throws `rejection` if better-auth refuses the password. */
async function attemptPassword(
  headers: Headers,
  account: string,
  rejection: AskliteError,
  verifyPassword: () => Promise<unknown>,
): Promise<void> {
  const refundAttempt = await enforceSignInRateLimit(headers.get(clientHeader) ?? "", account);
  await verifyPassword().catch((error: unknown) => {
    throw isAPIError(error) && error.statusCode < 500 ? rejection : error;
  });
  await refundAttempt();
}

export function signIn(headers: Headers, email: string, password: string): Promise<void> {
  const rejection = new AskliteError("unauthorized", "The email address or the password is wrong.");
  return attemptPassword(headers, email.toLowerCase(), rejection, () =>
    getAuth().api.signInEmail({ body: { email, password } }),
  );
}

export async function signOut(headers: Headers): Promise<void> {
  await getAuth().api.signOut({ headers });
}

/** Sets a password through a set-up, invitation or reset link, and signs its owner in. */
export async function signInWithLink(
  secret: string,
  form: { name?: string; email?: string; password: string },
): Promise<void> {
  // Validate the link before hashing the password, which is deliberately slow.
  getLink(secret);
  const { password, ...profile } = form;
  const email = redeemLink(secret, { ...profile, passwordHash: await hashPassword(password) });
  await getAuth().api.signInEmail({ body: { email, password } });
}

/** Also signs the user out of other browsers, and revokes their reset link. */
export async function changePassword(
  headers: Headers,
  actor: Actor,
  currentPassword: string,
  newPassword: string,
): Promise<void> {
  await attemptPassword(headers, actor.id, new AskliteError("forbidden", "The current password is wrong."), () =>
    getAuth().api.changePassword({ headers, body: { currentPassword, newPassword } }),
  );
  revokeAccountLink(actor.id);
  await getAuth().api.revokeOtherSessions({ headers });
}
