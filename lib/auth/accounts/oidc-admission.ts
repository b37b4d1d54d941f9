import { z } from "zod";
import { prepareStatement, runInTransaction } from "@/lib/platform/history/database";
import type { OidcSettings } from "@/lib/platform/settings";
import { localActor } from "../actor";
import { findUser, findUserByEmail, isRemovedIdentity, listProviderSubjects } from "../users";
import { type AccountLink, listInvitations, revokeAccountLink } from "./links";
import type { RejectionCode } from "./oidc-rejections";

interface ProviderIdentity {
  /** The issuer and the `sub` claim, as `formatSubject` joins them. */
  subject: string;
  /** As the provider gave it. */
  email: string;
  isVerified: boolean;
}

/** A `sub` is unique only within its issuer. */
export function formatSubject(issuer: string, sub: string): string {
  return `${issuer} ${sub}`;
}

export function findInvitation(email: string): AccountLink | undefined {
  return listInvitations().find((invitation) => invitation.email === email.toLowerCase());
}

/** Why `identity` may not sign in, or undefined if it may. */
export function findRejectionCode(
  { issuer, domains }: OidcSettings,
  { subject, email, isVerified }: ProviderIdentity,
): RejectionCode | undefined {
  if (!isVerified) return "unverified_email";
  if (!findUser(localActor.id)) return "not_set_up";
  // `z.email` accepts only ASCII. In lower case, the Kelvin sign would equal the "k" of another address.
  if (!z.email().safeParse(email).success) return "not_invited";
  if (prepareStatement("SELECT 1 FROM account WHERE providerId = 'oidc' AND accountId = ?").get(subject))
    return undefined;
  const user = findUserByEmail(email);
  if (user) {
    // A company can give a former employee's address to someone else.
    const isLinked = listProviderSubjects(user.id).some((other) => other.startsWith(formatSubject(issuer, "")));
    return isLinked ? "other_identity" : undefined;
  }
  if (findInvitation(email)) return undefined;
  const address = email.toLowerCase();
  if (isRemovedIdentity(address) || isRemovedIdentity(subject)) return "removed_user";
  return domains.includes(address.slice(address.lastIndexOf("@") + 1)) ? undefined : "not_invited";
}

/** Gives a new user the role of the invitation that reserved their id, and consumes it. */
export function applyInvitation({ id, email }: { id: string; email: string }): void {
  const invitation = findInvitation(email);
  if (invitation?.userId !== id) return;
  runInTransaction(() => {
    prepareStatement("UPDATE user SET role = ? WHERE id = ?").run(invitation.role, id);
    revokeAccountLink(id);
  });
}
