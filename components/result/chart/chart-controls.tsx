import { type ReactNode, useMemo } from "react";
import { Checkbox, Field, Select } from "@/components/ui/input";
import { changeChartType } from "@/lib/results/chart/change-chart-type";
import { type ChartType, chartTypes } from "@/lib/results/chart/chart-types";
import { toChartSpec } from "@/lib/results/chart/column-keys";
import type { ChartLayout, ChartSpec } from "@/lib/results/chart/spec";
import { type ColumnRole, getColumnRoles, listLabelColumns, type ResultTable } from "@/lib/results/column-roles";
import { chartNames } from "./chart-names";
import { FormatControls } from "./format-controls";

interface ChartControlsProps {
  table: ResultTable;
  layout: ChartLayout;
  formats: ChartSpec["formats"];
  onChange: (spec: ChartSpec) => void;
}

const labelRoles: ColumnRole[] = ["category", "year", "time", "id"];

const axisLabels: Partial<Record<ChartType, string>> = {
  histogram: "Column",
  pie: "Slices",
  pivot: "Rows",
  heatmap: "Rows",
};

export default function ChartControls({
  table,
  layout: spec,
  formats,
  onChange: onSpecChange,
}: ChartControlsProps): ReactNode {
  const onChange = (layout: ChartLayout): void => onSpecChange({ ...toChartSpec(table, layout), formats });
  const roles = useMemo(() => getColumnRoles(table), [table]);
  const specsByType = useMemo(
    () => new Map(chartTypes.map((type) => [type, changeChartType(table, spec, type)])),
    [table, spec],
  );
  const { type, x, y, series } = spec;
  const listColumnsWithRoles = (requestedRoles: ColumnRole[]): number[] =>
    [...roles.keys()].filter((i) => requestedRoles.includes(roles[i] ?? "other"));
  const getColumnName = (column: number): string => table.columns[column]?.name ?? "";
  const renderOption = (column: number): ReactNode => (
    <option key={column} value={column}>
      {getColumnName(column)}
    </option>
  );
  const hasAxes = type !== "none" && type !== "figure";
  const hasValues = hasAxes && type !== "histogram";
  const isPivot = type === "pivot" || type === "heatmap";
  const canSplit = hasValues && type !== "pie" && type !== "trend" && type !== "bar_line";
  const takesOneValue = type === "pie" || type === "scatter" || series !== undefined;
  const seriesColumns = listLabelColumns(table).filter((column) => column !== x);

  function toggleValue(column: number): void {
    const others = y.filter((selected) => selected !== column);
    const selected = takesOneValue ? [column] : y.includes(column) ? others : [...y, column];
    if (selected.length > 0) onChange({ ...spec, y: selected });
  }

  function splitBy(value: string): void {
    onChange({ ...spec, y: y.slice(0, 1), series: value === "" ? undefined : Number(value) });
  }

  return (
    <div className="touch-targets flex flex-wrap items-start gap-x-4 gap-y-3 bg-sunken px-3 py-3 text-xs">
      <Field label="Chart type">
        <Select
          size="sm"
          value={type}
          onChange={({ target }) => onChange(specsByType.get(target.value as ChartType) ?? spec)}
        >
          {chartTypes.map((choice) => (
            <option key={choice} value={choice} disabled={!specsByType.get(choice)}>
              {chartNames[choice]}
            </option>
          ))}
        </Select>
      </Field>
      {hasAxes && type !== "trend" && (
        <Field label={axisLabels[type] ?? "Axis"}>
          <Select
            size="sm"
            value={x}
            onChange={({ target }) => {
              const column = Number(target.value);
              onChange({ ...spec, x: column, series: series !== column ? series : isPivot ? x : undefined });
            }}
          >
            {listColumnsWithRoles(type === "histogram" ? ["measure"] : [...labelRoles, "measure"]).map(renderOption)}
          </Select>
        </Field>
      )}
      {canSplit && seriesColumns.length > 0 && (
        <Field label={isPivot ? "Columns" : "Split by"}>
          <Select size="sm" value={series ?? ""} onChange={({ target }) => splitBy(target.value)}>
            {!isPivot && <option value="">Nothing</option>}
            {seriesColumns.map(renderOption)}
          </Select>
        </Field>
      )}
      {hasValues && (
        <fieldset className="min-w-0">
          <legend className="pb-2 font-medium">Values</legend>
          <div className="flex flex-wrap gap-x-3">
            {listColumnsWithRoles(["measure"]).map((column) => (
              <Checkbox
                key={column}
                label={getColumnName(column)}
                checked={y.includes(column)}
                onChange={() => toggleValue(column)}
              />
            ))}
          </div>
        </fieldset>
      )}
      <FormatControls
        table={table}
        formats={formats}
        onChange={(next) => onSpecChange({ ...toChartSpec(table, spec), formats: next })}
      />
    </div>
  );
}
