import type { TableProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import type { StructuredQuery } from "@/core/contract/structured-query";
import { createInvalidValueError, createValidationError } from "@/core/contract/validation-errors";
import type { Catalog } from "../../catalog/catalog";
import { createTableTarget } from "../../search/target";
import type { CallContext } from "../../services";
import type { ServedSource } from "../../sources/sources";
import { buildAggregateStatement } from "./aggregate-statement";
import { loadModelForAggregate } from "./inferred-model";
import { joinRows } from "./joined-rows";
import { type Pagination, resolvePagination } from "./page";
import { joinRelations } from "./relations";
import { buildRowsStatement } from "./rows-statement";
import { createSearchPlan, type TableSearchPlan } from "./search-plan";
import type { Statement } from "./statement";
import { planTextSearch, resolveFieldWeights, type TextSearch } from "./text-search";

export interface TableSearch extends TextSearch {
  table: TableSearchPlan;
  /** Set when the results are search hits: sorted by score, or by `order_by`. */
  hits?: "ranked" | "ordered";
}

/** A validated SEARCH, FILTER or AGGREGATE query. */
interface TablePlan {
  statement: Statement;
  page: Pagination;
  search?: TableSearch;
  assumptions?: string[];
}

export async function planTableQuery(
  query: StructuredQuery,
  source: ServedSource,
  catalog: Catalog,
  context: CallContext,
): Promise<TablePlan> {
  const { intent, context_schema, retrieval_params, response_constraints } = query;
  const profile = findTable(catalog, context_schema.table);
  const scope = joinRelations(catalog, profile, context_schema.relations ?? []);
  const rows = intent === "AGGREGATE" ? undefined : joinRows(query, scope);
  const { assumptions, ...statement }: Statement & { assumptions?: string[] } = rows
    ? buildRowsStatement(query, scope, rows)
    : buildAggregateStatement(query, scope, await loadModelForAggregate(query, scope, catalog, context));

  const textSearch = planTextSearch(query, context.limits);
  const plan = { statement, assumptions, page: resolvePagination(query, context.limits) };
  if (!textSearch) return plan;
  const target = createTableTarget(source, profile);
  if (target.table.fields.length === 0) {
    throw createValidationError(
      "context_schema.table",
      `${profile.name} has no text to search`,
      "Filter it by its fields instead.",
    );
  }
  const [weights = []] = resolveFieldWeights(query, [target]);
  const [isFiltered, isJoined] = [Boolean(retrieval_params.filter_conditions?.length), scope.steps.length > 0];
  // An inferred date encoding can change what a filter means.
  const canPrefilter = isFiltered && !isJoined && !assumptions;
  const table = createSearchPlan({ target, profile, location: source.location }, weights, {
    statement,
    isOneResultPerMatch: intent !== "AGGREGATE" && !isFiltered && !isJoined,
    filter: canPrefilter ? (rows ?? joinRows(query, scope)).clauses : undefined,
  });
  const order = response_constraints.order_by?.length ? "ordered" : "ranked";
  return { ...plan, search: { ...textSearch, table, hits: intent === "SEARCH" ? order : undefined } };
}

function findTable({ tables }: Catalog, name?: string): TableProfile {
  const fieldPath = "context_schema.table";
  const table = name === undefined ? undefined : findByName(tables, name);
  if (table?.error) throw createValidationError(fieldPath, `${table.name} cannot be read: ${table.error}`);
  if (table) return table;
  const names = tables.map((candidate) => candidate.name);
  throw createInvalidValueError(fieldPath, name, names, { what: "a table", code: "unknown_table" });
}
