import type { Reference } from "../request";
import { type DurationUnit, secondsPerUnit } from "../terms";
import type { Catalog } from "./catalog";
import type { CatalogColumn, CatalogTable } from "./catalog-table";
import { completionName, deadlineName } from "./column-names";

const unitName = /\b(millisecond|second|minute|hour|day|night|week|month|year|age|minimum(?=$))s?\b/;
/** Durations of one part of a row's process. */
const partialDurationName = /\b(wait|delay|late|idle|hold|break|overtime)/;

/** The unit of a column of durations, from the semantic model or else from its name. */
export function getDurationUnit({ unit, words }: CatalogColumn): DurationUnit | undefined {
  if (unit?.type === "duration") return unit.unit;
  const name = unitName.exec(words)?.[1];
  return name?.replace("night", "day").replace("age", "year").replace("minimum", "minute") as DurationUnit | undefined;
}

/** The days from the date `start` to the date `end`. It belongs to the finer of their tables. */
export function createInterval(start: Reference, end: Reference, catalog: Catalog): Reference {
  return {
    table: catalog.listParents(start.table).has(end.table) ? start.table : end.table,
    column: `days from ${catalog.getColumn(start).words} to ${catalog.getColumn(end).words}`,
    formula: { operator: "days", operands: [end, start] },
  };
}

/** `ref` in `unit`, or undefined if it is not a duration with a known unit. */
export function convertDuration(ref: Reference, unit: DurationUnit, catalog: Catalog): Reference | undefined {
  const column = catalog.getColumn(ref);
  const storedUnit = getDurationUnit(column);
  if (!storedUnit || storedUnit === unit) return storedUnit && ref;
  return {
    table: ref.table,
    column: ref.formula?.operator === "days" ? column.words.replace("day", unit) : `${column.words} in ${unit}s`,
    formula: { operator: "*", operands: [ref, secondsPerUnit[storedUnit] / secondsPerUnit[unit]] },
  };
}

/** The intervals from a row's main date to each date that completes it and whose name contains `endText`. */
export function listIntervals(table: CatalogTable, catalog: Catalog, endText = ""): Reference[] {
  const ends = table.columns.filter(
    ({ kind, words }) =>
      kind === "date" && completionName.test(words) && !deadlineName.test(words) && words.includes(endText),
  );
  const [start] = catalog.listMainDates(table, (column) => column.kind === "date" && !ends.includes(column));
  return start ? ends.map(({ ref }) => createInterval(start.ref, ref, catalog)) : [];
}

/** The columns that may hold the whole duration of a row. */
export function listStoredDurations({ columns }: CatalogTable, catalog: Catalog): Reference[] {
  return columns
    .filter(
      ({ ref, unit, words }) => unit?.type === "duration" || (/\bduration$/.test(words) && catalog.isQuantity(ref)),
    )
    .filter(({ words }) => !partialDurationName.test(words))
    .map(({ ref }) => ref);
}
