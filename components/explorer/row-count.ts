import type { TableProfile } from "@/core/contract/schema";
import { formatCount } from "@/core/text/format-text";

export function describeRowCount({ kind, rowCount, countEstimated, error }: TableProfile): string {
  if (error) return "broken";
  if (rowCount === null) return kind === "view" ? "view" : "";
  return `${countEstimated ? "about " : ""}${formatCount(rowCount, "row")}`;
}
