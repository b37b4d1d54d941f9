import { decline } from "../decline";
import { isRows } from "../request";
import type { Catalog } from "../schema/catalog";
import { getTermReference, isKind, isLink, type Term } from "../terms";

/** The state of the left-to-right pass over `terms`. */
export interface ParseCursor {
  catalog: Catalog;
  terms: Term[];
  position: number;
  /** The term at `position + step`. */
  peek(step: number): Term | undefined;
  /** The table named last. */
  focus?: string;
  /** Whether a column named here is one to show: at the start, and after "and" or "show". */
  isInOutputList: boolean;
}

export function isModifier(term: Term | undefined): boolean {
  return isKind(term, "top", "peak", "distinct", "common");
}

/** The table in "the name and age of the customer", seen from one of its columns. */
function findOwnerTable({ terms, position }: ParseCursor): string | undefined {
  const [link, ...rest] = terms.slice(
    terms.findIndex((term, index) => index > position && !isKind(term, "and", "column", "measure")),
  );
  const owner = isLink(link, "of", "in")
    ? rest.find((term) => !isModifier(term))
    : isKind(link, "group")
      ? link
      : undefined;
  return (owner?.kind === "table" || owner?.kind === "group") && isRows(owner.ref) ? owner.ref.table : undefined;
}

/** In "customers by sales in 2025" and "orders per employee in 2025", the year is that of the rows that are summed up. */
function findMeasuredTable({ terms, position, catalog }: ParseCursor): string | undefined {
  const refs = terms.slice(0, position).flatMap((term) => getTermReference(term) ?? []);
  const tables = refs
    .filter((ref) => !ref.column || ref.aggregate || catalog.isQuantity(ref))
    .map(({ table }) => table);
  return tables.findLast((table) => !tables.some((other) => other !== table && catalog.listParents(other).has(table)));
}

/** A column most likely belongs to the table that it is said to be of, or else to the one named last. */
export function getAttachmentCost(term: Term, cursor: ParseCursor, subject: string | undefined): number {
  const { peek, focus, catalog } = cursor;
  const ref = getTermReference(term);
  if (ref?.column === undefined || term.kind === "key") return 0;
  const { words, join, nullShare } = catalog.getColumn(ref);
  const isVacuous = term.kind === "filter" && term.filter[0].test.type === "missing" && nullShare === 0;
  // A count of a unique column is a count of rows, which is the plainer reading.
  if (ref.aggregate === "count" && catalog.soleTable && !catalog.getColumn(ref).repeats) return 0.4;
  const isOutput = isKind(term, "column", "measure");
  const owner = isOutput ? findOwnerTable(cursor) : undefined;
  const dated = ref.guessed && !isOutput ? findMeasuredTable(cursor) : undefined;
  // A line item has the date of its order.
  if (dated && catalog.findTimeColumn(dated)?.ref.table === ref.table) return 0;
  const expected = owner ?? dated ?? (isOutput && !isKind(peek(-1), "table") ? subject : undefined) ?? focus;
  if (expected === undefined || expected === ref.table) return isVacuous ? 0.7 : 0;
  const isBare = term.kind === "column" && term.bare && !(join?.to.table === expected && !catalog.isLabel(ref));
  const hasOwn = !join && catalog.getTable(expected).columns.some((column) => column.words === words && !column.join);
  if (owner && (hasOwn || isBare) && !(catalog.isLabel(ref) && catalog.isLabelledBy(expected, ref.table))) decline();
  return (isVacuous ? 0.7 : 0) + (isBare || dated ? 1 : ref.table === subject ? 0.25 : 0.35);
}
