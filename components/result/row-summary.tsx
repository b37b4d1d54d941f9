import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { formatCount, formatNumber } from "@/core/text/format-text";
import type { CheckedRows } from "@/lib/threads/chat-message";
import { ReadTime } from "./read-time";
import type { MoreRows } from "./use-more-rows";

interface RowSummaryProps extends MoreRows {
  /** How many rows pass the filter, when there is one. */
  matching?: number;
  isSorted: boolean;
  result: CheckedRows;
}

export function RowSummary({ result, matching, isSorted, isLoading, loadMore }: RowSummaryProps): ReactNode {
  const { rows, truncated, elapsed_ms: elapsed } = result;
  const count = formatCount(rows.length, "row");
  const isSortedOrFiltered = isSorted || matching !== undefined;
  const details = [
    matching !== undefined && `${formatNumber(matching)} matching`,
    truncated ? `First ${count}; more exist` : count,
    truncated && isSortedOrFiltered && `${isSorted ? "sorted" : "filtered"} within these only`,
    // A structured query reports no elapsed time.
    !Number.isNaN(elapsed) &&
      (elapsed < 1
        ? "under 1 ms"
        : elapsed < 1_000
          ? `${Math.round(elapsed)} ms`
          : `${(elapsed / 1_000).toFixed(1)} s`),
    result.columnar_cache && "from the columnar cache",
  ];
  return (
    <div className="mr-auto flex min-h-7 flex-wrap items-center gap-x-2 pl-1.5 text-muted text-xs">
      <span>
        <span className={truncated ? "text-warning" : undefined}>{details.filter(Boolean).join(" · ")}</span>
        {result.readAt !== undefined && <ReadTime readAt={result.readAt} />}
      </span>
      {loadMore && (
        <Button size="sm" busy={isLoading} onClick={loadMore}>
          Load more
        </Button>
      )}
    </div>
  );
}
