import { type ErrorCode, toErrorBody } from "@/core/contract/errors";
import { compileQuery } from "@/core/sql/compile-query";
import type { SelectQuery } from "@/core/sql/select-query";
import type { Connection, EngineValue } from "../connectors/connection";

const statementErrorCodes: ErrorCode[] = ["sql_error", "unknown_table", "unknown_column", "not_read_only", "forbidden"];

/** Runs a query whose result is known to be small. */
export async function selectRows(connection: Connection, query: SelectQuery): Promise<EngineValue[][]> {
  const batches = await Array.fromAsync(
    connection.executeRead({ sql: compileQuery(query, connection.dialect) }, { isGenerated: true }),
  );
  return batches.flatMap(({ rows }) => rows);
}

/** Excludes database-wide errors, such as locks, which must not be cached as one table's error. */
export function isTableError(error: unknown): boolean {
  const { code, message } = toErrorBody(error);
  return statementErrorCodes.includes(code) || (code === "bad_file" && message.includes("malformed"));
}

/** A rejection handler that turns an error of one table into undefined. */
export function ignoreTableError(error: unknown): undefined {
  if (!isTableError(error)) throw error;
}
