"use client";

import { List, Table2, TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { PinButton, type PinnableQuery } from "@/components/result/pin-button";
import { ResultCard } from "@/components/result/result-card";
import { Button } from "@/components/ui/button";
import { isSearchHit, tabulateResults } from "@/core/contract/hits";
import type { Results } from "@/core/contract/tools/search";
import { formatCount, formatNumber } from "@/core/text/format-text";
import type { ChartSpec } from "@/lib/results/chart/spec";
import { HitList } from "./hit-list";

interface SearchHitsProps {
  output: Results;
  /** The table that was searched, unless it was all of them. */
  table?: string;
  /** The words that were searched for. */
  query?: string;
  /** The question that it answers. */
  title?: string;
  pinnable?: PinnableQuery;
  chart?: ChartSpec;
  onChartChange?: (chart: ChartSpec) => void;
}

function summarizeResults({ results, truncated, total }: Results): string {
  const visibleCount = formatNumber(results.length);
  if (total === undefined)
    return truncated ? `The best ${visibleCount}; more match` : formatCount(results.length, "result");
  return truncated ? `The best ${visibleCount} of ${formatCount(total, "result")}` : formatCount(total, "result");
}

/** What `search` or `context_query` found: hits as highlighted snippets, and other results as a table. */
export function SearchHits({
  output,
  table,
  query,
  title = "Search",
  pinnable,
  ...chartChoice
}: SearchHitsProps): ReactNode {
  const { results, skipped = [], assumptions = [] } = output;
  const [asTable, setAsTable] = useState(false);
  const rows = useMemo(() => ({ ...tabulateResults(output), elapsed_ms: Number.NaN }), [output]);
  if (!results.every(isSearchHit))
    return <ResultCard result={rows} title={title} pinnable={pinnable} {...chartChoice} />;

  return (
    <div data-testid="hits" className="card min-w-0 divide-y overflow-hidden">
      {asTable ? (
        <ResultCard result={rows} title={title} chartHint={{ chart: "none" }} />
      ) : (
        <HitList output={output} table={table} query={query} />
      )}
      <div className="flex min-h-9 items-center py-1 pr-1.5 pl-3 text-muted text-xs">
        <span className="mr-auto">{results.length > 0 ? summarizeResults(output) : "Nothing matches"}</span>
        {pinnable && <PinButton {...pinnable} title={title} chart={{ type: "none", y: [] }} />}
        {results.length > 0 && (
          <Button variant="ghost" size="sm" onClick={() => setAsTable(!asTable)}>
            {asTable ? <List /> : <Table2 />}
            {asTable ? "Show snippets" : "Show as a table"}
          </Button>
        )}
      </div>
      {assumptions.map((text) => (
        <p key={text} className="px-3 py-2 text-muted text-xs">
          {text}
        </p>
      ))}
      {skipped.length > 0 && (
        <details className="bg-warning-soft px-3 py-2 text-xs">
          <summary className="flex cursor-pointer items-center gap-2">
            <TriangleAlert className="text-warning" />
            <span className="truncate">Not searched: {skipped.map(({ source }) => source).join(", ")}</span>
          </summary>
          {skipped.map(({ source, reason }) => (
            <p key={source + reason} className="wrap-anywhere mt-1 pl-6">
              {source}: {reason}
            </p>
          ))}
        </details>
      )}
    </div>
  );
}
