import { type ReactNode, use } from "react";
import { formatColumnTitle, type ResultTable } from "@/lib/results/column-roles";
import { getColumnFormats } from "@/lib/results/format-cell";
import { getMenuPosition, type SelectPoint } from "../drill-down-host";
import { HighlightContext } from "../highlight-context";

/** A bold digit's width in the widest system font, as a fraction of the font size. */
const characterWidth = 0.66;

/** The font size at which `text` fits on one line of its container, within the range of a figure's sizes. */
export function fitFontSize(text: string): string {
  return `clamp(1.125rem, ${(100 / characterWidth / Math.max(1, text.length)).toFixed(1)}cqw, 1.875rem)`;
}

/** Renders a single-row result as large text. It replaces the table, so it shows every column. */
export function MetricCards({ table, onSelect }: { table: ResultTable; onSelect?: SelectPoint }): ReactNode {
  const formats = getColumnFormats(table);
  const [row = []] = table.rows;
  const texts = formats.map(({ format }, column) => format(row[column] ?? null, row));
  const highlightedCells = use(HighlightContext);
  return (
    <dl className="@container flex flex-1 flex-wrap content-center gap-x-10 gap-y-4 px-4 py-4">
      {[...formats.keys()].map((column) => (
        <div key={column} className="min-w-0">
          <dt className="truncate text-muted text-xs">{formatColumnTitle(table, column)}</dt>
          <dd
            data-highlighted={highlightedCells?.some((cell) => cell.column === column) || undefined}
            className="wrap-anywhere font-semibold text-3xl tabular-nums tracking-tight"
            style={{ fontSize: fitFontSize(texts[column] ?? "") }}
          >
            {onSelect && formats[column]?.role === "measure" ? (
              <button
                type="button"
                aria-haspopup="menu"
                className="rounded text-left hover:text-accent"
                onClick={({ currentTarget }) =>
                  onSelect({
                    rows: [row],
                    column,
                    label: "",
                    value: currentTarget.textContent,
                    position: getMenuPosition(currentTarget),
                  })
                }
              >
                {texts[column]}
              </button>
            ) : (
              texts[column]
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
