import type { EChartsOption, SeriesOption, XAXisComponentOption, YAXisComponentOption } from "echarts";
import type { ValueFormat } from "@/core/contract/value-format";
import { dayMs } from "@/core/text/time-units";
import type { ChartType } from "@/lib/results/chart/chart-types";
import type { Plot, Series } from "@/lib/results/chart/plot-types";
import { formatShortNumber } from "@/lib/results/format-value";

export interface Palette {
  series: string[];
  ink: string;
  muted: string;
  line: string;
  surface: string;
  font: string;
}

const maxSymbolPoints = 1_500;

const narrowBreakpointPx = 480;

/** A narrow pie has no space for slice names, so the legend shows them. */
function buildPieSeries({ name, points }: Series, isNarrow: boolean, palette: Palette): SeriesOption {
  return {
    type: "pie",
    name,
    center: ["50%", isNarrow ? "62%" : "50%"],
    radius: isNarrow ? ["30%", "52%"] : ["40%", "68%"],
    itemStyle: { borderColor: palette.surface, borderWidth: 2 },
    label: {
      color: palette.ink,
      // The percentage comes first, because long labels are truncated at the end.
      formatter: ({ name: label, percent = 0 }) => `${Math.round(percent)}%${isNarrow ? "" : `  ${label}`}`,
    },
    data: points.map(({ label, y }) => ({ name: label, value: y ?? 0 })),
  };
}

function buildCartesianSeries(
  plot: Plot,
  type: ChartType,
  { name, axis, points, format }: Series,
  width: number,
  palette: Palette,
): SeriesOption {
  const isHorizontal = type === "horizontal_bar";
  const data = points.map(({ x, y }) => (isHorizontal ? [y, x] : [x, y]));
  const common = { name, data, ...(isHorizontal ? { xAxisIndex: axis } : { yAxisIndex: axis }) };
  if (type === "scatter") {
    const isDense = points.length > 200;
    // `large` draws every point in one path.
    const style = { symbolSize: isDense ? 5 : 9, itemStyle: { opacity: isDense ? 0.6 : 0.85 } };
    return { ...common, ...style, type: "scatter", large: true, largeThreshold: 500, progressive: 0 };
  }
  if (type === "line" || type === "area") {
    // A value between two nulls has no line segment, so it needs a symbol.
    const showSymbol = points.length <= 40 || (points.length < maxSymbolPoints && points.some(({ y }) => y === null));
    const areaStyle = type === "area" ? { opacity: 0.18 } : undefined;
    return { ...common, type: "line", showSymbol, symbol: "circle", symbolSize: 5, areaStyle };
  }
  const maxLabelledBars = isHorizontal ? 20 : Math.min(12, (width - 80) / (format ? 56 : 40));
  const isLabelled = plot.series.length === 1 && points.length <= maxLabelledBars && type !== "histogram";
  return {
    ...common,
    type: "bar",
    encode: isHorizontal ? { x: 0, y: 1 } : undefined,
    stack: plot.isStacked ? "total" : undefined,
    barMaxWidth: type === "histogram" ? undefined : 56,
    barCategoryGap: type === "histogram" ? "4%" : "30%",
    itemStyle: { borderRadius: plot.isStacked ? 0 : 2 },
    label: {
      show: isLabelled,
      // A negative bar is labelled across the zero line, because a label at its tip can overlap the category name.
      position: isHorizontal ? "right" : "top",
      color: palette.muted,
      fontSize: 11,
      formatter: ({ dataIndex }) => {
        const { y: value = null, rows = [] } = points[dataIndex] ?? {};
        return value === null ? "" : formatShortNumber(value, format, { row: rows[0] });
      },
    },
  };
}

type ValueAxis = Extract<XAXisComponentOption & YAXisComponentOption, { type?: "value" }>;
type AxisStyle = Pick<
  ValueAxis,
  "name" | "nameLocation" | "nameGap" | "nameTextStyle" | "nameTruncate" | "axisLine" | "axisTick" | "splitLine"
>;

function buildAxisStyle(name: string, { muted, line }: Palette): AxisStyle {
  return {
    name,
    nameLocation: "middle",
    nameGap: 28,
    nameTextStyle: { color: muted },
    nameTruncate: { maxWidth: 240 },
    axisLine: { lineStyle: { color: line } },
    axisTick: { show: false },
    splitLine: { lineStyle: { color: line } },
  };
}

function buildValueAxis(name: string, fromZero: boolean, palette: Palette, format?: ValueFormat): ValueAxis {
  const axisLabel = {
    color: palette.muted,
    hideOverlap: true,
    formatter: (value: number) => formatShortNumber(value, format, { isTick: true }),
  };
  return { ...buildAxisStyle(name, palette), type: "value", scale: !fromZero, axisLabel };
}

