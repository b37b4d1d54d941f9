import type { Cell } from "@/core/contract/rows";
import type { ValueFormat } from "@/core/contract/value-format";

export type AxisScale = "category" | "number" | "year" | "time";

export interface Point {
  /** The position on a number, year or time scale; the index of the category otherwise. */
  x: number;
  /** Null leaves a gap. */
  y: number | null;
  label: string;
  /** The result rows that it represents. Absent for a gap. */
  rows?: Cell[][];
}

export interface Series {
  name: string;
  /** Measures of very different size get an axis each. */
  axis: number;
  /** The index of the result column that gives its values. */
  column: number;
  format?: ValueFormat;
  points: Point[];
}

/** Data to render. `notes` describes each aggregation and truncation. */
export interface Plot {
  scale: AxisScale;
  xName: string;
  yNames: string[];
  categories: string[];
  series: Series[];
  isStacked?: boolean;
  notes: string[];
}
