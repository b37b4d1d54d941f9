import { MoveDiagonal2 } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from "react";
import { boardColumnCount, snapTileSize, type TileSize, tileSizeLimits } from "@/lib/boards/tile-size";

interface ResizeHandleProps {
  title: string;
  size: TileSize;
  /** Called during a drag, and with undefined if it is cancelled. */
  onPreview: (size: TileSize | undefined) => void;
  onResize: (size: TileSize) => void;
}

const stepsByKey: Record<string, [columns: number, rows: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function ResizeHandle({ title, size, onPreview, onResize }: ResizeHandleProps): ReactNode {
  const drag = useRef<{ x: number; y: number; size: TileSize; columnWidth: number }>(undefined);

  function startDrag({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void {
    currentTarget.setPointerCapture(pointerId);
    const columnWidth = (currentTarget.closest("ul")?.clientWidth ?? 0) / boardColumnCount;
    drag.current = { x: clientX, y: clientY, size, columnWidth };
  }

  function continueDrag({ clientX, clientY }: PointerEvent): void {
    const start = drag.current;
    if (!start) return;
    const width = start.size.width + (clientX - start.x) / start.columnWidth;
    onPreview(snapTileSize({ width, height: start.size.height + clientY - start.y }));
  }

  function endDrag({ type }: PointerEvent): void {
    if (drag.current && type === "pointerup") onResize(size);
    drag.current = undefined;
    onPreview(undefined);
  }

  function resizeByKey(event: KeyboardEvent): void {
    const [columns, rows] = stepsByKey[event.key] ?? [];
    if (columns === undefined || rows === undefined) return;
    event.preventDefault();
    onResize(snapTileSize({ width: size.width + columns, height: size.height + rows * tileSizeLimits.height.step }));
  }

  return (
    <button
      type="button"
      aria-label={`Resize ${title} with the arrow keys: ${size.width} of ${boardColumnCount} columns, ${size.height} pixels high`}
      className="on-hover absolute -right-3 -bottom-3 z-10 @4xl/board:grid hidden size-6 cursor-nwse-resize! touch-none place-items-center rounded-full border bg-surface text-muted shadow-card"
      onPointerDown={startDrag}
      onPointerMove={continueDrag}
      onPointerUp={endDrag}
      onPointerCancel={endDrag}
      onKeyDown={resizeByKey}
    >
      <MoveDiagonal2 className="size-3" />
    </button>
  );
}
