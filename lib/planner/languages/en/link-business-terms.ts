import { joinTokens, type Link, type LinkContext, listSpans } from "../../links/link";
import type { Term } from "../../terms";
import { listEventTables, toEventCount } from "./business-concepts";
import { businessTerms } from "./business-terms";
import { readNumber } from "./numbers";

/** Links general business terms to the columns, formulas and conditions that they mean in this schema. */
export function linkBusinessTerms({ tokens, catalog }: LinkContext): Link[] {
  const links: Link[] = [];
  for (const { from, to, span } of listSpans(tokens, 5)) {
    const phrase = joinTokens(span);
    for (const [pattern, resolve, cost = 0.3] of businessTerms) {
      for (const terms of pattern.test(phrase) ? resolve(catalog, phrase) : []) {
        const [first] = terms;
        const isStored = first?.kind === "column" && !first.ref.formula && phrase === "who";
        links.push({
          from,
          to,
          terms,
          cost,
          spelling: isStored ? `Which ${catalog.getColumn(first.ref).words}` : undefined,
        });
      }
    }
    // "Ordered more than once" counts the events of each row.
    const count = /^(once|twice|\S+ times?)$/.test(phrase)
      ? phrase.startsWith("multiple")
        ? 1
        : readNumber(span)?.value
      : undefined;
    for (const table of count === undefined ? [] : listEventTables(catalog)) {
      const comparison: Term[] = phrase.startsWith("multiple") ? [{ kind: "compare", comparison: ">" }] : [];
      links.push({
        from,
        to,
        cost: 0.6,
        terms: [...comparison, { kind: "number", value: count ?? 0 }, toEventCount(catalog, table)],
      });
    }
  }
  return links;
}
