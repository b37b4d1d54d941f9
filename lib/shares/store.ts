import { AskliteError } from "@/core/contract/errors";
import type { Actor } from "@/lib/auth/actor";
import { generateSecret } from "@/lib/auth/secrets";
import { prepareStatement } from "@/lib/platform/history/database";
import type { Audience, ShareKind } from "./kinds";

/** What is shared: a thread or a board. */
export interface ShareTarget {
  kind: ShareKind;
  id: string;
}

export interface Share {
  token: string;
  kind: ShareKind;
  subjectId: string;
  owner: string;
  title: string;
  audience: Audience;
  createdAt: number;
}

const columns = "token, kind, subject_id AS subjectId, owner, title, audience, created_at AS createdAt";

export function storeShare(actor: Actor, target: ShareTarget, audience: Audience, snapshot: { title: string }): void {
  prepareStatement(`
    INSERT INTO shares (token, owner, kind, subject_id, title, audience, created_at, snapshot)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?)`).run(
    [generateSecret(), actor.id, target.kind, target.id],
    [snapshot.title, audience, Date.now(), JSON.stringify(snapshot)],
  );
}

/** Returns the actor's links to one target, newest first. */
export function listShares(actor: Actor, { kind, id }: ShareTarget): Share[] {
  const sql = `SELECT ${columns} FROM shares WHERE kind = ? AND subject_id = ? AND owner = ? ORDER BY rowid DESC`;
  return prepareStatement<Share>(sql).all(kind, id, actor.id);
}

/** Every account's links with the audience `anyone`, newest first. */
export function listPublicShares(): Share[] {
  return prepareStatement<Share>(`SELECT ${columns} FROM shares WHERE audience = 'anyone' ORDER BY rowid DESC`).all();
}

export function findShare(token: string): Share | undefined {
  return prepareStatement<Share>(`SELECT ${columns} FROM shares WHERE token = ?`).get(token);
}

export function readSnapshot({ token }: Share): unknown {
  const row = prepareStatement<{ snapshot: string }>("SELECT snapshot FROM shares WHERE token = ?").get(token);
  return JSON.parse(row?.snapshot ?? "null");
}

/** An owner can revoke their own links, and an administrator any public link. */
export function revokeShare(actor: Actor, token: string): void {
  const sql = "DELETE FROM shares WHERE token = ? AND (owner = ? OR (audience = 'anyone' AND ? = 'admin'))";
  if (prepareStatement(sql).run(token, actor.id, actor.role).changes === 0) throw createShareNotFoundError();
}

export function createShareNotFoundError(): AskliteError {
  return new AskliteError("not_found", "There is no such link.", "It may have been revoked.");
}
