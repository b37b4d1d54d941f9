// Jobs that describe a database or a statement without running it.
import { type ErrorCode, toErrorBody } from "@/core/contract/errors";
import type { Lineage } from "@/core/contract/lineage";
import { connectWithCache } from "../columnar-cache/connect";
import type { CompiledQuery, DatabaseLocation, QueryPlan } from "../connectors/connection";
import type { DatabaseJobContext } from "../connectors/job-context";

type StatementRequest = CompiledQuery & { location: DatabaseLocation };

/** Errors of the database or the server, which do not show that a statement is invalid. */
const environmentErrorCodes: ErrorCode[] = [
  "bad_file",
  "busy",
  "cancelled",
  "internal",
  "locked",
  "out_of_memory",
  "timeout",
];

export async function explainQuery(
  { location, ...query }: StatementRequest,
  job: DatabaseJobContext,
): Promise<QueryPlan> {
  return (await connectWithCache(job, location)).explainQuery(query);
}

export async function isRepeatable(
  { location, ...query }: StatementRequest,
  job: DatabaseJobContext,
): Promise<boolean> {
  return (await job.connect(location)).isRepeatable?.(query) ?? false;
}

export async function listTableNames(
  input: { location: DatabaseLocation },
  job: DatabaseJobContext,
): Promise<string[]> {
  const tables = await (await job.connect(input.location)).listTableNames();
  return tables.map(({ name }) => name);
}

/** The entry is null for a statement that does not compile. */
export async function traceStatements(
  { location, statements }: { location: DatabaseLocation; statements: string[] },
  job: DatabaseJobContext,
): Promise<(Lineage | null)[]> {
  const connection = await job.connect(location);
  return Array.fromAsync(statements, (sql) =>
    connection.traceLineage({ sql }).catch((error) => {
      if (environmentErrorCodes.includes(toErrorBody(error).code)) throw error;
      return null;
    }),
  );
}
