import type { Cell } from "@/core/contract/rows";
import type { Predicate, SemanticQuery } from "@/core/semantic/semantic-query";

/** How the chat or a board receives a drill-down from a bar, point or cell of a result. */
export interface DrillDownHost {
  /** The id of the result's source. */
  database: string;
  /** Shows a new query: the rows behind the point, a breakdown, or the same query filtered to the point. */
  onQuery: (query: SemanticQuery, title: string) => void;
  /**
   * Replaces `onQuery` for "Filter to". `predicate` tests one dimension: it is `inPeriod` with a range for a time
   * bucket, and otherwise `in` with `asGrouped`, where a null among `values` means NULL.
   */
  onFilter?: (predicate: Predicate, label: string) => void;
  /** Shows the rows behind a point of a result that came from SQL text. */
  onSql?: (sql: string, title: string) => void;
}

/** A bar, point or cell that the user has selected. */
export interface SelectedPoint {
  /** The result rows that it represents, and the index of the column that gives its value. */
  rows: Cell[][];
  column: number;
  /** Its name and its value, as displayed. */
  label: string;
  value: string;
  /** Where its menu opens, in viewport coordinates. */
  position: { x: number; y: number };
}

export type SelectPoint = (point: SelectedPoint) => void;

export function getMenuPosition(element: Element): SelectedPoint["position"] {
  const { left, width, bottom } = element.getBoundingClientRect();
  return { x: left + width / 2, y: bottom };
}
