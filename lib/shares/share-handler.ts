import type { Actor } from "@/lib/auth/actor";
import type { BoardRequest } from "@/lib/boards/board-request";

/** The operations needed to share one kind of target. */
export interface ShareHandler<Snapshot extends { title: string }> {
  /** Returns the JSON snapshot that the shared page displays. Throws unless `actor` owns the target. A board runs under `request`. */
  capture(actor: Actor, id: string, request?: BoardRequest): Promise<Snapshot> | Snapshot;
  /** Applies the allow-list. It also runs on every read, since an earlier version stored whole messages. */
  project(snapshot: Snapshot): Snapshot;
  /** A link is invalid once its target is deleted. */
  exists(owner: Actor, id: string): boolean;
}
