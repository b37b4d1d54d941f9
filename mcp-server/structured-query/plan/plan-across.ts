import { isAskliteError } from "@/core/contract/errors";
import type { Limits } from "@/core/contract/limits";
import type { StructuredQuery } from "@/core/contract/structured-query";
import { createInvalidValueError } from "@/core/contract/validation-errors";
import { combineConditions, createValueTest } from "@/core/sql/expressions";
import type { SearchableSource } from "./choose-sources";
import { buildHitStatement } from "./hit-statement";
import { type JoinedRows, joinRows } from "./joined-rows";
import { type Pagination, resolvePagination } from "./page";
import { FieldScope } from "./scope";
import { createSearchPlan, type TableSearchPlan } from "./search-plan";
import { resolveOutputColumn } from "./statement";
import { planTextSearch, resolveFieldWeights, type TextSearch } from "./text-search";

/** A validated SEARCH_ACROSS query. */
export interface CrossSourcePlan {
  tables: TableSearchPlan[];
  search: TextSearch;
  page: Pagination;
  /** If set, a hit has only these fields, `score` and `snippet`. */
  fields?: string[];
}

const hitFields = ["source", "title", "snippet", "score", "id", "heading", "page"].map((name) => ({ name }));

export function planCrossSourceSearch(
  query: StructuredQuery,
  searchables: SearchableSource[],
  limits: Limits,
): CrossSourcePlan {
  const search = planTextSearch(query, limits) as TextSearch;
  const { fields, order_by = [] } = query.response_constraints;
  for (const [position, { field, direction = "desc" }] of order_by.entries()) {
    const order = `${field} ${direction}`;
    if (order !== "score desc")
      throw createInvalidValueError(`response_constraints.order_by[${position}]`, order, ["score desc"]);
  }

  const isFiltered = Boolean(query.retrieval_params.filter_conditions?.length);
  const filtered = applyFilters(query, searchables);
  const weights = resolveFieldWeights(
    query,
    filtered.map(({ target }) => target),
  );
  const tables = filtered.map((searchable, index) => {
    const { target, scope, rows, documents } = searchable;
    const isRestricted = isFiltered || documents !== undefined;
    return createSearchPlan(searchable, weights[index] ?? [], {
      statement: buildHitStatement(target, scope, rows),
      isOneResultPerMatch: !isRestricted,
      filter: isRestricted ? rows.clauses : undefined,
    });
  });
  const selectedFields = fields?.map(
    (name, index) => resolveOutputColumn(hitFields, name, `response_constraints.fields[${index}]`).name,
  );
  return { tables, search, page: resolvePagination(query, limits), fields: selectedFields };
}

/** Skips tables that lack a filter's field or cannot store its value. Throws if that excludes every table. */
function applyFilters(
  query: StructuredQuery,
  searchables: SearchableSource[],
): (SearchableSource & { scope: FieldScope; rows: JoinedRows })[] {
  const errors: { code: string }[] = [];
  const scopes = searchables.map(({ profile }) => new FieldScope([profile]));
  for (const [position, { field }] of (query.retrieval_params.filter_conditions ?? []).entries()) {
    if (scopes.length === 0 || scopes.some((scope) => scope.find(field))) continue;
    const fieldNames = [...new Set(scopes.flatMap(({ fields }) => fields.map(({ name }) => name)))];
    const errorOptions = { what: "a field of any source", code: "unknown_column" } as const;
    throw createInvalidValueError(
      `retrieval_params.filter_conditions[${position}].field`,
      field,
      fieldNames,
      errorOptions,
    );
  }
  const filtered = searchables.flatMap((searchable, index) => {
    const scope = scopes[index] as FieldScope;
    try {
      const rows = joinRows(query, scope);
      if (searchable.documents) {
        const isSelected = createValueTest(rows.getColumn(scope.get("source", "")), searchable.documents);
        rows.clauses.where = combineConditions("and", [rows.clauses.where, isSelected]);
      }
      return { ...searchable, scope, rows };
    } catch (error) {
      if (!isAskliteError(error)) throw error;
      errors.push(error);
      return [];
    }
  });
  if (filtered.length > 0 || errors.length === 0) return filtered;
  throw errors.find(({ code }) => code !== "unknown_column") ?? errors[0];
}
