import { Temporal } from "temporal-polyfill";
import { AskliteError } from "@/core/contract/errors";
import { findSource } from "@/core/contract/federation";
import type { Actor } from "@/lib/auth/actor";
import { dependsOnDate } from "@/lib/knowledge/repeatable";
import { listSources } from "@/lib/mcp";
import { runInTransaction } from "@/lib/platform/history/database";
import { allSourcesId } from "@/lib/threads/chat-message";
import { type Board, createBoard, getBoard } from "./boards";
import { boardColumnCount } from "./tile-size";
import { addTile, type Tile } from "./tiles";

type NewTile = Pick<Tile, "title" | "query" | "chart">;

export interface PinRequest extends NewTile {
  database: string;
  /** A board's id, or the title of a new one. */
  board: { id: string } | { title: string };
}

interface SaveBoardRequest {
  database: string;
  title: string;
  tiles: NewTile[];
}

export function pinQuery(actor: Actor, { database, board, ...tile }: PinRequest): Promise<Board> {
  return pinTiles(actor, database, board, [tile]);
}

/** Creates a board with all of `tiles`, or nothing. */
export function saveBoard(actor: Actor, { database, title, tiles }: SaveBoardRequest): Promise<Board> {
  return pinTiles(actor, database, { title }, tiles);
}

async function pinTiles(actor: Actor, database: string, board: PinRequest["board"], tiles: NewTile[]): Promise<Board> {
  const source =
    database === allSourcesId ? { id: database, key: database } : findSource(await listSources(actor), database);
  if (!source) throw new AskliteError("unknown_database", `There is no database named ${database}.`);
  return runInTransaction(() => {
    const { id } = "id" in board ? board : createBoard(actor, board.title);
    const widths = chooseWidths(tiles);
    for (const [index, tile] of tiles.entries()) {
      const storedTile = { ...tile, title: annotateFixedDates(tile), width: widths[index] as number };
      addTile(actor, { ...storedTile, boardId: id, sourceId: source.id, sourceKey: source.key });
    }
    return getBoard(actor, id);
  });
}

function isFigure({ chart, query }: NewTile): boolean {
  return chart ? chart.type === "figure" : "semantic" in query && query.semantic.dimensions.length === 0;
}

/** Fills rows with up to four figures or two charts. A single tile leaves room for the next. */
function chooseWidths(tiles: NewTile[]): number[] {
  const rows: { capacity: number; tileCount: number }[] = [];
  for (const tile of tiles) {
    const capacity = isFigure(tile) ? 4 : 2;
    const row = rows.at(-1);
    if (row?.capacity === capacity && row.tileCount < capacity) row.tileCount += 1;
    else rows.push({ capacity, tileCount: 1 });
  }
  return rows.flatMap(({ capacity, tileCount }) =>
    Array<number>(tileCount).fill(boardColumnCount / (tiles.length === 1 ? capacity : tileCount)),
  );
}

/** The query for "Orders last month" has literal dates, so append the date on which they were resolved to the title. */
function annotateFixedDates({ title, query }: Pick<Tile, "title" | "query">): string {
  if ("text" in query) return title;
  const sql = JSON.stringify(query);
  const savedOn = Temporal.Now.plainDateISO().toString();
  const hasFixedDates = /\b20\d\d\b/.test(sql) && dependsOnDate({ question: title, sql, savedOn });
  return hasFixedDates ? `${title} (dates fixed on ${savedOn})` : title;
}
