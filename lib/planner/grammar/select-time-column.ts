import { decline } from "../decline";
import { isBucketed, isSameColumn, type Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import { isKind, type Term, type TermOf } from "../terms";

type DatedTerm = TermOf<"column" | "group" | "period" | "test"> & { ref: Reference };

/** Whether `term` is a period, a time bucket or a time part whose date column the question does not name. */
function hasImpliedDate(term: Term): term is DatedTerm {
  const ref = "ref" in term ? term.ref : undefined;
  return ref?.guessed === true && (term.kind === "period" || isBucketed(ref));
}

/**
 * In "monthly revenue, by ship date", the last words select the date column of the time bucket and add no grouping.
 * Moves every implied date in `terms` to that column.
 */
export function selectTimeColumn(terms: Term[], catalog: Catalog): void {
  const index = terms.findIndex(
    (term, position) =>
      term.kind === "column" &&
      isKind(terms[position - 1], "by") &&
      isKind(terms[position + 1], "ask", "and", undefined) &&
      !term.ref.guessed &&
      !isBucketed(term.ref) &&
      catalog.getColumn(term.ref).kind === "date",
  );
  const [by, date] = [terms[index - 1], terms[index]];
  // In a ranking, the date is the sort key.
  if (by?.kind !== "by" || date?.kind !== "column" || terms.some((term) => isKind(term, "top", "sort", "extreme")))
    return;
  const implied = terms.filter(hasImpliedDate);
  const seriesUnit = terms.flatMap(
    (term) => ((term.kind === "change" || term.kind === "running") && term.unit) || [],
  )[0];
  const followsComma = isKind(terms[index - 2], "and");
  // "Sales in March by ship date" has one row a day.
  const isSelection = by.isBasis || seriesUnit !== undefined || implied.some(({ ref }) => ref.unit);
  if (!isSelection || (implied.length === 0 && !seriesUnit)) return;
  if (
    terms.some(
      (term) =>
        term.kind === "column" && term.verb && catalog.getColumn(term.ref).isTime && !isSameColumn(term.ref, date.ref),
    )
  )
    decline("ambiguous");
  for (const term of implied)
    terms[terms.indexOf(term)] = { ...term, ref: { ...term.ref, ...date.ref, guessed: false } };
  const bucket: Term[] = implied.length === 0 ? [{ kind: "group", ref: { ...date.ref, unit: seriesUnit } }] : [];
  const start = index - (followsComma ? 2 : 1);
  terms.splice(start, index + 1 - start, ...bucket);
}
