import clsx from "clsx";
import { type ReactNode, useMemo } from "react";
import type { ResultTable } from "@/lib/results/column-roles";
import { getColumnFormats } from "@/lib/results/format-cell";
import { estimateColumnWidths } from "./grid/column-widths";

const maxSideBySideColumns = 3;
const maxSideBySideWidth = 420;

// The table adds no height of its own, and fills the chart's.
const sideBySideLayout = clsx(
  "@3xl:grid-cols-[minmax(0,1fr)_min-content] @3xl:divide-x @3xl:divide-y-0",
  "@3xl:*:last:h-0 @3xl:*:last:max-h-none @3xl:*:last:min-h-full",
);

function isNarrow(table: ResultTable): boolean {
  if (table.columns.length > maxSideBySideColumns) return false;
  return (
    estimateColumnWidths(table, getColumnFormats(table)).reduce((sum, width) => sum + width, 0) <= maxSideBySideWidth
  );
}

interface ChartAndTableProps {
  result: ResultTable;
  chart: ReactNode;
  /** The table. */
  children: ReactNode;
}

/** A narrow table goes beside its chart where there is room, so that a whole answer fits on a laptop's screen. */
export function ChartAndTable({ result, chart, children }: ChartAndTableProps): ReactNode {
  const isSideBySide = useMemo(() => isNarrow(result), [result]) && Boolean(chart && children);
  return (
    <div className="@container">
      <div className={clsx("grid grid-cols-1 divide-y", isSideBySide && sideBySideLayout)}>
        {chart}
        {children}
      </div>
    </div>
  );
}
