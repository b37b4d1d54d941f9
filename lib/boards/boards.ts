import { randomUUID } from "node:crypto";
import { AskliteError } from "@/core/contract/errors";
import { type Actor, everyoneGrantee } from "@/lib/auth/actor";
import { prepareStatement } from "@/lib/platform/history/database";

export interface Board {
  id: string;
  owner: string;
  title: string;
  tileCount: number;
  /** The query string that applies when the board's URL has none. */
  defaultSearch: string;
}

const selectBoardsSql = `
  SELECT id, owner, title, default_search AS defaultSearch,
    (SELECT count(*) FROM tiles WHERE board_id = boards.id) AS tileCount
  FROM boards`;

const isSharedSql = `id IN (SELECT board_id FROM board_viewers WHERE grantee IN (@actor, '${everyoneGrantee}'))`;

/** The actor's own boards, newest first. */
export function listBoards(actor: Actor): Board[] {
  return prepareStatement<Board>(`${selectBoardsSql} WHERE owner = ? ORDER BY rowid DESC`).all(actor.id);
}

/** The boards that others share with the actor, newest first. */
export function listSharedBoards(actor: Actor): Board[] {
  const sql = `${selectBoardsSql} WHERE owner <> @actor AND ${isSharedSql} ORDER BY rowid DESC`;
  return prepareStatement<Board>(sql).all({ actor: actor.id });
}

export function findViewableBoard(actor: Actor, id: string): Board | undefined {
  const sql = `${selectBoardsSql} WHERE id = @id AND (owner = @actor OR ${isSharedSql})`;
  return prepareStatement<Board>(sql).get({ id, actor: actor.id });
}

/** Only a board that the actor owns. */
export function findBoard(actor: Actor, id: string): Board | undefined {
  return prepareStatement<Board>(`${selectBoardsSql} WHERE owner = ? AND id = ?`).get(actor.id, id);
}

function throwBoardNotFound(): never {
  throw new AskliteError("not_found", "There is no such board.");
}

export function getBoard(actor: Actor, id: string): Board {
  return findBoard(actor, id) ?? throwBoardNotFound();
}

export function getViewableBoard(actor: Actor, id: string): Board {
  return findViewableBoard(actor, id) ?? throwBoardNotFound();
}

export function createBoard(actor: Actor, title: string): Board {
  const id = randomUUID();
  prepareStatement("INSERT INTO boards (id, owner, title) VALUES (?, ?, ?)").run(id, actor.id, title);
  return getBoard(actor, id);
}

export function updateBoard(actor: Actor, id: string, changes: Partial<Pick<Board, "title" | "defaultSearch">>): void {
  const board = getBoard(actor, id);
  const { title = board.title, defaultSearch = board.defaultSearch } = changes;
  prepareStatement("UPDATE boards SET title = ?, default_search = ? WHERE id = ?").run(title, defaultSearch, id);
}

export function deleteBoard(actor: Actor, id: string): void {
  prepareStatement("DELETE FROM boards WHERE id = ?").run(getBoard(actor, id).id);
}
