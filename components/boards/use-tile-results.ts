import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useImportCount } from "@/components/files/drop-zone";
import type { LoadedBoard } from "@/lib/boards/load-board";
import type { TileUpdate } from "@/lib/boards/run-board";
import type { Tile } from "@/lib/boards/tiles";
import { networkError, sendRequest } from "@/lib/platform/http/browser";
import { readEvents } from "@/lib/platform/http/read-events";
import { createBoardRequest } from "./create-board-request";

export interface TileState {
  /** The latest outcome, which stays on screen while the next one loads. */
  outcome?: TileUpdate["outcome"];
  isLoading: boolean;
}

interface TileResults {
  getTileState: (tile: Tile) => TileState;
  rerunTiles: () => void;
}

/** Runs a board whenever `search` or a query changes, and after an import. Renaming, moving or resizing a tile runs nothing. */
export function useTileResults({ id: boardId, tiles, revision }: LoadedBoard, search: string): TileResults {
  const [runCount, setRunCount] = useState(0);
  const [received, setReceived] = useState<Record<string, { runKey: string; outcome: TileUpdate["outcome"] }>>({});
  const queries = tiles.flatMap(({ id, sourceKey, query }) => ("text" in query ? [] : [[id, sourceKey, query]])).sort();
  const importCount = useImportCount();
  const runKey = JSON.stringify({ search, runCount, importCount, queries });
  const router = useRouter();
  const latestRevision = useRef(revision);
  // Rows of a query that was edited elsewhere must not stay under its old title.
  const refreshIfOutdated = useEffectEvent((ranRevision: string) => {
    if (ranRevision !== revision && ranRevision !== latestRevision.current) router.refresh();
    latestRevision.current = ranRevision;
  });

  useEffect(() => {
    const controller = new AbortController();
    const run: { search: string; queries: [id: string][] } = JSON.parse(runKey);
    const pendingIds = new Set(run.queries.map(([id]) => id));
    function receiveUpdate({ tileId, outcome }: Omit<TileUpdate, "revision">): void {
      pendingIds.delete(tileId);
      if (!controller.signal.aborted) setReceived((previous) => ({ ...previous, [tileId]: { runKey, outcome } }));
    }
    async function readUpdates(): Promise<void> {
      const url = `/api/boards/${boardId}/results`;
      const { data: response, error } = await sendRequest(url, createBoardRequest(run.search), controller.signal);
      try {
        for await (const update of response ? readEvents<TileUpdate>(response) : []) {
          receiveUpdate(update);
          refreshIfOutdated(update.revision);
        }
      } catch {
        // The connection was lost, which the pending tiles report below.
      }
      // Rows of earlier filters must not remain as if they were current.
      for (const tileId of pendingIds) receiveUpdate({ tileId, outcome: { error: error ?? networkError } });
    }
    if (pendingIds.size > 0) void readUpdates();
    return () => controller.abort();
  }, [boardId, runKey]);

  return {
    getTileState: ({ id, query }) =>
      "text" in query
        ? { isLoading: false }
        : { outcome: received[id]?.outcome, isLoading: received[id]?.runKey !== runKey },
    rerunTiles: () => setRunCount((count) => count + 1),
  };
}
