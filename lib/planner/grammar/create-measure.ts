import { decline } from "../decline";
import type { Aggregate, Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import { ratioName } from "../schema/column-names";
import type { TermOf } from "../terms";

export function createMeasure(ref: Reference, aggregate: Aggregate, parameter?: number): TermOf<"measure"> {
  return { kind: "measure", ref: { ...ref, aggregate, parameter } };
}

/** The average of a ratio is the ratio of its totals. Any other metric with no row value has no average. */
function isRatio(ref: Reference, catalog: Catalog): boolean {
  const { unit, words } = catalog.getColumn(ref);
  return unit?.type === "percent" || ref.formula !== undefined || ratioName.test(words);
}

/** The total of a balance is its closing value, and a ratio metric has only its own formula. */
export function applyAggregate(
  ref: Reference,
  { aggregate, parameter }: TermOf<"aggregate">,
  catalog: Catalog,
): TermOf<"measure"> {
  const defaultAggregate = catalog.getDefaultAggregate(ref);
  if (defaultAggregate === "custom")
    return createMeasure(
      ref,
      aggregate === "sum" || (aggregate === "avg" && isRatio(ref, catalog)) ? "custom" : decline(),
    );
  return createMeasure(ref, aggregate === "sum" && defaultAggregate === "closing" ? "closing" : aggregate, parameter);
}

export function toAggregate(term: TermOf<"aggregate" | "extreme">): Aggregate {
  return term.kind === "aggregate" ? term.aggregate : term.descending ? "max" : "min";
}

export function hasOrder(ref: Reference, catalog: Catalog): boolean {
  const column = catalog.getColumn(ref);
  return (column.isNumber && !(column.isKey && column.repeats)) || column.isTime;
}
