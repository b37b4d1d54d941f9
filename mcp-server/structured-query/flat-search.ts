import type { z } from "zod";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { findByName } from "@/core/contract/similar-names";
import type { StructuredQuery } from "@/core/contract/structured-query";
import type { searchTools } from "@/core/contract/tools/search";
import { loadCatalog } from "../catalog/catalog";
import type { CallContext } from "../services";
import type { ServedSource } from "../sources/sources";

type SearchArguments = z.output<typeof searchTools.search.input>;

/** Converts the `search` tool's arguments to the equivalent structured query. */
export function convertSearchToQuery({
  database,
  query,
  table,
  filters,
  match,
  count,
  limit,
}: SearchArguments): StructuredQuery {
  return {
    intent: table ? "SEARCH" : "SEARCH_ACROSS",
    context_schema: { database, table },
    retrieval_params: { query_text: query, filter_conditions: filters, match },
    response_constraints: { count, limit },
  };
}

/** Excludes secret columns: `search` has no field selection, and its results go to a model. */
export async function excludeSecretFields(
  query: StructuredQuery,
  [source]: ServedSource[],
  context: CallContext,
): Promise<StructuredQuery> {
  const { table } = query.context_schema;
  if (!table || !source) return query;
  const columns = findByName((await loadCatalog(context.services, source)).tables, table)?.columns ?? [];
  const fields = columns.filter(({ secret }) => !secret).map(({ name }) => name);
  return { ...query, context_schema: { ...query.context_schema, fields } };
}

/** Rewrites an error's structured query field path to the `search` tool's argument name. */
export function rewriteErrorFieldPath(error: unknown): unknown {
  if (!isAskliteError(error)) return error;
  const message = error.message
    .replace(/^(?:context_schema|retrieval_params|response_constraints)\./, "")
    .replace(/^query_text/, "query")
    .replace(/^filter_conditions/, "filters");
  return new AskliteError(error.code, message, error.hint);
}
