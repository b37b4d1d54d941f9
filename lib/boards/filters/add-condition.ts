import type { Predicate } from "@/core/semantic/semantic-query";
import { type BoardFilters, getFieldKey } from "./board-filters";

/** Filters to a selected point. A period or a column's values replace those of their control. */
export function addCondition(filters: BoardFilters, predicate: Predicate): BoardFilters {
  const field = "args" in predicate && predicate.args[0].type === "field" ? predicate.args[0] : undefined;
  if (field && predicate.type === "inPeriod") return { ...filters, period: predicate.period };
  if (field && predicate.type === "in") {
    const key = getFieldKey(field);
    const values = predicate.values.map((value) => (value === null ? null : String(value)));
    return { ...filters, dimensions: [...filters.dimensions.filter((other) => other.key !== key), { key, values }] };
  }
  const others = filters.conditions.filter((other) => JSON.stringify(other) !== JSON.stringify(predicate));
  return { ...filters, conditions: [...others, predicate] };
}
