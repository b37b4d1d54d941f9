import type { Unit } from "@/core/semantic/semantic-model";
import { findNodes, listFields } from "@/core/semantic/traverse-query";
import { decline } from "../decline";
import { listReferences, type MeasureUnit, type QueryRequest, type Reference, type UnitConversion } from "../request";
import type { Catalog } from "./catalog";
import type { CatalogColumn } from "./catalog-table";
import { toPlainWords } from "./column-names";
import { cents, matchesCurrency, physicalUnits } from "./units";

/** The physical unit of a column, from the semantic model or else from its name. */
export function getPhysicalUnit({ unit, words }: CatalogColumn): MeasureUnit | undefined {
  if (/\b(per|square|sq|cubic)\b/.test(words) || (unit && unit.type !== "other")) return undefined;
  const label =
    unit?.label ?? /\b(?:weight|length|height|width|depth|distance|elevation) (\w+)$/.exec(words)?.[1] ?? "";
  return (
    physicalUnits.find(({ spelling }) => spelling.test(label)) ??
    physicalUnits.find(({ mention }) => mention.test(words))
  );
}

/** The unit of an amount. A metric or a formula has that of its operands, unless a constant rescales them. */
function getMoneyUnit(ref: Reference, catalog: Catalog): Unit | undefined {
  const { unit, words, rowExpression } = catalog.getColumn(ref);
  if (unit) return unit;
  if (!ref.formula && /\bcents$/.test(words)) return { type: "other", label: cents.name };
  const fields = (rowExpression ? listFields(rowExpression) : [])
    .filter(({ entity }) => catalog.hasTable(entity))
    .flatMap(({ entity, name }) => catalog.getTable(entity).columns.find((column) => column.name === name)?.ref ?? []);
  const operands = [...fields, ...(ref.formula?.operands ?? [])];
  const constants = rowExpression ? findNodes(rowExpression, ["literal"]).map(({ value }) => value) : operands;
  const isRescaled = constants.some((value) => value === 100 || value === 0.01);
  return operands
    .flatMap((operand) => (typeof operand === "object" && operand.column && getMoneyUnit(operand, catalog)) || [])
    .find((found) => found.type === "currency" || (isCents(found) && !isRescaled));
}

function isCents(unit: Unit | undefined): boolean {
  return unit?.type === "other" && unit.label === cents.name;
}

function getCurrencyConversion(ref: Reference, typedUnit: MeasureUnit, catalog: Catalog): UnitConversion {
  const [unit, column] = [getMoneyUnit(ref, catalog), catalog.getColumn(ref)];
  const { size = 1 } = typedUnit;
  if (isCents(unit)) return { from: typedUnit, to: cents.name, factor: size * 100 };
  if ((unit && unit.type !== "currency") || column.isTime || column.isKey || getPhysicalUnit(column)) decline();
  if (typedUnit !== cents && (unit?.field || unit?.codesBySymbol))
    decline("currency_conflict", { names: [typedUnit.name, column.name] });
  if (unit?.code && !matchesCurrency(typedUnit, unit.code))
    decline("currency_conflict", { names: [typedUnit.name, column.name, unit.code] });
  // A column with no currency may itself be in cents.
  if (typedUnit === cents && !unit) decline("unit_conflict", { names: [cents.name, column.name] });
  return { from: typedUnit, to: unit?.code ?? "currency unit", factor: size };
}

/** The conversion from `typedUnit` to the unit of `ref`. Declines if there is none. */
export function getConversion(ref: Reference, typedUnit: MeasureUnit, catalog: Catalog): UnitConversion {
  if (ref.column === undefined || ref.aggregate === "count" || ref.part) decline();
  if (typedUnit.dimension === "money") return getCurrencyConversion(ref, typedUnit, catalog);
  const column = catalog.getColumn(ref);
  const storedUnit = ref.formula ? undefined : getPhysicalUnit(column);
  if (storedUnit?.name === typedUnit.name) return { from: typedUnit, to: storedUnit.name, factor: 1 };
  // The word may have another meaning that fits, as "pounds" has for an amount.
  if (storedUnit ? storedUnit.dimension !== typedUnit.dimension : catalog.isCurrency(ref) || column.unit) decline();
  return storedUnit?.size && typedUnit.size
    ? { from: typedUnit, to: storedUnit.name, factor: typedUnit.size / storedUnit.size }
    : decline("unit_conflict", { names: [typedUnit.name, column.name] });
}

/** The only column of `table` that a number in `unit` can be compared with. One in that very unit comes first. */
export function findColumnByUnit(table: string, unit: MeasureUnit, catalog: Catalog): Reference | undefined {
  if (unit.dimension === "money") return catalog.findAmountColumn(table);
  const columns = catalog
    .getTable(table)
    .columns.filter(
      (column) => catalog.isQuantity(column.ref) && getPhysicalUnit(column)?.dimension === unit.dimension,
    );
  const inUnit = columns.filter((column) => getPhysicalUnit(column)?.name === unit.name);
  return [inUnit, columns].find(({ length }) => length === 1)?.[0]?.ref;
}

/**
 * Declines if `text` names a unit while the columns of `request` have only another of its kind: miles and `distance_km`.
 * `text` is the question without the units that are converted.
 */
export function checkUnits(text: string, request: QueryRequest, catalog: Catalog): void {
  const typedUnits = physicalUnits.filter(({ mention }) => mention.test(text));
  if (typedUnits.length === 0) return;
  const columns = listReferences(request).flatMap((ref) => (ref.column ? catalog.getColumn(ref) : []));
  for (const { name, dimension, mention } of typedUnits) {
    const isInUnit = (column: CatalogColumn): boolean =>
      mention.test(column.name) || mention.test(column.words) || getPhysicalUnit(column)?.name === name;
    const conflicting = columns.find((column) =>
      physicalUnits.some(
        (unit) =>
          unit.dimension === dimension &&
          (unit.mention.test(toPlainWords(column.name)) || getPhysicalUnit(column)?.name === unit.name),
      ),
    );
    if (conflicting && !columns.some(isInUnit))
      decline("unit_conflict", { names: [mention.exec(text)?.[0] ?? "", conflicting.name] });
  }
}
