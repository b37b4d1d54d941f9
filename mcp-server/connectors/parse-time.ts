import { AskliteError } from "@/core/contract/errors";
import { parseLocalTime } from "@/core/text/local-time";

/** The SQL function `parse_time(text, order)`, which the SQLite and DuckDB connectors register. */
export function parseTime(text: unknown, order: unknown): string | null {
  if (order === "DMY" || order === "MDY" || order === "YMD") return parseLocalTime(String(text), order) ?? null;
  const message = `The order argument of parse_time is '${order}'; it must be 'DMY', 'MDY' or 'YMD'.`;
  throw new AskliteError("sql_error", message);
}
