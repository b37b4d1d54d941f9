import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { toChartLayout, toChartSpec } from "@/lib/results/chart/column-keys";
import { resolveChartHint } from "@/lib/results/chart/resolve-chart-hint";
import type { ChartHint, ChartSpec } from "@/lib/results/chart/spec";
import type { ResultTable } from "@/lib/results/column-roles";

interface ChartChoice {
  saved?: ChartSpec;
  hint?: ChartHint;
  onChange?: (chart: ChartSpec) => void;
  /** The query runs again, so a chart that is stored with column indexes is saved with names when it is first drawn. */
  isRerun?: boolean;
}

/** Returns the user's chart if it is valid for `table`; otherwise one inferred from `hint` and the table's shape. */
export function useChart(
  table: ResultTable,
  { saved, hint, onChange, isRerun }: ChartChoice,
): [ChartSpec, (chart: ChartSpec) => void] {
  const [selectedChart, setSelectedChart] = useState(saved);
  const chart = useMemo(() => {
    const layout = (selectedChart && toChartLayout(table, selectedChart)) ?? resolveChartHint(table, hint);
    return { ...toChartSpec(table, layout), formats: selectedChart?.formats };
  }, [table, selectedChart, hint]);

  function changeChart(next: ChartSpec): void {
    setSelectedChart(next);
    onChange?.(next);
  }

  const hasIndexes =
    selectedChart !== undefined && [selectedChart.x, ...selectedChart.y].some((key) => typeof key === "number");
  const needsNames = isRerun && hasIndexes && toChartLayout(table, selectedChart) !== undefined;
  const saveNames = useEffectEvent(() => changeChart(chart));
  useEffect(() => {
    if (needsNames) saveNames();
  }, [needsNames]);
  return [chart, changeChart];
}
