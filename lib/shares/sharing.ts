import type { Actor } from "@/lib/auth/actor";
import type { BoardRequest } from "@/lib/boards/board-request";
import { type Audience, type ShareKind, type ShareSnapshot, shareHandlers } from "./kinds";
import { findShare, readSnapshot, type Share, type ShareTarget, storeShare } from "./store";
import { requireThreadSources } from "./thread-sources";

type OpenedShare = { [Kind in ShareKind]: Share & { kind: Kind; snapshot: ShareSnapshot<Kind> } }[ShareKind];

/** Creates a link to a snapshot of `target`. */
export async function createShare(
  actor: Actor,
  target: ShareTarget,
  audience: Audience,
  request?: BoardRequest,
): Promise<void> {
  // A board needs no check: its tiles run again with the actor's current grants.
  if (target.kind === "thread") await requireThreadSources(actor, target.id);
  storeShare(actor, target, audience, await shareHandlers[target.kind].capture(actor, target.id, request));
}

/**
 * Returns the share, `sign_in` if it is members-only and `reader` is not a member, or undefined if it does not exist.
 */
export function openShare(reader: Actor | undefined, token: string): OpenedShare | "sign_in" | undefined {
  const record = findShare(token);
  if (!record || !shareHandlers[record.kind].exists({ id: record.owner, role: "member" }, record.subjectId))
    return undefined;
  const isMember = reader !== undefined && !reader.scopes;
  if (record.audience === "members" && !isMember) return "sign_in";
  return { ...record, snapshot: shareHandlers[record.kind].project(readSnapshot(record) as never) } as OpenedShare;
}
