import { findBoard, getBoard } from "@/lib/boards/boards";
import { describeFilters } from "@/lib/boards/filters/describe-filters";
import { runBoard } from "@/lib/boards/run-board";
import type { TileRows } from "@/lib/boards/run-tile";
import type { TileSize } from "@/lib/boards/tile-size";
import { listTiles, type Tile } from "@/lib/boards/tiles";
import type { ActionResult } from "@/lib/platform/action-result";
import { projectRows } from "./projection";
import type { ShareHandler } from "./share-handler";

export interface BoardSnapshot {
  title: string;
  /** The filters under which the tiles ran, in words. */
  filterDescription?: string;
  tiles: SharedTile[];
}

interface SharedTile extends Pick<Tile, "id" | "title" | "chart">, Partial<TileSize> {
  /** Only SQL and text are displayed, so a search or a form is left out. */
  query?: Tile["query"];
  /** Absent for a text tile. */
  outcome?: ActionResult<TileRows>;
}

// The real cause may name tables or files that a reader of the link should not learn of.
const tileQueryError = { code: "unavailable", message: "This query did not run when the link was made." } as const;

function projectBoard({ title, filterDescription, tiles }: BoardSnapshot): BoardSnapshot {
  return { title, filterDescription, tiles: tiles.map(projectTile) };
}

function projectTile({ id, title, chart, width, height, query, outcome }: SharedTile): SharedTile {
  const tile = { id, title, chart, width, height };
  if (query && "text" in query) return { ...tile, query: { text: query.text } };
  const data = outcome?.data;
  const sql = data?.sql ?? (query && "sql" in query ? query.sql : undefined);
  return {
    ...tile,
    query: sql === undefined ? undefined : { sql },
    outcome: data
      ? { data: { ...projectRows(data), total: data.total, filterEffect: data.filterEffect } }
      : { error: tileQueryError },
  };
}

export const boardShareHandler: ShareHandler<BoardSnapshot> = {
  async capture(actor, boardId, request = {}): Promise<BoardSnapshot> {
    const { title } = getBoard(actor, boardId);
    const updates = await Array.fromAsync(await runBoard(actor, boardId, request));
    const outcomes = new Map(updates.map(({ tileId, outcome }) => [tileId, outcome]));
    const tiles = listTiles(actor, boardId).map((tile) => ({ ...tile, outcome: outcomes.get(tile.id) }));
    return projectBoard({ title, filterDescription: describeFilters(request), tiles });
  },
  project: projectBoard,
  exists: (owner, id) => findBoard(owner, id) !== undefined,
};
