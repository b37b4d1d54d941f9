import { AskliteError } from "@/core/contract/errors";
import { prepareStatement, runInTransaction } from "@/lib/platform/history/database";
import { type Actor, localActor } from "./actor";
import { hashSecret } from "./secrets";

export interface User {
  id: string;
  name: string;
  email: string;
  role: Actor["role"];
}

const ownedTables = ["api_tokens", "shares", "threads", "boards"];
const selectUsersSql = "SELECT id, name, email, role FROM user";

export function listUsers(): User[] {
  return prepareStatement<User>(`${selectUsersSql} ORDER BY name COLLATE NOCASE`).all();
}

export function findUser(id: string): User | undefined {
  return prepareStatement<User>(`${selectUsersSql} WHERE id = ?`).get(id);
}

export function findUserByEmail(email: string): User | undefined {
  return prepareStatement<User>(`${selectUsersSql} WHERE email = ?`).get(email.toLowerCase());
}

/** Inserts better-auth's rows directly, so that the link is consumed in the same transaction. */
export function createUser({ id, name, email, role }: User, passwordHash: string): void {
  const row = { id, name, email: email.toLowerCase(), role, now: new Date().toISOString() };
  prepareStatement(`
    INSERT INTO user (id, name, email, emailVerified, role, createdAt, updatedAt)
    VALUES (@id, @name, @email, 0, @role, @now, @now)`).run(row);
  setPassword(id, passwordHash);
}

/** Also deletes all of the user's sessions. */
export function setPassword(id: string, passwordHash: string): void {
  // A user of the OIDC provider has no password row at first.
  prepareStatement(`
    INSERT INTO account (id, userId, accountId, providerId, password, createdAt, updatedAt)
    VALUES (@id, @id, @id, 'credential', @passwordHash, @now, @now)
    ON CONFLICT (id) DO UPDATE SET password = @passwordHash`).run({ id, passwordHash, now: new Date().toISOString() });
  prepareStatement("DELETE FROM session WHERE userId = ?").run(id);
}

export function hasPassword(id: string): boolean {
  return prepareStatement("SELECT 1 FROM account WHERE userId = ? AND providerId = 'credential'").get(id) !== undefined;
}

export function listProviderSubjects(id: string): string[] {
  const sql = "SELECT accountId FROM account WHERE userId = ? AND providerId = 'oidc'";
  return prepareStatement<{ accountId: string }>(sql)
    .all(id)
    .map(({ accountId }) => accountId);
}

/** Whether a removed user had this email address or provider subject. A listed domain does not admit them again. */
export function isRemovedIdentity(identity: string): boolean {
  return prepareStatement("SELECT 1 FROM removed_identities WHERE hash = ?").get(hashSecret(identity)) !== undefined;
}

export function setRole(actor: Actor, id: string, role: User["role"]): void {
  assertUserModifiable(actor, id);
  runInTransaction(() => {
    prepareStatement("UPDATE user SET role = ? WHERE id = ?").run(role, id);
    deleteAccountLinks(id);
  });
}

/** Removes an account, or withdraws an invitation. Uploads stay, and pass to the administrators. */
export function deleteUser(actor: Actor, id: string): void {
  assertUserModifiable(actor, id);
  runInTransaction(() => {
    for (const identity of [findUser(id)?.email ?? [], listProviderSubjects(id)].flat())
      prepareStatement("INSERT OR IGNORE INTO removed_identities VALUES (?)").run(hashSecret(identity));
    prepareStatement("DELETE FROM user WHERE id = ?").run(id);
    deleteAccountLinks(id);
    for (const table of ownedTables) prepareStatement(`DELETE FROM ${table} WHERE owner = ?`).run(id);
  });
}

/** Also deletes the links that the user issued, which could otherwise restore the revoked access. */
function deleteAccountLinks(id: string): void {
  prepareStatement("DELETE FROM account_links WHERE ? IN (user_id, issued_by)").run(id);
}

function assertUserModifiable(actor: Actor, id: string): void {
  if (id === localActor.id) throw new AskliteError("forbidden", "The first administrator always stays one.");
  if (id === actor.id) throw new AskliteError("forbidden", "Another administrator must change your account.");
}
