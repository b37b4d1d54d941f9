import { AskliteError } from "@/core/contract/errors";
import { formatCount } from "@/core/text/format-text";

/** SQLite's own limit. */
const maxColumns = 2_000;

/** Throws if `columnCount` exceeds the limit. The error's message starts with `subject`. */
export function checkColumnCount(columnCount: number, subject = "The table has at least"): void {
  if (columnCount <= maxColumns) return;
  throw new AskliteError(
    "too_large",
    `${subject} ${formatCount(columnCount, "column")}, and SQLite allows no more than ${formatCount(maxColumns, "column")}.`,
  );
}
