import { AskliteError, toErrorBody } from "@/core/contract/errors";
import type { StructuredQuery } from "@/core/contract/structured-query";
import { createInvalidValueError } from "@/core/contract/validation-errors";
import { loadCatalog } from "../catalog/catalog";
import type { CallContext } from "../services";
import { findServedSource } from "../sources/federation";
import type { ServedSource } from "../sources/sources";

/** Resolves the query's sources before validation, so that validation errors are logged against them. */
export async function resolveQuerySources(query: StructuredQuery, context: CallContext): Promise<ServedSource[]> {
  const { table, database = query.database } = query.context_schema;
  try {
    if (query.intent !== "SEARCH_ACROSS") return [await context.resolve(database, table)];
    if (!database) return context.sources;
    return findServedSource(context.sources, database)?.members ?? [context.getSource(database)];
  } catch (error) {
    const { code, message, hint } = toErrorBody(error);
    if (code === "database_required") throw new AskliteError(code, `context_schema.database: ${message}`, hint);
    if (code === "unknown_table") {
      throw createInvalidValueError("context_schema.table", table, await listAllTableNames(context), {
        what: "a table",
        code,
      });
    }
    if (code !== "unknown_database" || !database) throw error;
    const ids = context.sources.map(({ id }) => id);
    throw createInvalidValueError("context_schema.database", database, ids, { what: "a database" });
  }
}

async function listAllTableNames({ services, sources }: CallContext): Promise<string[]> {
  const databases = sources.filter(({ kind }) => kind === "database");
  const catalogs = await Promise.allSettled(databases.map((source) => loadCatalog(services, source)));
  const tables = catalogs.flatMap((catalog) => (catalog.status === "fulfilled" ? catalog.value.tables : []));
  return [...new Set(tables.map(({ name }) => name))];
}
