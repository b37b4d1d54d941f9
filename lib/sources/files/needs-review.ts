import type { TableReport } from "@/core/contract/import";

/** Whether the import made a heuristic decision that the user may want to override. */
export function needsImportReview({ columns, setAside, notes }: TableReport): boolean {
  return setAside.length > 0 || notes.length > 0 || columns.some(({ needs }) => needs);
}
