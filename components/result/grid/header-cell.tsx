import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import type { Column } from "@/core/contract/rows";
import type { RowSort } from "@/lib/results/arrange-rows";
import { minColumnWidth } from "./column-widths";

interface HeaderCellProps {
  column: Column;
  index: number;
  alignRight: boolean;
  direction?: RowSort["direction"];
  width: number;
  isTabStop: boolean;
  onSort: () => void;
  onResize: (width: number) => void;
}

const keyboardStep = 24;

export function HeaderCell(props: HeaderCellProps): ReactNode {
  const { column, index, alignRight, direction, width, isTabStop, onSort, onResize } = props;
  const resize = (to: number): void => onResize(Math.max(minColumnWidth, Math.round(to)));
  const Arrow = direction === "ascending" ? ArrowUp : ArrowDown;

  function resizeByPointer(event: PointerEvent<HTMLElement>): void {
    const cell = event.currentTarget.parentElement;
    if (!cell || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    resize(event.clientX - cell.getBoundingClientRect().left);
  }

  function resizeByKey(event: KeyboardEvent): void {
    if (!event.shiftKey || (event.key !== "ArrowLeft" && event.key !== "ArrowRight")) return;
    event.stopPropagation();
    resize(width + (event.key === "ArrowRight" ? keyboardStep : -keyboardStep));
  }

  return (
    <th
      scope="col"
      aria-colindex={index + 1}
      aria-sort={direction}
      className="sticky top-0 z-10 border-b bg-surface p-0 font-medium text-muted"
    >
      <button
        type="button"
        data-cell={`-1,${index}`}
        tabIndex={isTabStop ? 0 : -1}
        title={[column.name, column.type].filter(Boolean).join(" · ")}
        onClick={onSort}
        onKeyDown={resizeByKey}
        // Chromium does not paint a button's box in a header that repeats on later printed pages.
        className={clsx("block w-full -outline-offset-2 hover:text-ink print:contents", direction && "text-ink")}
      >
        <span className={clsx("flex h-8 items-center gap-1 px-3 text-xs", alignRight && "flex-row-reverse")}>
          <span className="truncate">{column.name || "(no name)"}</span>
          {direction && <Arrow className="size-3" />}
        </span>
      </button>
      <span
        aria-hidden
        data-resize
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={resizeByPointer}
        className="absolute inset-y-1 right-0 w-2 cursor-col-resize touch-none border-transparent border-r-2 hover:border-accent"
      />
    </th>
  );
}
