import { least } from "d3-array";
import { BarChart, LineChart, PieChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendComponent, TooltipComponent } from "echarts/components";
import { init, use as register } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import type { ChartType } from "@/lib/results/chart/chart-types";
import type { Plot } from "@/lib/results/chart/plot-types";
import { type ImageFormat, renderChartImage } from "./chart-image";
import { buildChartOption, estimateLegendOverflow, type Palette } from "./chart-option";
import { buildChartTooltip, type PointFormatter } from "./chart-tooltip";

register([BarChart, LineChart, PieChart, ScatterChart, GridComponent, LegendComponent, TooltipComponent, SVGRenderer]);

/** The theme's colours by value, so that a downloaded chart keeps them. */
function readPalette(element: HTMLElement): Palette {
  const style = getComputedStyle(element);
  const readColor = (name: string): string => style.getPropertyValue(`--color-${name}`).trim();
  return {
    series: Array.from({ length: 8 }, (_, index) => readColor(`chart-${index + 1}`)),
    ink: readColor("ink"),
    muted: readColor("muted"),
    line: readColor("line"),
    surface: readColor("surface"),
    font: style.fontFamily,
  };
}

export interface PointIndex {
  seriesIndex: number;
  dataIndex: number;
}

export interface DrawnChart {
  /** Shows a point's tooltip, or with no argument hides it. */
  showPoint: (index?: PointIndex) => void;
  renderImage: (notes: string[], format: ImageFormat) => Promise<Blob>;
  dispose: () => void;
}

interface ChartHandlers {
  formatPoint: PointFormatter;
  onClick: (index: PointIndex, position: { x: number; y: number }) => void;
}

const minImageWidth = 720;
const maxClickDistancePx = 32;

/** Draws the chart into `element`, and redraws when its size or the theme changes. */
export function drawChart(
  element: HTMLElement,
  plot: Plot,
  type: ChartType,
  { formatPoint, onClick }: ChartHandlers,
): DrawnChart {
  const chart = init(element, undefined, { renderer: "svg" });
  function draw(): void {
    const palette = readPalette(element);
    const option = buildChartOption(plot, type, element.clientWidth, palette);
    chart.setOption(
      { ...option, tooltip: buildChartTooltip(plot, type, palette, formatPoint) },
      { notMerge: true, lazyUpdate: true },
    );
    chart.resize();
    // Lets a printed page scale the chart, since no script runs after its layout.
    element.querySelector("svg")?.setAttribute("viewBox", `0 0 ${chart.getWidth()} ${chart.getHeight()}`);
  }

  function showPoint(index?: PointIndex): void {
    chart.dispatchAction({ type: "downplay" });
    if (index) chart.dispatchAction({ type: "highlight", ...index });
    chart.dispatchAction({ type: index ? "showTip" : "hideTip", ...index });
  }

  function selectPoint(index: PointIndex, offsetX: number, offsetY: number): void {
    const { left, top } = element.getBoundingClientRect();
    showPoint();
    onClick(index, { x: left + offsetX, y: top + offsetY });
  }

  // A line's points are too small to hit, or have no symbol, so a click selects the nearest one.
  if (type === "line" || type === "area" || type === "scatter") {
    chart.getZr().on("click", ({ offsetX, offsetY }) => {
      if (!chart.containPixel("grid", [offsetX, offsetY])) return;
      const candidates = plot.series.flatMap(({ points }, seriesIndex) =>
        points.flatMap(({ x, y }, dataIndex) => {
          const [left = Number.NaN, top = Number.NaN] =
            y === null ? [] : (chart.convertToPixel({ seriesIndex }, [x, y]) ?? []);
          const distance = Math.hypot(left - offsetX, top - offsetY);
          return distance <= maxClickDistancePx ? { seriesIndex, dataIndex, distance } : [];
        }),
      );
      const nearest = least(candidates, ({ distance }) => distance);
      if (nearest) selectPoint(nearest, offsetX, offsetY);
    });
  } else {
    chart.on("click", "series", ({ seriesIndex = 0, dataIndex, event }) =>
      selectPoint({ seriesIndex, dataIndex }, event?.offsetX ?? 0, event?.offsetY ?? 0),
    );
  }

  async function renderImage(notes: string[], format: ImageFormat): Promise<Blob> {
    const palette = readPalette(element);
    const width = Math.max(minImageWidth, element.clientWidth);
    const container = document.createElement("div");
    const image = init(container, undefined, {
      renderer: "svg",
      width,
      height: element.clientHeight + estimateLegendOverflow(plot, width),
    });
    try {
      image.setOption(buildChartOption(plot, type, width, palette, true));
      return await renderChartImage(container.querySelector("svg") as SVGSVGElement, notes, format, palette);
    } finally {
      image.dispose();
    }
  }

  // ResizeObserver also fires for the initial size, which triggers the first draw.
  const resizeObserver = new ResizeObserver(draw);
  resizeObserver.observe(element);
  const darkMode = matchMedia("(prefers-color-scheme: dark)");
  darkMode.addEventListener("change", draw);
  function dispose(): void {
    resizeObserver.disconnect();
    darkMode.removeEventListener("change", draw);
    chart.dispose();
  }
  return { showPoint, renderImage, dispose };
}
