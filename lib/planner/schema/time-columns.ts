import type { TimeUnit } from "@/core/sql/functions";
import type { Period, Reference } from "../request";
import type { Catalog } from "./catalog";
import type { CatalogColumn } from "./catalog-table";

export const weekdayNames = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** The unit that gives a line chart a readable number of points. */
export function chooseTimeUnit({ min, max, kind }: CatalogColumn): TimeUnit {
  const dayCount = (Date.parse(String(max)) - Date.parse(String(min))) / 86_400_000;
  return kind !== "date" || dayCount >= 1100 ? "year" : dayCount < 70 ? "day" : "month";
}

/** The last day of `dates`, if it is known and not after `today`. A sample's maximum may be far too early. */
export function findLastDay(catalog: Catalog, dates: CatalogColumn[], today: string): string {
  const lastDays = dates
    .filter(({ kind }) => kind === "date")
    .map(({ ref, max, words }) => {
      const isUnknown = catalog.getTable(ref.table).estimated || /birth/.test(words);
      return (!isUnknown && /^\d{4}-\d\d-\d\d/.exec(String(max))?.[0]) || today;
    });
  const lastDay = lastDays.sort().at(-1) ?? today;
  return lastDay < today ? lastDay : today;
}

/** A column of years cannot be tested for a month. */
export function canStorePeriod(column: CatalogColumn, { from, until }: Period): boolean {
  // "Born in March" is not about the latest March.
  if (/birth/.test(column.words) && from && from > String(column.max)) return false;
  return column.kind === "date" || (column.isTime && [from, until].every((day) => !day || day.endsWith("-01-01")));
}

/** Returns undefined if the column is coarser than `unit`. */
export function toTimeBucket(column: CatalogColumn, unit: TimeUnit): Reference | undefined {
  if (column.kind === "date" || unit === "decade") return { ...column.ref, unit };
  return unit === "year" ? column.ref : undefined;
}

/** Whether a four-digit number that is compared with `column` can be a year. */
export function canStoreYears({ isTime, words, min, max, samples }: CatalogColumn): boolean {
  const isYearRange = Number(min ?? samples[0]) >= 1800 && Number(max ?? samples[0]) < 2200;
  return isTime || /year|date|season/.test(words) || (isYearRange && samples.length > 0);
}
