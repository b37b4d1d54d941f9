import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/icon-button";
import { formatNumber } from "@/core/text/format-text";
import { rowsPerPage } from "@/lib/sources/explorer/browse-sql";
import type { TablePage } from "./use-table-page";

interface PagerProps {
  page: TablePage;
  total?: number;
  onMove: (offset: number) => void;
}

export function Pager({ page: { offset, rows, hasMore }, total, onMove }: PagerProps): ReactNode {
  const end = offset + rows.length;
  const range = `Rows ${formatNumber(offset + 1)}–${formatNumber(end)}${total === undefined ? "" : ` of ${formatNumber(total)}`}`;
  const lastOffset =
    total === undefined ? undefined : Math.max(end, Math.floor((total - 1) / rowsPerPage) * rowsPerPage);
  const moves = [
    { label: "First page", Icon: ChevronFirst, to: offset > 0 ? 0 : undefined },
    { label: "Previous page", Icon: ChevronLeft, to: offset > 0 ? Math.max(0, offset - rowsPerPage) : undefined },
    { label: "Next page", Icon: ChevronRight, to: hasMore ? end : undefined },
    { label: "Last page", Icon: ChevronLast, to: hasMore ? lastOffset : undefined },
  ];
  return (
    <nav aria-label="Rows" className="flex items-center gap-0.5">
      <p role="status" className="mr-2 text-muted text-xs tabular-nums">
        {rows.length > 0 ? range : "No rows"}
      </p>
      {moves.map(({ label, Icon, to }) => (
        <IconButton key={label} label={label} disabled={to === undefined} onClick={() => onMove(to ?? 0)}>
          <Icon />
        </IconButton>
      ))}
    </nav>
  );
}
