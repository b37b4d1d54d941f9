import { toErrorBody } from "@/core/contract/errors";
import type { TableProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import type { DatabaseLocation, TableSchema, TableVersions } from "../../connectors/connection";
import { engineTraits } from "../../connectors/engine-traits";
import type { DatabaseJobContext } from "../../connectors/job-context";
import { isTableError, selectRows } from "../select-rows";
import { confirmJoin, type JoinSide } from "./confirm-join";
import { createDeclaredProfile, createUnreadableProfile } from "./declared-profile";
import type { JoinCandidate } from "./join-candidates";
import { markMixedTypes, selectTablesToScan } from "./mixed-types";
import { type ProfiledTable, profileTable } from "./profile-table";

type Request<Input = unknown> = Input & { location: DatabaseLocation };

// Small tables are read in full, within these per-table and per-database cell budgets.
const cellsPerTable = 100_000;
const cellsPerDatabase = 600_000;
/** Past this many tables, the statements for each table use up the time, so the database's budget shrinks. */
const fullBudgetTableCount = 50;
const fullScanRows = { min: 50, maxRemote: 5_000 };

export async function getTableVersions({ location }: Request, job: DatabaseJobContext): Promise<TableVersions | null> {
  return (await (await job.connect(location)).getTableVersions?.()) ?? null;
}

export async function listTables({ location }: Request, job: DatabaseJobContext): Promise<TableSchema[]> {
  return (await job.connect(location)).listTables();
}

/** `tableCount` counts all of the database's tables. Up to `scanRows` rows are scanned for values of another type. */
export async function profileTables(
  {
    location,
    schemas,
    tableCount,
    scanRows,
  }: Request<{ schemas: TableSchema[]; tableCount: number; scanRows: number }>,
  job: DatabaseJobContext,
): Promise<ProfiledTable[]> {
  const connection = await job.connect(location);
  const cellBudget = cellsPerDatabase * Math.min(1, fullBudgetTableCount / tableCount);
  const cellCount = Math.min(cellsPerTable, cellBudget / tableCount);
  const maxRows = engineTraits[connection.dialect.name].isRemote ? fullScanRows.maxRemote : cellsPerTable;
  const reportError = (schema: TableSchema, error: unknown): ProfiledTable => {
    if (!isTableError(error)) throw error;
    return { profile: createUnreadableProfile(schema, toErrorBody(error).message) };
  };

  const sampled = await Array.fromAsync(schemas, async (schema) => {
    const rowLimit = Math.min(maxRows, Math.max(fullScanRows.min, Math.floor(cellCount / schema.columns.length)));
    const declared = createDeclaredProfile(schema, connection.dialect);
    const table = await profileTable(connection, schema, declared, rowLimit).catch((error) =>
      reportError(schema, error),
    );
    return { schema, table };
  });
  const profiles = sampled.map(({ table }) => table.profile);
  const scanned = selectTablesToScan(profiles, scanRows);
  return Array.fromAsync(sampled, async ({ schema, table }) => {
    try {
      if (table.profile.estimated) await markMixedTypes(connection, table.profile, scanned.has(table.profile));
      return table;
    } catch (error) {
      return reportError(schema, error);
    }
  });
}

/** `tables` holds the profiles of the candidates' tables. */
export async function confirmJoins(
  { location, candidates, tables }: Request<{ candidates: JoinCandidate[]; tables: TableProfile[] }>,
  job: DatabaseJobContext,
): Promise<boolean[]> {
  const connection = await job.connect(location);
  const tablesByName = new Map(tables.map((table) => [table.name, table]));
  const findSide = (side: JoinCandidate["from"]): JoinSide => {
    const table = tablesByName.get(side.table) as TableProfile;
    return { table, column: findByName(table.columns, side.column) as JoinSide["column"] };
  };
  return Array.fromAsync(candidates, ({ from, to }) => confirmJoin(connection, findSide(from), findSide(to)));
}

export interface MemberJoinSide {
  location: DatabaseLocation;
  table: TableProfile;
  column: string;
}

/** Confirms joins whose sides are in different databases. */
export async function confirmMemberJoins(
  { pairs }: { pairs: { from: MemberJoinSide; to: MemberJoinSide }[] },
  job: DatabaseJobContext,
): Promise<boolean[]> {
  const toSide = ({ table, column }: MemberJoinSide): JoinSide => ({
    table,
    column: findByName(table.columns, column) as JoinSide["column"],
  });
  return Array.fromAsync(pairs, async ({ from, to }) =>
    confirmJoin(await job.connect(to.location), toSide(from), toSide(to), await job.connect(from.location)),
  );
}

// A view's query may not terminate. These jobs report progress on start so that the caller can start its timeout.

export async function countView(input: Request<{ schema: TableSchema }>, job: DatabaseJobContext): Promise<number> {
  const connection = await job.connect(input.location);
  job.progress({ progress: 0 });
  const rows = await selectRows(connection, {
    select: [{ expression: { type: "aggregate", name: "count", args: [] } }],
    from: { type: "table", table: input.schema.id },
  });
  return Number(rows[0]?.[0]);
}

export async function sampleView(
  { location, schema, view }: Request<{ schema: TableSchema; view: TableProfile }>,
  job: DatabaseJobContext,
): Promise<TableProfile> {
  const connection = await job.connect(location);
  job.progress({ progress: 0 });
  return (await profileTable(connection, schema, view)).profile;
}
