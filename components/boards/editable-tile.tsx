import { useSortable } from "@dnd-kit/react/sortable";
import { GripHorizontal } from "lucide-react";
import { type ReactNode, startTransition, useOptimistic, useRef, useState } from "react";
import { updateTile } from "@/app/(app)/boards/actions";
import { createLazyPanel } from "@/components/ui/create-lazy-panel";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import type { TileSize } from "@/lib/boards/tile-size";
import type { Tile } from "@/lib/boards/tiles";
import { ResizeHandle } from "./resize-handle";
import { TileFrame, type TileFrameProps } from "./tile-frame";
import { TileMenu } from "./tile-menu";

export const TileEditor = createLazyPanel(() => import("./tile-editor"));

interface EditableTileProps extends TileFrameProps {
  tile: Tile;
  index: number;
  isLast: boolean;
  search: string;
  onMove: (id: string, index: number) => void;
}

/** A tile with its owner's controls. */
export function EditableTile({ tile, index, isLast, search, onMove, ...frameProps }: EditableTileProps): ReactNode {
  const { id, boardId, title, query, width, height } = tile;
  const { ref, handleRef } = useSortable({ id, index, data: { title } });
  const menuButtonRef = useRef<HTMLButtonElement>(null);
  const [isEditing, setEditing] = useState(false);
  const [savedSize, setSavedSize] = useOptimistic<TileSize>({ width, height });
  const [draggedSize, setDraggedSize] = useState<TileSize>();
  const size = draggedSize ?? savedSize;

  function saveSize(newSize: TileSize): void {
    startTransition(async () => {
      setSavedSize(newSize);
      await unwrapActionResult(updateTile({ id, ...newSize }));
    });
  }

  function closeEditor(): void {
    setEditing(false);
    menuButtonRef.current?.focus();
  }

  const controls = (
    <>
      <TileMenu
        tile={tile}
        index={index}
        isLast={isLast}
        buttonRef={menuButtonRef}
        onEdit={() => setEditing(true)}
        onMove={(newIndex) => onMove(id, newIndex)}
      />
      <button
        ref={handleRef}
        type="button"
        aria-label={`Move ${title}`}
        className="on-hover absolute -top-3 left-1/2 z-10 @xl/board:grid hidden h-6 w-10 -translate-x-1/2 cursor-grab! place-items-center rounded-full border bg-surface text-muted shadow-card"
      >
        <GripHorizontal />
      </button>
      {!isEditing && <ResizeHandle title={title} size={size} onPreview={setDraggedSize} onResize={saveSize} />}
    </>
  );
  const editor = isEditing && (
    <TileEditor
      draft={{ id, boardId, title, query }}
      database={tile.sourceId}
      search={search}
      onClose={closeEditor}
      onUnreachable={closeEditor}
    />
  );
  return (
    <TileFrame
      {...frameProps}
      ref={ref}
      tile={{ ...tile, ...size }}
      controls={controls}
      editor={editor}
      onChartChange={(chart) => unwrapActionResult(updateTile({ id, chart }))}
    />
  );
}
