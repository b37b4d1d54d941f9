import type { FieldReference, Predicate } from "@/core/semantic/semantic-query";
import type { SqlValue } from "@/core/sql/select-query";

export const operatorLabels = {
  in: "is",
  notIn: "is not",
  ">": "is above",
  ">=": "is at least",
  "<": "is below",
  "<=": "is at most",
  contains: "contains",
  missing: "is missing",
  present: "is not missing",
};

export type FilterOperator = keyof typeof operatorLabels;

/** A condition that the builder can edit. */
export interface FieldFilter {
  field: FieldReference;
  operator: FilterOperator;
  values: SqlValue[];
}

export function toFieldFilter(predicate: Predicate): FieldFilter | undefined {
  const isNegated = predicate.type === "not";
  const test = isNegated ? predicate.operands[0] : predicate;
  const field = "args" in test ? test.args[0] : undefined;
  if (field?.type !== "field") return undefined;
  if (test.type === "in") return { field, operator: isNegated ? "notIn" : "in", values: test.values };
  if (test.type === "isMissing") return { field, operator: isNegated ? "present" : "missing", values: [] };
  if (isNegated) return undefined;
  if (test.type === "matchText" && test.pattern.position === "anywhere")
    return { field, operator: "contains", values: [test.pattern.text] };
  if (test.type !== "compare" || test.args[1].type !== "literal") return undefined;
  const operator = test.operator === "=" ? "in" : test.operator === "<>" ? "notIn" : test.operator;
  return { field, operator, values: [test.args[1].value] };
}

export function toPredicate(filter: FieldFilter): Predicate {
  const { field, operator, values } = filter;
  const value = values[0] ?? "";
  switch (operator) {
    case "in":
      return { type: "in", values: values.length > 0 ? values : [value], args: [field] };
    case "missing":
      return { type: "isMissing", args: [field] };
    case "notIn":
    case "present":
      return { type: "not", operands: [toPredicate({ ...filter, operator: operator === "notIn" ? "in" : "missing" })] };
    case "contains":
      return { type: "matchText", pattern: { text: String(value), position: "anywhere" }, args: [field] };
    default:
      return { type: "compare", operator, args: [field, { type: "literal", value }] };
  }
}
