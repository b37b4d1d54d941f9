"use client";

import { clsx } from "clsx";
import { Pin, RefreshCw } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { EmptyState, Page } from "@/components/ui/page";
import { type ErrorBody, toErrorBody } from "@/core/contract/errors";
import {
  type BoardFilters,
  formatFilters,
  getActiveFilters,
  noFilters,
  parseFilters,
  refreshMinuteOptions,
} from "@/lib/boards/filters/board-filters";
import { describeFilters } from "@/lib/boards/filters/describe-filters";
import type { LoadedBoard } from "@/lib/boards/load-board";
import type { TileQuery } from "@/lib/boards/tile-query";
import { AddTileMenu, BoardMenu } from "./board-menus";
import { BoardTiles } from "./board-tiles";
import { DrillDownProvider } from "./drill-down-provider";
import { TileEditor } from "./editable-tile";
import { FilterBar } from "./filter-bar";
import { ShareBoardButton } from "./share-board-button";
import { TileFrame } from "./tile-frame";
import { useBoardSearch } from "./use-board-search";
import { useRefreshTimer } from "./use-refresh-timer";
import { useTileResults } from "./use-tile-results";

interface BoardViewProps {
  board: LoadedBoard;
  /** Set if the board is another account's. */
  ownerName?: string;
  hasMembers: boolean;
}

function readFilters(search: string): { filters: BoardFilters; error?: ErrorBody } {
  try {
    return { filters: parseFilters(search) };
  } catch (error) {
    return { filters: noFilters, error: toErrorBody(error) };
  }
}

export function BoardView({ board, ownerName, hasMembers }: BoardViewProps): ReactNode {
  const { id, title, tiles, isOwner } = board;
  const router = useRouter();
  const [search, setFilters] = useBoardSearch(board.defaultSearch);
  const { filters, error } = useMemo(() => readFilters(search), [search]);
  const activeSearch = formatFilters(getActiveFilters(filters));
  const { getTileState, rerunTiles } = useTileResults({ ...board, tiles: error ? [] : tiles }, activeSearch);
  const [newQuery, setNewQuery] = useState<TileQuery>();
  const isLoading = !error && tiles.some((tile) => getTileState(tile).isLoading);
  const sourceTile = tiles.findLast(({ query }) => "sql" in query || "semantic" in query);

  function refreshBoard(): void {
    // Also loads the changes that were made to the board elsewhere.
    router.refresh();
    rerunTiles();
  }
  // A board that takes longer than its interval would otherwise never finish.
  useRefreshTimer(filters.refreshMinutes, () => isLoading || rerunTiles());

  const closeNewTile = (): void => setNewQuery(undefined);
  const newTileEditor = newQuery && (
    <TileEditor
      key={Object.keys(newQuery).join()}
      draft={{ boardId: id, title: "", query: newQuery, sourceTileId: "text" in newQuery ? undefined : sourceTile?.id }}
      database={sourceTile?.sourceId ?? ""}
      search={activeSearch}
      onClose={closeNewTile}
      onUnreachable={closeNewTile}
    />
  );
  const actions = (
    <>
      {isOwner && <AddTileMenu database={sourceTile?.sourceId} onAdd={setNewQuery} />}
      {isOwner && <ShareBoardButton id={id} search={search} hasMembers={hasMembers} />}
      <BoardMenu board={board} search={search} />
    </>
  );
  return (
    <Page wide title={title} description={ownerName && `Shared by ${ownerName}`} actions={actions}>
      <div className="-mt-3 flex flex-col gap-5">
        <FilterBar boardId={id} filters={filters} suggestedKeys={board.suggestedKeys} onChange={setFilters}>
          <div className="ml-auto flex items-center gap-2">
            <Select
              size="sm"
              aria-label="Timed refresh"
              value={filters.refreshMinutes ?? 0}
              onChange={({ target }) => setFilters({ ...filters, refreshMinutes: Number(target.value) })}
            >
              <option value={0}>no timed refresh</option>
              {refreshMinuteOptions.map((minutes) => (
                <option key={minutes} value={minutes}>
                  every {minutes} min
                </option>
              ))}
            </Select>
            <Button size="sm" onClick={refreshBoard}>
              <RefreshCw className={clsx("size-3.5", isLoading && "animate-spin")} /> Refresh
            </Button>
          </div>
        </FilterBar>
        {/* Rendered only after a run, since the dates depend on the browser's time zone. */}
        {!isLoading && activeSearch && <p className="not-print:hidden">{describeFilters({ search })}</p>}
        {error && (
          <ErrorNotice
            error={error}
            action={
              <Button size="sm" onClick={() => setFilters(noFilters)}>
                Clear filters
              </Button>
            }
          />
        )}
        {tiles.length === 0 && !newQuery && (
          <EmptyState
            icon={<Pin />}
            title="Nothing is pinned here"
            description="Choose Pin under any result in a thread."
          />
        )}
        {!error && (
          <DrillDownProvider filters={filters} onFilter={setFilters}>
            <BoardTiles board={board} search={activeSearch} getTileState={getTileState}>
              {newTileEditor && <TileFrame tile={{ title: "New tile" }} editor={newTileEditor} />}
            </BoardTiles>
          </DrillDownProvider>
        )}
      </div>
    </Page>
  );
}
