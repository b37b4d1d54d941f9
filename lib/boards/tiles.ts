import { randomUUID } from "node:crypto";
import { AskliteError } from "@/core/contract/errors";
import type { Actor } from "@/lib/auth/actor";
import { prepareStatement, runInTransaction } from "@/lib/platform/history/database";
import type { ChartSpec } from "@/lib/results/chart/spec";
import { getBoard, getViewableBoard } from "./boards";
import type { TileQuery } from "./tile-query";
import { defaultTileSize, type TileSize } from "./tile-size";

/** A saved query, or a text, on a board. */
export interface Tile extends TileSize {
  id: string;
  boardId: string;
  title: string;
  sourceId: string;
  sourceKey: string;
  query: TileQuery;
  /** If absent, the chart is chosen from the rows. */
  chart?: ChartSpec;
}

type TileChanges = Partial<Pick<Tile, "title" | "query" | "chart" | keyof TileSize>>;

type TileRow = Omit<Tile, "query" | "chart"> & { query: string; chart: string };

const selectTilesSql = `
  SELECT tiles.id, board_id AS boardId, tiles.title, source_id AS sourceId, source_key AS sourceKey,
    query, chart, width, height
  FROM tiles JOIN boards ON boards.id = board_id`;

function toTile(row: TileRow): Tile {
  return { ...row, query: JSON.parse(row.query), chart: JSON.parse(row.chart) ?? undefined };
}

function toTileRow(tile: Tile): TileRow {
  return { ...tile, query: JSON.stringify(tile.query), chart: JSON.stringify(tile.chart ?? null) };
}

/** Every tile, whatever the actor's grants. `loadBoard` gives what a viewer may see. */
export function listTiles(actor: Actor, boardId: string): Tile[] {
  const sql = `${selectTilesSql} WHERE board_id = ? ORDER BY position`;
  return prepareStatement<TileRow>(sql).all(getViewableBoard(actor, boardId).id).map(toTile);
}

/** Only a tile that the actor owns. */
export function getTile(actor: Actor, id: string): Tile {
  const row = prepareStatement<TileRow>(`${selectTilesSql} WHERE owner = ? AND tiles.id = ?`).get(actor.id, id);
  if (!row) throw new AskliteError("not_found", "There is no such tile.");
  return toTile(row);
}

export function addTile(actor: Actor, tile: Omit<Tile, "id" | keyof TileSize> & Partial<TileSize>): void {
  getBoard(actor, tile.boardId);
  prepareStatement(`
    INSERT INTO tiles (id, board_id, position, title, source_id, source_key, query, chart, width, height)
    SELECT @id, @boardId, coalesce(max(position), 0) + 1, @title, @sourceId, @sourceKey, @query, @chart, @width, @height
    FROM tiles WHERE board_id = @boardId`).run(toTileRow({ ...defaultTileSize, ...tile, id: randomUUID() }));
}

export function updateTile(actor: Actor, id: string, changes: TileChanges): void {
  const definedChanges = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  prepareStatement(`
    UPDATE tiles SET title = @title, query = @query, chart = @chart, width = @width, height = @height
    WHERE id = @id`).run(toTileRow({ ...getTile(actor, id), ...definedChanges, id }));
}

/** Moves a tile to the zero-based `index` in its board. */
export function moveTile(actor: Actor, id: string, index: number): void {
  runInTransaction(() => {
    const others = listTiles(actor, getTile(actor, id).boardId).filter((tile) => tile.id !== id);
    const order = others.map((tile) => tile.id).toSpliced(index, 0, id);
    for (const entry of order.entries()) prepareStatement("UPDATE tiles SET position = ? WHERE id = ?").run(entry);
  });
}

export function removeTile(actor: Actor, id: string): void {
  prepareStatement("DELETE FROM tiles WHERE id = ?").run(getTile(actor, id).id);
}
