import type { CheckedRows } from "@/lib/threads/chat-message";
import { isNullAsZero, isPercentFactor } from "../../plan/build-expression";
import { isSameReference, listReferences, type Reference, type UnitConversion } from "../../request";
import type { Catalog } from "../../schema/catalog";
import { findUnitQuantity } from "../../schema/line-items";
import type { PlannedRequest } from "../language";
import { capitalize, getRowNoun } from "./reading";

/** The routine inferences of the semantic model. Its warnings are among the result's notices. */
export function listModelAssumptions({ semantic }: CheckedRows): string[] {
  return (semantic?.assumptions ?? []).filter(({ isWarning }) => !isWarning).map(({ message }) => message);
}

/** How a formula treats its operands' NULLs and percentages. */
function listFormulaAssumptions({ formula }: Reference, catalog: Catalog): string[] {
  return (formula?.operands ?? []).flatMap((operand) => {
    if (!formula || typeof operand === "number" || operand.column === undefined) return [];
    const { words, nullShare } = catalog.getColumn(operand);
    if (isPercentFactor(formula, operand, catalog))
      return `The values of ${words} are percentages, so they are divided by 100.`;
    if (isNullAsZero(formula, operand, catalog)) return `A missing ${words} counts as 0.`;
    return nullShare > 0 && !operand.aggregate
      ? `The formula has no value for rows with no ${words}.`
      : listFormulaAssumptions(operand, catalog);
  });
}

function describeConversion({ from, to, factor }: UnitConversion): string {
  return `The number is converted at 1 ${from.name} = ${Number(factor.toPrecision(7))} ${to}.`;
}

/** Whether a sum of weights takes each as one unit's or as its whole line's. */
function listWeightAssumptions(ref: Reference, catalog: Catalog): string[] {
  const [operand, factor] = ref.formula?.operands ?? [];
  if (operand && typeof factor === "number") return listWeightAssumptions(operand, catalog);
  const weight = operand ?? ref;
  const quantity = findUnitQuantity(weight, catalog);
  if (!quantity) return [];
  const { name, words } = catalog.getColumn(weight);
  if (operand)
    return typeof factor === "object" && isSameReference(factor, quantity.ref)
      ? [`${name} is read as per unit, so it is multiplied by ${quantity.name}.`]
      : [];
  return [`${name} is read as the whole line's. If it is per unit, ask for “${words} times ${quantity.words}”.`];
}

/** The planner's own assumptions: zeros, text among numbers, NULL in formulas, and omitted groups. */
export function listAssumptions({ request, plan, catalog }: PlannedRequest): string[] {
  const lowest = plan.order && !plan.order.descending && plan.limit !== undefined ? [plan.order.ref] : [];
  const zeroSensitive = [
    ...plan.measures.filter(({ aggregate }) => aggregate === "avg" || aggregate === "min"),
    ...lowest,
  ];
  const columns = new Set(
    zeroSensitive
      .filter((ref) => ref.aggregate !== "count" && catalog.isQuantity(ref))
      .map((ref) => catalog.getColumn(ref)),
  );
  const zeros = [...columns]
    .filter(({ zeroShare, distinct = 0 }) => zeroShare >= 0.05 && distinct > 10)
    .map(
      ({ words, zeroShare }) =>
        `${Math.round(zeroShare * 100)}% of all ${words} values are 0, and count as such. If 0 means unknown, add “with ${words} over 0”.`,
    );
  const mixedColumns = [...plan.measures, ...(plan.order ? [plan.order.ref] : [])]
    .filter(
      (ref) => ref.aggregate !== "count" && catalog.isQuantity(ref) && catalog.getColumn(ref).strayText === "found",
    )
    .map((ref) => `Values of ${catalog.getColumn(ref).words} that are not numbers are ignored.`);
  const { table, measureTests } = plan.emptyGroups ?? {};
  const droppedGroups =
    table && !measureTests ? [`${capitalize(getRowNoun(table, catalog))} with none are left out.`] : [];
  const formulas = plan.select.flatMap((ref) => listFormulaAssumptions(ref, catalog));
  const conversions = [...request.filters, ...(request.shareFilters ?? [])]
    .flat()
    .flatMap(({ conversion }) => (conversion && conversion.factor !== 1 ? describeConversion(conversion) : []));
  const weights = listReferences(request)
    .filter(({ aggregate }) => aggregate === "sum")
    .flatMap((ref) => listWeightAssumptions(ref, catalog));
  return [...zeros, ...new Set([...mixedColumns, ...formulas, ...weights, ...conversions]), ...droppedGroups];
}
