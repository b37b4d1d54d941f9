import type { TooltipComponentOption } from "echarts";
import type { ChartType } from "@/lib/results/chart/chart-types";
import type { Plot, Point, Series } from "@/lib/results/chart/plot-types";
import type { Palette } from "./chart-option";

export type PointFormatter = (series: Series, point: Point) => string;

function createTextElement(text: string, className = ""): HTMLElement {
  return Object.assign(document.createElement("div"), { textContent: text, className });
}

/** Built from elements, because the library would parse a string of cell text as HTML. */
export function buildChartTooltip(
  plot: Plot,
  type: ChartType,
  palette: Palette,
  formatPoint: PointFormatter,
): TooltipComponentOption {
  return {
    trigger: type === "pie" || type === "scatter" ? "item" : "axis",
    axisPointer: {
      type: type === "line" || type === "area" ? "line" : "shadow",
      axis: type === "horizontal_bar" ? "y" : "x",
    },
    confine: true,
    transitionDuration: 0,
    backgroundColor: palette.surface,
    borderColor: palette.line,
    textStyle: { color: palette.ink, fontSize: 12 },
    formatter: (hovered) => {
      const container = createTextElement("", "max-w-72 whitespace-normal tabular-nums");
      for (const { seriesIndex = 0, dataIndex } of [hovered].flat()) {
        const series = plot.series[seriesIndex];
        const point = series?.points[dataIndex];
        if (!series || !point) continue;
        if (!container.firstChild) container.append(createTextElement(`${plot.xName}: ${point.label}`, "font-medium"));
        container.append(createTextElement(`${series.name}: ${formatPoint(series, point)}`));
      }
      return container;
    },
  };
}
