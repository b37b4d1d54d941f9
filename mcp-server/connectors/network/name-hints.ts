import { AskliteError } from "@/core/contract/errors";
import { createUnknownNameError, findSimilarNames } from "@/core/contract/similar-names";
import { type Dialect, quoteTableId } from "@/core/sql/dialect";
import type { TableSchema } from "../connection";

/** A server's error for a table or column that does not exist. */
export class UnknownNameError extends AskliteError {
  constructor(
    readonly kind: "table" | "column",
    readonly identifier: string,
  ) {
    super(`unknown_${kind}`, `No ${kind} named ${identifier}.`);
  }
}

/** Adds similar names, quoted as `dialect` requires, to an `UnknownNameError`. Other errors are returned unchanged. */
export async function addNameHint(
  error: unknown,
  sql: string,
  dialect: Dialect,
  listTables: () => Promise<TableSchema[]>,
): Promise<unknown> {
  if (!(error instanceof UnknownNameError)) return error;
  const tables = await listTables().catch(() => []);
  const usedTables = tables.filter(({ id }) => sql.toLowerCase().includes(id.name.toLowerCase()));
  const candidates =
    error.kind === "table"
      ? tables.map(({ id }) => id)
      : usedTables.flatMap(({ columns }) => columns.map(({ name }) => ({ name })));
  const name = error.identifier.slice(error.identifier.lastIndexOf(".") + 1);
  // The column exists, but not in the table or scope that the query names.
  if (error.kind === "column" && candidates.some((candidate) => candidate.name === name)) return error;
  const similarNames = findSimilarNames(
    name,
    candidates.map((candidate) => candidate.name),
  );
  const quoteAll = (ids: typeof candidates): string[] => [...new Set(ids.map((id) => quoteTableId(dialect, id)))];
  const suggestions = quoteAll(candidates.filter((candidate) => similarNames.includes(candidate.name)));
  const hint =
    suggestions.length > 0
      ? `Did you mean ${suggestions.slice(0, 3).join(" or ")}?`
      : createUnknownNameError(error.kind, name, quoteAll(candidates)).hint;
  return new AskliteError(error.code, error.message, hint);
}