function buildBaseAxis(plot: Plot, isHorizontal: boolean, width: number, palette: Palette): XAXisComponentOption {
  const style = { ...buildAxisStyle(plot.xName, palette), splitLine: { show: false } };
  const label = { color: palette.muted, hideOverlap: true };
  if (plot.scale === "time") {
    // Months and quarters are labelled as in the table, since automatic ticks can fall on days between them.
    const periods = new Map(
      plot.series.flatMap(({ points }) =>
        points.flatMap(({ x, label }) => (/^\d{4}-\d\d$|Q\d$/.test(label) ? [[x, label] as const] : [])),
      ),
    );
    if (periods.size > 0) {
      // Ticks count back from the newest period, so that it always has a label.
      const minStep = Math.ceil(periods.size / Math.max(1, (width - 100) / 72));
      // A step that divides a year, or is a multiple of one, repeats the same months in each year.
      const step = [1, 2, 3, 4, 6].find((count) => count >= minStep) ?? Math.ceil(minStep / 12) * 12;
      const customValues = [...periods.keys()]
        .sort((a, b) => b - a)
        .filter((_, index) => index % step === 0)
        .reverse();
      return {
        ...style,
        type: "time",
        axisLabel: { ...label, customValues, formatter: (time: number) => periods.get(time) ?? "" },
      };
    }
    const isByDay = plot.series.every(({ points }) => points.every(({ x }) => x % dayMs === 0));
    return { ...style, type: "time", minInterval: isByDay ? dayMs : undefined, axisLabel: label };
  }
  if (plot.scale === "number") return buildValueAxis(plot.xName, false, palette);
  if (plot.scale === "year") {
    const axisLabel = { ...label, formatter: (year: number) => String(year) };
    return { ...style, type: "value", min: "dataMin", max: "dataMax", minInterval: 1, axisLabel };
  }
  // With few bars, every label is wrapped or truncated; with many, labels are rotated or skipped at intervals.
  const labelWidth = isHorizontal ? Math.min(200, width * 0.36) : (width - 100) / plot.categories.length;
  const fitted = {
    interval: 0,
    width: labelWidth,
    overflow: isHorizontal ? "truncate" : "break",
    hideOverlap: false,
  } as const;
  const rotated = { interval: 0, rotate: 45, width: 90, overflow: "truncate", hideOverlap: false } as const;
  // A skipped numeric label can be inferred from its neighbours; a text label cannot.
  const needsEveryName = labelWidth > 14 && plot.categories.some((category) => !/\d/.test(category));
  // A period such as 2025-Q1 is skipped instead of being wrapped.
  const wouldWrapPeriod =
    !isHorizontal && plot.categories.every((text) => /^\d{4}-\S+$/.test(text) && text.length * 8 > labelWidth);
  const words = plot.categories.flatMap((text) => text.match(/[a-z]+/gi) ?? []);
  const wouldSplitWord = !isHorizontal && words.some((word) => word.length * 7 > labelWidth);
  const canFit = labelWidth > 44 && !wouldWrapPeriod && !(wouldSplitWord && needsEveryName);
  const axisLabel = canFit || needsEveryName ? { ...label, ...(canFit ? fitted : rotated), color: palette.ink } : label;
  return {
    ...style,
    name: isHorizontal ? "" : plot.xName,
    type: "category",
    data: plot.categories,
    inverse: isHorizontal,
    axisLabel,
  };
}

/** The format that all series on `axis` share. */
function getAxisFormat({ series }: Plot, axis: number): ValueFormat | undefined {
  const formats = series.filter((item) => item.axis === axis).map(({ format }) => format);
  return new Set(formats.map((format) => JSON.stringify(format))).size === 1 ? formats[0] : undefined;
}

/** An upper bound of the height that a legend gains when it wraps instead of scrolling. */
export function estimateLegendOverflow({ series }: Plot, width: number): number {
  const itemWidths = series.map(({ name }) => 28 + name.replace(/[\u2e80-\uffef]/g, "ww").length * 7.5);
  let [lineCount, lineWidth] = [0, 0];
  for (const itemWidth of itemWidths) {
    const fits = lineWidth === 0 || lineWidth + itemWidth <= width - 20;
    [lineCount, lineWidth] = fits ? [lineCount, lineWidth + itemWidth] : [lineCount + 1, itemWidth];
  }
  return lineCount * 22;
}

/** An image cannot scroll, so with `isImage` the legend wraps. */
export function buildChartOption(
  plot: Plot,
  type: ChartType,
  width: number,
  palette: Palette,
  isImage = false,
): EChartsOption {
  const isNarrow = width < narrowBreakpointPx;
  const hasLegend = type === "pie" ? isNarrow : plot.series.length > 1;
  const option: EChartsOption = {
    animation: false,
    useUTC: true,
    color: palette.series,
    backgroundColor: palette.surface,
    textStyle: { fontFamily: palette.font },
    legend: {
      show: hasLegend,
      type: type === "pie" || isImage ? "plain" : "scroll",
      top: 4,
      icon: "roundRect",
      itemWidth: 10,
      itemHeight: 10,
      textStyle: { color: palette.ink },
      pageTextStyle: { color: palette.muted },
    },
    series: plot.series.map((series, index) =>
      type === "pie"
        ? buildPieSeries(series, isNarrow, palette)
        : buildCartesianSeries(plot, type === "bar_line" && index > 0 ? "line" : type, series, width, palette),
    ),
  };
  if (type === "pie") return option;

  const isHorizontal = type === "horizontal_bar";
  const fromZero = type !== "line" && type !== "scatter";
  const base = buildBaseAxis(plot, isHorizontal, width, palette);
  const isIntegerOnly = plot.series.every(({ points }) => points.every(({ y }) => y === null || Number.isInteger(y)));
  const values = plot.yNames.map((name, axis) => ({
    ...buildValueAxis(name, fromZero, palette, getAxisFormat(plot, axis)),
    minInterval: isIntegerOnly ? 1 : undefined,
    alignTicks: axis > 0,
    // Category names take up to a third of the width, and overlapping tick labels would be hidden.
    splitNumber: isHorizontal && width < 600 ? 3 : undefined,
  }));
  const grid = {
    left: 12,
    right: isHorizontal ? 60 : plot.scale === "time" ? 28 : 20,
    top: hasLegend ? 40 + (isImage ? estimateLegendOverflow(plot, width) : 0) : 20,
    bottom: 8,
    outerBoundsMode: "same",
    outerBoundsContain: "all",
  } as const;
  const [xAxis, yAxis] = isHorizontal ? [values, base] : [base, values];
  return { ...option, grid, xAxis, yAxis } as EChartsOption;
}
