import type { Entity, Field, Unit } from "@/core/semantic/semantic-model";
import { splitIdentifier } from "@/core/text/words";
import { mergeAssumptions } from "./evidence";
import { toPhrase } from "./names";

const centsPerUnit = 100;

/** `amount` for `amount_cents`, `amountInCents` or `amount (cents)`. Empty for any other name. */
function removeCentsSuffix(name: string): string {
  if (splitIdentifier(name).at(-1) !== "cents") return "";
  return name.replace(/[\s_([]*cents[)\]]?$/i, "").replace(/(?:[\s_([]+(?:in|IN)|(?<=[a-z])In)$/, "");
}

/**
 * Adds a field in whole currency units for each column of cents. The column keeps its own field, so that a formula that
 * names it reads the stored numbers. `currency` is the unit of the table's amounts.
 */
export function addCurrencyFields(entity: Entity, currency: Unit = { type: "currency" }): void {
  const phrases = new Set(entity.fields.map(({ name }) => toPhrase(name)));
  const fields = entity.fields.flatMap((stored): Field[] => {
    const name = stored.role === "measure" && !stored.jsonPath ? removeCentsSuffix(stored.name) : "";
    const isTaken = phrases.has(toPhrase(name)) && toPhrase(name) !== toPhrase(stored.name);
    if (!name || isTaken) return [];
    const field: Field = {
      ...stored,
      name,
      label: stored.label?.replace(/(?: in)? cents$/, ""),
      column: stored.name,
      divisor: centsPerUnit,
      unit: stored.unit?.type === "currency" ? stored.unit : currency,
      assumption: mergeAssumptions(
        stored.assumption,
        `${stored.name} is read as cents, and divided by ${centsPerUnit}.`,
      ),
    };
    // The longer label keeps a question about the amount from matching both fields.
    stored.label = `${field.label ?? toPhrase(name)} stored as cents`;
    return [field];
  });
  entity.fields.push(...fields);
}

/** The field that gives the column `name` in whole currency units; `name` itself if there is none. */
export function findCurrencyField({ fields }: Entity, name: string | undefined): string | undefined {
  return fields.find(({ column, divisor }) => divisor && column === name)?.name ?? name;
}
