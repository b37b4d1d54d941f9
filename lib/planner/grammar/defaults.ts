import { decline } from "../decline";
import { isRows, type Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import { moneyName } from "../schema/column-names";

export const defaultLimit = 10;

/** A quantity takes its default aggregate, and anything else is counted. */
export function toMeasureReference(ref: Reference, catalog: Catalog): Reference {
  return { ...ref, aggregate: ref.aggregate ?? (catalog.isQuantity(ref) ? catalog.getDefaultAggregate(ref) : "count") };
}

/** As `toMeasureReference`, but a table of money is added up: "expenses by month" asks how much, and not how many. */
export function applyDefaultAggregate(ref: Reference, catalog: Catalog): Reference {
  if (!isRows(ref) || ref.isRowNoun || !moneyName.test(catalog.getTable(ref.table).words))
    return toMeasureReference(ref, catalog);
  return { ...(catalog.findAmountColumn(ref.table) ?? decline("count_or_sum", { ref })), aggregate: "sum" };
}
