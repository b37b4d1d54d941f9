import { setTimeout as sleep } from "node:timers/promises";
import { type Rows, summarizeForChecks } from "@/core/contract/rows";
import { formatRowsForModel, truncateRowsToText } from "../query/rows-text";
import type { ServedSource } from "../sources/sources";
import type { ToolContext } from "./context";
import { createToolResult, type ToolResult } from "./tool-result";

/** A longer sorted result is a listing, not a ranking, so a tie at its end is not reported. */
const maxRankingRows = 100;
/** How long finished rows wait for a database's first profile, which the checks need. */
const catalogTimeoutMs = 1_500;

const calculationPattern = /\b(?:sum|total|avg|count)\s*\(|\//i;
const rankingPattern = /\border\s+by\b.*\blimit\b/is;

/** Whether the caller is an MCP host, on stdio or HTTP, and not the app itself. */
function isExternalCall({ services, caller }: ToolContext): boolean {
  return !services.launch.forApp || caller.remote === true;
}

/** Some hosts give `structuredContent` to their model, so without a `limit` it holds only the rows of the text. */
export function createRowsResult<Result extends Rows>(
  context: ToolContext,
  rows: Result,
  limit: number | undefined,
): ToolResult<Result> {
  const result = limit === undefined && isExternalCall(context) ? truncateRowsToText(rows) : rows;
  return createToolResult(result, context.caller.dataOnly ? "" : formatRowsForModel(result));
}

/** Adds the checks' findings for an MCP host. The app calls `check_result` itself, after it has displayed the rows. */
export async function addHostNotices(
  context: ToolContext,
  source: ServedSource,
  sql: string,
  rows: Rows,
): Promise<Rows & { notices?: string[] }> {
  if (!isExternalCall(context) || isLookup(sql, rows)) return rows;
  // A failed check must not fail the query.
  const notices = await findNotices(context, source, sql, rows).catch(() => []);
  return notices.length > 0 ? { ...rows, notices } : rows;
}

function isLookup(sql: string, { rows }: Rows): boolean {
  if (rows.length === 0) return false;
  return !calculationPattern.test(sql) && !(rows.length <= maxRankingRows && rankingPattern.test(sql));
}

async function findNotices(context: ToolContext, source: ServedSource, sql: string, rows: Rows): Promise<string[]> {
  // Imported lazily, so that a lookup does not load the catalog's modules.
  const [{ loadCatalog }, { checkResult }] = await Promise.all([
    import("../catalog/catalog"),
    import("../checks/check-result"),
  ]);
  const timeout = sleep(catalogTimeoutMs, undefined, { ref: false });
  const catalog = await Promise.race([loadCatalog(context.services, source), timeout]);
  if (!catalog) return [];
  const findings = await checkResult(context, catalog, { sql, ...summarizeForChecks(rows) });
  return findings.map(({ message }) => message);
}
