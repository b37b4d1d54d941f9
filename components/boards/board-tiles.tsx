import { Accessibility } from "@dnd-kit/dom";
import { DragDropProvider, type DragEndEvent } from "@dnd-kit/react";
import { isSortable } from "@dnd-kit/react/sortable";
import { memo, type ReactNode, startTransition, useCallback, useOptimistic } from "react";
import { moveTile } from "@/app/(app)/boards/actions";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import type { LoadedBoard } from "@/lib/boards/load-board";
import type { Tile } from "@/lib/boards/tiles";
import { EditableTile } from "./editable-tile";
import { TileFrame, TileGrid } from "./tile-frame";
import type { TileState } from "./use-tile-results";

interface BoardTilesProps {
  board: LoadedBoard;
  search: string;
  getTileState: (tile: Tile) => TileState;
  /** A tile that is being added. */
  children: ReactNode;
}

type DragEvent = Pick<DragEndEvent, "operation">;

// Results arrive one by one, and each would otherwise render every tile again.
const MemoizedEditableTile = memo(EditableTile);
const MemoizedTileFrame = memo(TileFrame);

function describeDrag(verb: string, { operation: { source } }: DragEvent): string | undefined {
  return isSortable(source) ? `${verb} ${source.data.title} at position ${source.index + 1}.` : undefined;
}

// The default announcements read out ids.
const accessibilityPlugin = Accessibility.configure({
  announcements: {
    dragstart: (event: DragEvent) => describeDrag("Picked up", event),
    dragover: ({ operation: { source, target } }: DragEvent) =>
      target && target.id !== source?.id ? `Swapped with ${target.data.title}.` : undefined,
    dragend: (event: DragEvent) => describeDrag("Dropped", event),
  },
});

export function BoardTiles({ board, search, getTileState, children }: BoardTilesProps): ReactNode {
  const [tiles, setTiles] = useOptimistic(board.tiles);
  const periodColumns = new Set(
    tiles.flatMap((tile) => getTileState(tile).outcome?.data?.filterEffect?.periodColumn ?? []),
  );

  const saveMove = useCallback(
    (id: string, index: number): void =>
      startTransition(async () => {
        setTiles((current) =>
          current.filter((tile) => tile.id !== id).toSpliced(index, 0, ...current.filter((tile) => tile.id === id)),
        );
        await unwrapActionResult(moveTile({ id, index }));
      }),
    [setTiles],
  );

  function handleDragEnd({ operation: { source }, canceled }: DragEndEvent): void {
    if (!canceled && isSortable(source) && source.index !== source.initialIndex)
      saveMove(String(source.id), source.index);
  }

  function renderTile(tile: Tile, index: number): ReactNode {
    const props = { ...getTileState(tile), tile, database: tile.sourceId, showsPeriodColumn: periodColumns.size > 1 };
    if (!board.isOwner) return <MemoizedTileFrame key={tile.id} {...props} />;
    const isLast = index === tiles.length - 1;
    return (
      <MemoizedEditableTile key={tile.id} {...props} index={index} isLast={isLast} search={search} onMove={saveMove} />
    );
  }

  return (
    <DragDropProvider plugins={(defaults) => [...defaults, accessibilityPlugin]} onDragEnd={handleDragEnd}>
      <TileGrid>
        {tiles.map(renderTile)}
        {children}
      </TileGrid>
    </DragDropProvider>
  );
}
