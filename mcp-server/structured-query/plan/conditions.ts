import type { Filter, Scalar } from "@/core/contract/filters";
import type { ColumnProfile } from "@/core/contract/schema";
import { type DeclaredField, fieldTypes, type StructuredQuery } from "@/core/contract/structured-query";
import { createInvalidValueError } from "@/core/contract/validation-errors";
import { buildColumnFilter, type FilterOperand } from "@/core/semantic/column-filter";
import { inferEpochUnitMs } from "@/core/semantic/column-time-filter";
import { combineConditions } from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";
import { getValueKind } from "@/core/sql/value-kind";
import type { FieldScope, QueryField } from "./scope";

type FieldType = (typeof fieldTypes)[number];

const exactOps: Filter["op"][] = ["eq", "ne", "in", "not_in"];

/** Validates declared fields and filters against the schema, and combines the filters into one condition. */
export function buildValidatedCondition(
  query: StructuredQuery,
  scope: FieldScope,
  getOperand: (field: QueryField) => Pick<FilterOperand, "sql" | "compare">,
): SqlExpression {
  const enums = new Map<QueryField, Scalar[] | undefined>();
  for (const [position, declared] of (query.context_schema.fields ?? []).entries()) {
    const fieldPath = `context_schema.fields[${position}]`;
    if (typeof declared === "string") scope.get(declared, fieldPath);
    else enums.set(validateDeclaredField(declared, scope, fieldPath), declared.enum);
  }

  const conditions = (query.retrieval_params.filter_conditions ?? []).map((filter, position) => {
    const fieldPath = `retrieval_params.filter_conditions[${position}]`;
    const field = scope.get(filter.field, `${fieldPath}.field`);
    for (const allowed of [enums.get(field), field.column.allowed]) {
      if (allowed && exactOps.includes(filter.op)) validateFilterValues(filter, allowed, `${fieldPath}.value`);
    }
    return buildColumnFilter(filter, { ...getOperand(field), column: field.column, fieldPath: `${fieldPath}.value` });
  });
  return combineConditions("and", conditions);
}

function validateDeclaredField({ name, type }: DeclaredField, scope: FieldScope, fieldPath: string): QueryField {
  const field = scope.get(name, `${fieldPath}.name`);
  const types = listCompatibleTypes(field.column);
  if (type && !types.includes(type))
    throw createInvalidValueError(`${fieldPath}.type`, type, types, { what: `the type of ${name}` });
  return field;
}

/** The declared field types that are valid for `column`. */
function listCompatibleTypes(column: ColumnProfile): readonly FieldType[] {
  const kind = getValueKind(column);
  if (kind === "unknown" || kind === "blob") return fieldTypes;
  if (kind === "date") return ["date", "datetime", "string", "text"];
  if (kind === "text") return column.kind === "empty" ? ["string", "text", "date", "datetime"] : ["string", "text"];
  const types: FieldType[] = ["number", "float"];
  if (column.kind === "real") return types;
  types.push("integer");
  if (Number(column.min ?? 0) >= 0 && Number(column.max ?? 0) <= 1) types.push("boolean");
  if (inferEpochUnitMs(column)) types.push("date", "datetime");
  return types;
}

function validateFilterValues({ field, value = [] }: Filter, allowed: Scalar[], fieldPath: string): void {
  // SQLite stores true as 1, and a model sends 1 as "1".
  const normalizeScalar = (scalar: Scalar): string =>
    String(scalar)
      .replace(/^true$/, "1")
      .replace(/^false$/, "0");
  const allowedValues = new Set(allowed.map(normalizeScalar));
  for (const [position, scalar] of [value].flat().entries()) {
    if (allowedValues.has(normalizeScalar(scalar))) continue;
    throw createInvalidValueError(Array.isArray(value) ? `${fieldPath}[${position}]` : fieldPath, scalar, allowed, {
      what: `a value of ${field}`,
    });
  }
}
