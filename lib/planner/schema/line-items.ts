import type { Reference } from "../request";
import type { Catalog } from "./catalog";
import type { CatalogColumn } from "./catalog-table";

export const productName = /^(product|(line ?)?item|sku)( (name|id|code))?$/;
const physicalMeasureName = /^((net|gross|product|item) )?(weight|mass)( \w{1,5})?$/;
/** With fewer rows for each product, a line's total has as few distinct values as a value per unit. */
const minRowsPerProduct = 3;

/** Whether `ref` can differ between the lines of the order that `documentKey` identifies. */
export function isLineLevel(ref: Reference, documentKey: Reference, catalog: Catalog): boolean {
  const entityName = documentKey.column && catalog.getColumn(documentKey).grain?.entity;
  const grain = catalog.model.entities.find(({ name }) => name === entityName);
  return (
    grain !== undefined && ref.table === documentKey.table && !grain.fields.some(({ name }) => name === ref.column)
  );
}

/** The quantity column beside `ref`, if `ref` is a weight that may be either one unit's or the whole line's. */
export function findUnitQuantity(ref: Reference, catalog: Catalog): CatalogColumn | undefined {
  if (!catalog.isQuantity(ref) || ref.formula || ref.isMetric) return undefined;
  const { words, field } = catalog.getColumn(ref);
  if (!physicalMeasureName.test(words) || field?.grainEntity) return undefined;
  return catalog
    .getTable(ref.table)
    .columns.find((column) => /^(line ?item )?(quantity|units)$/.test(column.words) && Number(column.max) > 1);
}

/** Whether `ref` has about one distinct value for each product, which a line's total would exceed as quantities vary. */
export function isPerUnit(ref: Reference, catalog: Catalog): boolean {
  const { columns, rowCount } = catalog.getTable(ref.table);
  const { distinct = 0 } = catalog.getColumn(ref);
  const productCount = columns.find(({ words }) => productName.test(words))?.distinct ?? 0;
  return (
    distinct > 1 &&
    distinct <= productCount &&
    distinct >= 0.75 * productCount &&
    (rowCount ?? 0) >= minRowsPerProduct * productCount
  );
}
