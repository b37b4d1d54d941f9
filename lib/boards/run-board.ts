import pLimit from "p-limit";
import type { Actor } from "@/lib/auth/actor";
import type { ActionResult } from "@/lib/platform/action-result";
import { reportError } from "@/lib/platform/log";
import type { BoardRequest } from "./board-request";
import { loadBoard } from "./load-board";
import { type TileRows, TileRunner } from "./run-tile";
import type { Tile } from "./tiles";

export interface TileUpdate {
  tileId: string;
  /** Of the board that ran. If it is not the displayed one, the page loads the board again. */
  revision: string;
  outcome: ActionResult<TileRows>;
}

// Limits concurrent queries so that a large board cannot fill the server's queue.
const tileConcurrency = 4;

/**
 * Streams each tile's outcome as it arrives, so that a slow or failing query does not block the others. The checks run
 * after all rows are read, and a tile for which they find something is sent again.
 */
export async function runBoard(
  actor: Actor,
  boardId: string,
  request: BoardRequest,
  signal?: AbortSignal,
): Promise<ReadableStream<TileUpdate>> {
  const { board, sources } = await loadBoard(actor, boardId);
  const runner = new TileRunner(actor, sources, request, signal);
  const { revision } = board;
  const queryTiles = board.tiles.filter(({ query }) => !("text" in query));
  return new ReadableStream({
    async start(controller): Promise<void> {
      const results: [Tile, TileRows][] = [];
      const limit = pLimit(tileConcurrency);
      await limit
        .map(queryTiles, async (tile) => {
          signal?.throwIfAborted();
          const outcome: TileUpdate["outcome"] = await runner.readRows(tile).then(
            (data) => ({ data }),
            (error) => ({ error: reportError(error) }),
          );
          if (outcome.data) results.push([tile, outcome.data]);
          controller.enqueue({ tileId: tile.id, revision, outcome });
        })
        .catch((error) => {
          if (!signal?.aborted) throw error;
        });
      await limit.map(signal?.aborted ? [] : results, async ([tile, rows]) => {
        const data = await runner.checkRows(tile, rows);
        if (data !== rows) controller.enqueue({ tileId: tile.id, revision, outcome: { data } });
      });
      controller.close();
    },
  });
}
