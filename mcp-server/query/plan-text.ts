import type { QueryPlan } from "../connectors/connection";

/** A query plan for a model, ending with advice on its full scans. */
export function formatPlan({ plan, full_scans: scannedTables, indexes, columnar_cache: isCached }: QueryPlan): string {
  const suggestion =
    indexes.length > 0 ? `This would avoid a scan:\n${indexes.join(";\n")};` : "No plain index would avoid it.";
  const advice = scannedTables.length > 0 ? `Full scan of ${scannedTables.join(", ")}. ${suggestion}` : "No full scan.";
  const cacheNote = isCached ? ["It runs on the columnar cache. Without that, SQLite's plan is:"] : [];
  return [...cacheNote, ...plan, advice].join("\n");
}
