import { extent } from "d3-array";
import { Minus, TrendingDown, TrendingUp } from "lucide-react";
import { type ReactNode, use } from "react";
import { buildTrend, type TrendPoint } from "@/lib/results/chart/trend";
import { formatColumnTitle } from "@/lib/results/column-roles";
import { getColumnFormats } from "@/lib/results/format-cell";
import { createNumberFormatter } from "@/lib/results/format-value";
import { getMenuPosition } from "../drill-down-host";
import { HighlightContext } from "../highlight-context";
import { fitFontSize } from "./metric-cards";
import type { DisplayProps } from "./pivot-table";

const signedNumber = new Intl.NumberFormat("en", { maximumFractionDigits: 1, signDisplay: "exceptZero" });

/** A missing value is a gap. */
function Sparkline({ points }: { points: TrendPoint[] }): ReactNode {
  const [start = 0, end = 0] = extent(points, ({ time }) => time);
  const [low = 0, high = 0] = extent(points, ({ value }) => value);
  const coordinates = points.map(({ time, value }) => {
    return value === null
      ? undefined
      : `${(100 * (time - start)) / (end - start)} ${high === low ? 50 : (100 * (high - value)) / (high - low)}`;
  });
  const path = coordinates
    .map((point, index) => (point ? `${coordinates[index - 1] ? "L" : "M"}${point}h0` : ""))
    .join("");
  return (
    <svg
      aria-hidden
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      className="mt-3 h-12 w-full overflow-visible stroke-chart-1 px-1"
      fill="none"
      strokeLinecap="round"
      strokeLinejoin="round"
    >
      <path d={path} strokeWidth={1.75} vectorEffect="non-scaling-stroke" />
      {coordinates.at(-1) && <path d={`M${coordinates.at(-1)}h0`} strokeWidth={7} vectorEffect="non-scaling-stroke" />}
    </svg>
  );
}

function TrendCard({ result, layout, column, onSelect }: DisplayProps & { column: number }): ReactNode {
  const highlightedCells = use(HighlightContext);
  const trend = buildTrend(result, layout.x ?? 0, column);
  if (!trend) return null;
  const { points, latest, previous, caveat } = trend;
  const valueFormat = result.columnInfo?.[column]?.format;
  const formatValue = ({ row }: TrendPoint): string =>
    getColumnFormats(result)[column]?.format(row[column] ?? null, row) ?? "";
  const codeColumn = valueFormat?.type === "currency" ? valueFormat.codeColumn : undefined;
  const isSameCurrency = codeColumn === undefined || previous?.row[codeColumn] === latest.row[codeColumn];
  const base = isSameCurrency ? (previous?.value ?? null) : null;
  const difference = latest.value === null || base === null ? undefined : latest.value - base;
  const Icon = !difference ? Minus : difference > 0 ? TrendingUp : TrendingDown;

  // A rate changes by percentage points, and a change from zero has no percentage.
  function formatChange(change: number): string {
    if (valueFormat?.type === "percent") return `${signedNumber.format((100 * change) / valueFormat.scale)} points`;
    if (base) return `${signedNumber.format((100 * change) / Math.abs(base))}%`;
    return `${change > 0 ? "+" : ""}${createNumberFormatter([change], valueFormat)(change, latest.row)}`;
  }

  const value = formatValue(latest);
  return (
    <div className="@container min-w-0 max-w-md flex-1 basis-56">
      <dt className="truncate text-muted text-xs">
        {formatColumnTitle(result, column)}, {latest.label}
      </dt>
      <dd>
        <button
          type="button"
          disabled={!onSelect}
          data-highlighted={
            highlightedCells?.some((cell) => cell.column === column && result.rows[cell.row] === latest.row) ||
            undefined
          }
          onClick={({ currentTarget }) =>
            onSelect?.({
              rows: [latest.row],
              column,
              label: latest.label,
              value,
              position: getMenuPosition(currentTarget),
            })
          }
          className="wrap-anywhere rounded text-left font-semibold text-3xl tabular-nums tracking-tight enabled:hover:text-accent"
          style={{ fontSize: fitFontSize(value) }}
        >
          {value}
        </button>
        <p className="mt-1 flex flex-wrap items-center gap-x-1.5 text-muted text-xs">
          {previous && difference !== undefined ? (
            <>
              <Icon className="text-ink" />
              <span className="font-semibold text-ink tabular-nums">{formatChange(difference)}</span> from{" "}
              {formatValue(previous)} in {previous.label}
            </>
          ) : (
            "No value to compare in the previous period."
          )}
        </p>
        {caveat && <p className="mt-1 text-warning text-xs">{caveat}</p>}
        {result.truncated && (
          <p className="mt-1 text-warning text-xs">Covers only the loaded rows; later periods may exist.</p>
        )}
        {points.length > 1 && <Sparkline points={points} />}
      </dd>
    </div>
  );
}

/** The latest period's value of each measure, with its change from the period before and a sparkline. */
export default function TrendCards(props: DisplayProps): ReactNode {
  return (
    <dl className="flex flex-1 flex-wrap content-center gap-x-10 gap-y-5 p-4">
      {props.layout.y.map((column) => (
        <TrendCard key={column} {...props} column={column} />
      ))}
    </dl>
  );
}
