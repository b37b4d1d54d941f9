import { MissingParameterError } from "@/core/sql/bind-parameters";
import type { Actor } from "@/lib/auth/actor";
import { allSourcesId } from "@/lib/threads/chat-message";
import type { BoardRequest } from "./board-request";
import { runTile } from "./run-tile";
import { addTile, getTile, type Tile, updateTile } from "./tiles";

export interface TileDraft extends Pick<Tile, "boardId" | "title" | "query"> {
  /** The tile to replace. Absent for a new one. */
  id?: string;
  /** For a new query: the tile whose source it reads. */
  sourceTileId?: string;
}

/** Saves a tile only if its query runs. A parameter with no value is accepted: the board then offers a filter for it. */
export async function saveTile(actor: Actor, draft: TileDraft, request: BoardRequest): Promise<void> {
  const { id, sourceTileId = id, boardId, title, query } = draft;
  const { sourceId, sourceKey } =
    sourceTileId === undefined ? { sourceId: allSourcesId, sourceKey: allSourcesId } : getTile(actor, sourceTileId);
  if (!("text" in query)) {
    await runTile(actor, { sourceId, sourceKey, query }, request).catch((error) => {
      if (!(error instanceof MissingParameterError)) throw error;
    });
  }
  if (id !== undefined) updateTile(actor, id, { title, query });
  else addTile(actor, { boardId, title, query, sourceId, sourceKey, ...("text" in query && { width: 12 }) });
}
