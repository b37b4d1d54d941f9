import { hash } from "node:crypto";
import { findSource } from "@/core/contract/federation";
import type { Source } from "@/core/contract/sources";
import { isPeriodParameter, listParameterNames } from "@/core/sql/find-parameters";
import type { Actor } from "@/lib/auth/actor";
import { listSources } from "@/lib/mcp";
import { allSourcesId } from "@/lib/threads/chat-message";
import { type Board, getViewableBoard } from "./boards";
import { formatFilters, getFieldKey, noFilters, parseFilters } from "./filters/board-filters";
import { listTiles, type Tile } from "./tiles";

/** A board as one actor may see it. */
export interface LoadedBoard extends Board {
  isOwner: boolean;
  tiles: Tile[];
  /** Changes whenever a tile does. */
  revision: string;
  /** The filters that have a control before they have a value: SQL parameters, and columns that tiles group by. */
  suggestedKeys: string[];
}

const maxSuggestedDimensionCount = 3;

/** An allow-list: the title, the query and the source's name can all reveal data. */
function redactTile({ id, boardId, width, height }: Tile): Tile {
  const query = { text: "It reads a database that is not shared with you." };
  return {
    id,
    boardId,
    width,
    height,
    title: "Restricted tile",
    sourceId: allSourcesId,
    sourceKey: allSourcesId,
    query,
  };
}

function listSuggestedKeys(tiles: Tile[], sources: Source[]): string[] {
  const groupKeys = tiles.flatMap(({ query }) => {
    const dimensions = "semantic" in query && query.semantic.measures.length > 0 ? query.semantic.dimensions : [];
    return dimensions.flatMap(({ expression }) => (expression.type === "field" ? getFieldKey(expression) : []));
  });
  const parameterNames = tiles.flatMap(({ query, sourceKey }) =>
    "sql" in query ? listParameterNames(query.sql, findSource(sources, sourceKey)?.dialect) : [],
  );
  return [
    ...[...new Set(groupKeys)].slice(0, maxSuggestedDimensionCount),
    ...new Set(parameterNames.filter((name) => !isPeriodParameter(name))),
  ];
}

export async function loadBoard(actor: Actor, id: string): Promise<{ board: LoadedBoard; sources: Source[] }> {
  const board = getViewableBoard(actor, id);
  const isOwner = board.owner === actor.id;
  const sources = await listSources(actor);
  let { defaultSearch } = board;
  const tiles = listTiles(actor, id).map((tile) => {
    // Each account has its own source ids.
    const source = findSource(sources, tile.sourceKey);
    if (source) return { ...tile, sourceId: source.id };
    if (isOwner || tile.sourceKey === allSourcesId) return tile;
    // A default filter may name a column or a value of the restricted source.
    const { period, refreshMinutes } = parseFilters(defaultSearch);
    defaultSearch = formatFilters({ ...noFilters, period, refreshMinutes });
    return redactTile(tile);
  });
  return {
    board: {
      ...board,
      defaultSearch,
      isOwner,
      tiles,
      revision: hash("sha1", JSON.stringify(tiles)),
      suggestedKeys: listSuggestedKeys(tiles, sources),
    },
    sources,
  };
}
