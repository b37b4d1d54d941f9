import { randomUUID } from "node:crypto";
import { AskliteError } from "@/core/contract/errors";
import { dayMs } from "@/core/text/time-units";
import { type Actor, localActor } from "@/lib/auth/actor";
import { getManagedSources, storeGrant } from "@/lib/auth/grants";
import { generateSecret, hashSecret } from "@/lib/auth/secrets";
import { prepareStatement, runInTransaction } from "@/lib/platform/history/database";
import { createUser, findUser, findUserByEmail, setPassword, type User } from "../users";

/** A single-use link that lets its holder set a password. */
export interface AccountLink {
  kind: "setup" | "invitation" | "reset";
  /** The account that it creates or resets. */
  userId: string;
  /** Null in the set-up link, where the administrator types it. */
  email: string | null;
  role: User["role"];
}

const lifetimeMs = { setup: 7 * dayMs, invitation: 7 * dayMs, reset: dayMs };

const selectUnexpiredSql = "SELECT kind, user_id AS userId, email, role FROM account_links WHERE expires_at > ?";

/** The first administrator gets `localActor.id`, and so owns every record created in local mode. */
export function createSetupLink(): string {
  return storeLink(localActor, { kind: "setup", userId: localActor.id, email: null, role: "admin" });
}

/** Replaces any earlier invitation of `email`. The user id is new, so only `sourceKeys` are granted to it. */
export async function createInvitation(
  actor: Actor,
  email: string,
  role: User["role"],
  sourceKeys: string[],
): Promise<string> {
  const sources = await getManagedSources(actor, sourceKeys);
  const address = email.toLowerCase();
  if (findUserByEmail(address)) throw new AskliteError("conflict", `${address} already has an account.`);
  const userId = randomUUID();
  return runInTransaction(() => {
    prepareStatement("DELETE FROM account_links WHERE kind = 'invitation' AND email = ?").run(address);
    for (const source of sources) storeGrant(source, userId, true);
    return storeLink(actor, { kind: "invitation", userId, email: address, role });
  });
}

export function createResetLink(actor: Actor, id: string): string {
  const user = findUser(id);
  if (!user) throw new AskliteError("not_found", "There is no such account.");
  if (id === localActor.id && actor.id !== id) {
    const hint = "Run `asklite reset-password` there.";
    throw new AskliteError("forbidden", "The first administrator's password is reset on the host.", hint);
  }
  return storeLink(actor, { kind: "reset", userId: id, email: user.email, role: user.role });
}

export function listInvitations(): AccountLink[] {
  return prepareStatement<AccountLink>(`${selectUnexpiredSql} AND kind = 'invitation' ORDER BY email`).all(Date.now());
}

export function findLink(secret: string): AccountLink | undefined {
  return prepareStatement<AccountLink>(`${selectUnexpiredSql} AND hash = ?`).get(Date.now(), hashSecret(secret));
}

export function getLink(secret: string): AccountLink {
  const link = findLink(secret);
  if (!link) throw new AskliteError("not_found", "This link was used or has expired.", "Ask for a new one.");
  return link;
}

/** Consumes the link and returns the account's email address. */
export function redeemLink(
  secret: string,
  credentials: { name?: string; email?: string; passwordHash: string },
): string {
  return runInTransaction(() => {
    const { kind, userId, role, ...link } = getLink(secret);
    const email = link.email ?? credentials.email;
    if (!email) throw new AskliteError("invalid_request", "An email address is needed.");
    if (kind === "reset") setPassword(userId, credentials.passwordHash);
    else createUser({ id: userId, name: credentials.name || email, email, role }, credentials.passwordHash);
    revokeAccountLink(userId);
    return email;
  });
}

export function revokeAccountLink(userId: string): void {
  prepareStatement("DELETE FROM account_links WHERE user_id = ?").run(userId);
}

function storeLink(issuer: Actor, link: AccountLink): string {
  const secret = generateSecret();
  prepareStatement(`
    INSERT OR REPLACE INTO account_links (hash, kind, user_id, email, role, issued_by, expires_at)
    VALUES (@hash, @kind, @userId, @email, @role, @issuedBy, @expiresAt)`).run({
    ...link,
    hash: hashSecret(secret),
    issuedBy: issuer.id,
    expiresAt: Date.now() + lifetimeMs[link.kind],
  });
  return `/join/${secret}`;
}
