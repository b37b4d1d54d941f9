import { median, pairs, sum } from "d3-array";
import { dayMs } from "@/core/text/time-units";
import type { AxisScale, Point, Series } from "./plot-types";

/** Inserts null points at x positions that only other series have, so that the line breaks instead of interpolating. */
function alignSeries(series: Series[]): Series[] {
  const labels = new Map(series.flatMap(({ points }) => points.map(({ x, label }) => [x, label] as const)));
  const positions = [...labels].sort(([a], [b]) => a - b);
  // Do not align series that mostly have different x positions.
  const sharesPositions = sum(series, ({ points }) => points.length) >= (positions.length * series.length) / 2 + 1;
  if (!sharesPositions) return series;
  return series.map((item) => {
    const values = new Map(item.points.map((point) => [point.x, point]));
    if (values.size < item.points.length) return item;
    return { ...item, points: positions.map(([x, label]) => values.get(x) ?? { x, label, y: null }) };
  });
}

/** GROUP BY gives no row for an empty month, so points that come in even steps break where a step is skipped. */
function breakAtSkippedSteps(points: Point[]): Point[] {
  const steps = pairs(points, (a, b) => b.x - a.x);
  const medianStep = median(steps) ?? 0;
  // Months differ in length by a tenth.
  const evenSteps = steps.filter((step) => Math.abs(step - medianStep) <= medianStep / 8);
  if (evenSteps.length <= steps.length / 2) return points;
  // In daily data, a step of up to four days (a long weekend) is not a gap.
  const maxStep = medianStep === dayMs ? 4 * dayMs : 1.5 * medianStep;
  return points.flatMap((point, index) =>
    (steps[index] ?? 0) > maxStep ? [point, { x: point.x + medianStep, y: null, label: "No rows" }] : point,
  );
}

export function insertGaps(series: Series[], scale: AxisScale): Series[] {
  const aligned = alignSeries(series);
  if (scale !== "time" && scale !== "year") return aligned;
  return aligned.map((item) => ({ ...item, points: breakAtSkippedSteps(item.points) }));
}
