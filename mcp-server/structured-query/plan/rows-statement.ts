import type { StructuredQuery } from "@/core/contract/structured-query";
import { createCall } from "@/core/sql/expressions";
import type { OrderTerm, SqlExpression } from "@/core/sql/select-query";
import type { JoinedRows } from "./joined-rows";
import type { FieldScope, QueryField } from "./scope";
import { buildOrderTerms, hitPosition, hitScore, type Statement } from "./statement";

/** Fields added to every SEARCH hit. */
const hitFields = ["score", "snippet"];

/** Builds FILTER and SEARCH statements. */
export function buildRowsStatement(query: StructuredQuery, scope: FieldScope, rows: JoinedRows): Statement {
  const isSearch = query.intent === "SEARCH";
  const fields = resolveSelectedFields(query, scope);
  const tables = [...new Set([scope.base, ...fields.map(({ table }) => table)])];
  // A relation that only filters must not repeat the selected rows.
  const isGrouped = scope.steps.some(({ to, isToMany }) => isToMany && !tables.some(({ name }) => name === to));
  const readValue = (sql: SqlExpression): SqlExpression => (isGrouped ? createCall("anyValue", [sql]) : sql);
  const orderBy = buildOrderTerms(query.response_constraints.order_by, (name, fieldPath) => {
    if (isSearch && name === "score") return { name, sql: readValue(hitScore) };
    const field = scope.get(name, fieldPath);
    return { ...field, sql: readValue(rows.getColumn(field)) };
  });
  const selected = [...(isSearch ? [hitPosition] : []), ...fields.map(rows.getColumn)];
  // SQLite reads rows in a repeatable order. An engine that enforces types needs a sort key for stable pages.
  const needsSortKey = scope.base.columns.some(({ nativeType }) => nativeType);
  const tieBreakers = isSearch ? [readValue(hitPosition)] : needsSortKey ? tables.flatMap(rows.listKeyColumns) : [];
  return {
    query: {
      ...rows.clauses,
      select: selected.map((sql) => ({ expression: readValue(sql) })),
      groupBy: isGrouped ? tables.flatMap(rows.getRowIdentity) : undefined,
      orderBy: [...orderBy, ...tieBreakers.map((expression): OrderTerm => ({ expression, nulls: "none" }))],
    },
    // Qualify a column named `score` or `snippet`, so that it does not collide with the hit's field.
    names: fields.map(({ name }) => (isSearch && hitFields.includes(name) ? `${scope.base.name}.${name}` : name)),
  };
}

function resolveSelectedFields(query: StructuredQuery, scope: FieldScope): QueryField[] {
  const declared = query.context_schema.fields?.map((field) => (typeof field === "string" ? field : field.name));
  const names = query.response_constraints.fields ?? (declared?.length ? declared : undefined);
  if (!names) return scope.fields;
  return names.flatMap((name, position) => {
    if (query.intent === "SEARCH" && hitFields.includes(name) && !scope.find(name)) return [];
    return scope.get(name, `response_constraints.fields[${position}]`);
  });
}
