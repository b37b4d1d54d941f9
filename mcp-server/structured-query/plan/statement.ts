import type { ColumnProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import type { SortOrder } from "@/core/contract/structured-query";
import { createInvalidValueError } from "@/core/contract/validation-errors";
import { toComparableValue } from "@/core/semantic/column-values";
import { lookupAlias } from "@/core/sql/compile-lookup";
import { createColumn } from "@/core/sql/expressions";
import type { LookupSource, OrderTerm, SelectQuery, SqlExpression } from "@/core/sql/select-query";

export interface Statement {
  /** Has no LIMIT or OFFSET. A search restricts its first table to the matching rows with `restrictToKeys`. */
  query: SelectQuery;
  /** The result's field names. A statement for search hits selects `hitPosition` before them. */
  names: string[];
}

export interface OutputColumn {
  name: string;
  sql: SqlExpression;
  /** Absent for computed columns. */
  column?: ColumnProfile;
}

export const hitPosition = createColumn("position", lookupAlias);
export const hitScore = createColumn("score", lookupAlias);

/** Replaces the first table of each branch of `query`. */
export function restrictToKeys(
  query: SelectQuery,
  lookup: Omit<LookupSource, "type" | "table" | "alias">,
): SelectQuery {
  let { from } = query;
  if (from?.type === "query") from = { ...from, query: restrictToKeys(from.query, lookup) };
  else if (from?.type === "table")
    from = { ...lookup, type: "lookup", table: from.table, alias: from.alias ?? from.table.name };
  return { ...query, from, unionAll: query.unionAll?.map((branch) => restrictToKeys(branch, lookup)) };
}

export function buildOrderTerms(
  orders: SortOrder[] = [],
  resolveOutput: (name: string, fieldPath: string) => OutputColumn,
): OrderTerm[] {
  return orders.map(({ field, direction }, position) => {
    const { sql, column } = resolveOutput(field, `response_constraints.order_by[${position}].field`);
    return { expression: column ? toComparableValue(sql, column) : sql, descending: direction === "desc" };
  });
}

export function resolveOutputColumn<Item extends { name: string }>(
  outputs: Item[],
  name: string,
  fieldPath: string,
): Item {
  const output = findByName(outputs, name);
  if (output) return output;
  const names = outputs.map((candidate) => candidate.name);
  throw createInvalidValueError(fieldPath, name, names, { what: "a field of the result", code: "unknown_column" });
}
