import { type ErrorCode, toErrorBody } from "@/core/contract/errors";
import type { TableProfile } from "@/core/contract/schema";
import type { DatabaseLocation, TableSchema } from "../connectors/connection";
import { engineTraits } from "../connectors/engine-traits";
import type { CallContext } from "../services";
import type { Catalog } from "./catalog";
import { countViewJob, sampleViewJob } from "./jobs";
import { runOptionalJob } from "./run-with-timeout";

// View statistics are never cached, since a view may depend on the current time.

const viewTimeoutMs = 500;
const totalTimeoutMs = 2_000;
const viewErrorCodes: ErrorCode[] = ["sql_error", "out_of_memory", "too_large", "timeout"];

function createRequest(
  { source, records }: Catalog,
  view: TableProfile,
): { location: DatabaseLocation; schema: TableSchema } {
  return { location: source.location, schema: records.get(view.name)?.schema as TableSchema };
}

function attachError(view: TableProfile, error: unknown): TableProfile {
  const { code, message } = toErrorBody(error);
  if (!viewErrorCodes.includes(code)) throw error;
  return { ...view, error: message };
}

async function attachRowCount(context: CallContext, catalog: Catalog, view: TableProfile): Promise<TableProfile> {
  // Counting a remote view would scan its tables.
  if (catalog.slowViews.has(view.name) || engineTraits[catalog.dialect.name].isRemote) return view;
  try {
    const rowCount = await runOptionalJob(context, countViewJob, createRequest(catalog, view), viewTimeoutMs);
    if (rowCount === undefined) catalog.slowViews.add(view.name);
    return { ...view, rowCount: rowCount ?? null };
  } catch (error) {
    return attachError(view, error);
  }
}

/** Returns all tables, with a row count for each view that is counted within `viewTimeoutMs`. */
export async function countViewRows(context: CallContext, catalog: Catalog): Promise<TableProfile[]> {
  const deadline = Date.now() + totalTimeoutMs;
  const tables: TableProfile[] = [];
  for (const table of catalog.tables) {
    const shouldCount = catalog.unread.includes(table.name) && Date.now() < deadline;
    tables.push(shouldCount ? await attachRowCount(context, catalog, table) : table);
  }
  return tables;
}

/** Adds statistics from the view's first rows, if they are read within `viewTimeoutMs`. */
export async function profileView(context: CallContext, catalog: Catalog, view: TableProfile): Promise<TableProfile> {
  try {
    const sampled = await runOptionalJob(
      context,
      sampleViewJob,
      { ...createRequest(catalog, view), view },
      viewTimeoutMs,
    );
    return sampled?.rowCount === null ? await attachRowCount(context, catalog, sampled) : (sampled ?? view);
  } catch (error) {
    return attachError(view, error);
  }
}
