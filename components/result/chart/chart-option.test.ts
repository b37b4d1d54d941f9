import { init } from "echarts";
import { expect, test } from "vitest";
import { buildPlot } from "@/lib/results/chart/plot";
import { buildChartOption } from "./chart-option";

const palette = { series: ["blue"], ink: "black", muted: "grey", line: "grey", surface: "white", font: "sans-serif" };

/** Returns the x coordinate of each text in the rendered chart. */
function renderTextPositions(type, rows, width = 700) {
  const plot = buildPlot({ columns: [{ name: "label" }, { name: "change" }], rows }, { type, x: 0, y: [1] });
  const chart = init(null, null, { renderer: "svg", ssr: true, width, height: 280 });
  chart.setOption(buildChartOption(plot, type, width, palette));
  const texts = chart.renderToSVGString().matchAll(/<text[^>]*translate\(([\d.]+) [^>]*>([^<]*)/g);
  chart.dispose();
  return Object.fromEntries(texts.map(([, x, text]) => [text, Number(x)]));
}

test("a line over four months has one tick for each month", () => {
  const months = ["2025-01", "2025-02", "2025-03", "2025-04"];
  const rows = months.map((month, index) => [month, index]);
  expect(Object.keys(renderTextPositions("line", rows))).toEqual(expect.arrayContaining(months));
});

test("a negative bar that nearly fills the axis is labelled away from its category name", () => {
  const positions = renderTextPositions("horizontal_bar", [
    ["West", -499],
    ["North", 90],
  ]);
  const [, labelX] = Object.entries(positions).find(([text]) => text.endsWith("499"));
  expect(labelX - positions.West).toBeGreaterThan(100);
});

test("every bar keeps its name when the names fill their bands", () => {
  const names = ["Grove Bakery", "Birch Bistro", "Heath Office", "Heath Hotel", "Heath Cafe"];
  const rows = names.map((name) => [name, 3_000]);
  for (let width = 400; width <= 520; width += 20) {
    const words = Object.keys(renderTextPositions("bar", rows, width)).join(" ");
    for (const name of names) expect(words).toContain(name.split(" ")[1]);
  }
});
