import { AskliteError } from "@/core/contract/errors";
import { getMemberKeys } from "@/core/contract/federation";
import type { Source } from "@/core/contract/sources";
import { type Actor, everyoneGrantee } from "@/lib/auth/actor";
import { canManageSource, listGrantees, storeGrant } from "@/lib/auth/grants";
import { findUser, listUsers } from "@/lib/auth/users";
import { listSources } from "@/lib/mcp";
import { prepareStatement } from "@/lib/platform/history/database";
import { getBoard } from "./boards";
import { listTiles } from "./tiles";

/** All members, or one account, with whom a board is or can be shared. */
export interface BoardAudience {
  grantee: string;
  label: string;
  isViewer: boolean;
  /** The board's sources on which the grantee has no grant. */
  missingSources: { name: string; canGrant: boolean }[];
}

async function listBoardSources(actor: Actor, boardId: string): Promise<Source[]> {
  const keys = listTiles(actor, getBoard(actor, boardId).id).flatMap(({ sourceKey }) => getMemberKeys(sourceKey));
  return (await listSources(actor)).filter(({ key }) => keys.includes(key));
}

function hasGrant(grantee: string, source: Source): boolean {
  const user = findUser(grantee);
  const isListed = listGrantees(source).some((listed) => listed === grantee || listed === everyoneGrantee);
  return isListed || (user !== undefined && canManageSource(user, source));
}

export async function listAudiences(actor: Actor, boardId: string): Promise<BoardAudience[]> {
  const sources = await listBoardSources(actor, boardId);
  const viewers = prepareStatement("SELECT grantee FROM board_viewers WHERE board_id = ?").pluck().all(boardId);
  const members = listUsers().filter(({ id }) => id !== actor.id);
  return [
    { grantee: everyoneGrantee, label: "All members" },
    ...members.map(({ id, name, email }) => ({ grantee: id, label: `${name} (${email})` })),
  ].map(({ grantee, label }) => ({
    grantee,
    label,
    isViewer: viewers.includes(grantee),
    missingSources: sources
      .filter((source) => !hasGrant(grantee, source))
      .map((source) => ({ name: source.name, canGrant: canManageSource(actor, source) })),
  }));
}

/** With `grantsSources`, also grants those of the board's sources that the actor manages. */
export async function addViewer(actor: Actor, boardId: string, grantee: string, grantsSources: boolean): Promise<void> {
  const sources = await listBoardSources(actor, boardId);
  if (grantee !== everyoneGrantee && !findUser(grantee))
    throw new AskliteError("not_found", "There is no such member.");
  for (const source of grantsSources ? sources : []) {
    if (canManageSource(actor, source) && !hasGrant(grantee, source)) storeGrant(source, grantee, true);
  }
  prepareStatement("INSERT OR IGNORE INTO board_viewers (board_id, grantee) VALUES (?, ?)").run(boardId, grantee);
}

/** Grants on sources stay. */
export function removeViewer(actor: Actor, boardId: string, grantee: string): void {
  const sql = "DELETE FROM board_viewers WHERE board_id = ? AND grantee = ?";
  prepareStatement(sql).run(getBoard(actor, boardId).id, grantee);
}
