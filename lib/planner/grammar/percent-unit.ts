import { isKind, isLink, type Term } from "../terms";

/**
 * Removes a "percent" that is only the unit of the change or rate in `terms`, which is a percentage already:
 * "growth %", "refund rate by region in percent". In "change in percent of orders", it is a share and stays.
 */
export function removePercentUnit(terms: Term[], measureKind: "change" | "rate"): void {
  const index = terms.findIndex((term) => term.kind === "share" && term.mayBeUnit);
  if (index < 0 || !terms.some(({ kind }) => kind === measureKind)) return;
  const [previous, next] = [terms[index - 1], terms[index + 1]];
  const hasPreposition = isLink(previous, "in");
  const isUnit = hasPreposition
    ? isKind(next, "ask", "and", "by", "each", undefined)
    : isKind(previous, measureKind) &&
      (measureKind === "rate" || !(isKind(next, "test", "filter", "column", "table", "not") || isLink(next, "of")));
  if (isUnit) terms.splice(index - Number(hasPreposition), 1 + Number(hasPreposition));
}
