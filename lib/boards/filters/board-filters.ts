import { Temporal } from "temporal-polyfill";
import { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import { predicateSchema } from "@/core/semantic/query-schema";
import type { FieldReference, Predicate } from "@/core/semantic/semantic-query";
import type { CalendarUnit, TimePeriod } from "@/core/semantic/time-period";

export interface DimensionFilter {
  /** `table.column`, or the bare name of a column or a SQL parameter. */
  key: string;
  /** A row passes if it has any of them. `null` is a missing value. An empty list filters nothing. */
  values: (string | null)[];
}

/** The state of a board that its URL holds. */
export interface BoardFilters {
  period?: TimePeriod;
  dimensions: DimensionFilter[];
  /** Drill-downs that are neither a period nor a value, such as a numeric bin. */
  conditions: Predicate[];
  refreshMinutes?: number;
}

export const noFilters: BoardFilters = { dimensions: [], conditions: [] };
export const refreshMinuteOptions = [1, 5, 15, 60];
const maxSearchLength = 8_000;

const reservedKeys = ["period", "where", "refresh"];
const missingValueText = "\\N";
const dayNames: Record<string, string> = { "this-day": "today", "last-day": "yesterday" };

export function shiftDate(date: string, days: number): string {
  return Temporal.PlainDate.from(date).add({ days }).toString();
}

/** A range is written with its last day, as users type it. Calendar periods have offset 0 or -1. */
export function formatPeriod(period: TimePeriod): string {
  if (period.type === "range") return `${period.from ?? ""}..${period.until ? shiftDate(period.until, -1) : ""}`;
  if (period.type === "trailing") return `last-${period.count}-${period.unit}s`;
  const text = `${period.offset === 0 ? "this" : "last"}-${period.unit}${period.endsToday ? "-to-date" : ""}`;
  return dayNames[text] ?? text;
}

export function parsePeriod(text: string): TimePeriod | undefined {
  if (text === "all" || text === "..") return undefined;
  const canonical = Object.keys(dayNames).find((key) => dayNames[key] === text) ?? text;
  const [, position, unit, toDate] = /^(this|last)-(day|week|month|quarter|year)(-to-date)?$/.exec(canonical) ?? [];
  if (unit) {
    const offset = position === "this" ? 0 : -1;
    return { type: "calendar", unit: unit as CalendarUnit, offset, ...(toDate && { endsToday: true }) };
  }
  const [, count, countUnit] = /^last-([1-9]\d{0,2}|1000)-(day|week|month|quarter|year)s$/.exec(text) ?? [];
  if (count) return { type: "trailing", unit: countUnit as CalendarUnit, count: Number(count) };
  const bound = z.union([z.iso.date().refine((date) => date < "9999-12-31"), z.literal("")]);
  const [from, lastDay] = z.tuple([bound, bound]).safeParse(text.split("..")).data ?? [];
  if (from === undefined || lastDay === undefined) {
    const hint = "Examples: last-month, this-year-to-date, last-30-days, 2025-01-01..2025-03-31.";
    throw new AskliteError("invalid_request", `period=${text} is not a period.`, hint);
  }
  if (lastDay && from > lastDay)
    throw new AskliteError("invalid_request", `The period starts on ${from}, after its last day, ${lastDay}.`);
  return { type: "range", from: from || undefined, until: lastDay ? shiftDate(lastDay, 1) : undefined };
}

function parseCondition(text: string): Predicate {
  try {
    return predicateSchema.parse(JSON.parse(text));
  } catch {
    throw new AskliteError("invalid_request", "The URL's `where` is not a valid condition.");
  }
}

/** Parses a URL's query string. Throws an `AskliteError` for an invalid one. */
export function parseFilters(search: string): BoardFilters {
  if (search.length > maxSearchLength) {
    const message = `The filters have ${search.length} characters; the limit is ${maxSearchLength}.`;
    throw new AskliteError("invalid_request", message);
  }
  const parameters = new URLSearchParams(search);
  const keys = [...new Set(parameters.keys())].filter((key) => key && !reservedKeys.includes(key));
  const parseValue = (text: string): string | null => (text === missingValueText ? null : text.replace(/^\\/, ""));
  return {
    period: parsePeriod(parameters.get("period") || "all"),
    dimensions: keys.map((key) => ({ key, values: parameters.getAll(key).filter(Boolean).map(parseValue) })),
    conditions: parameters.getAll("where").map(parseCondition),
    refreshMinutes: refreshMinuteOptions.find((minutes) => `${minutes}m` === parameters.get("refresh")),
  };
}

export function formatFilters({ period, dimensions, conditions, refreshMinutes }: BoardFilters): string {
  const parameters = new URLSearchParams(period && { period: formatPeriod(period) });
  for (const { key, values } of dimensions) {
    const texts = values.map((value) => value?.replace(/^\\|^$/, "\\$&") ?? missingValueText);
    for (const text of texts.length > 0 ? texts : [""]) parameters.append(key, text);
  }
  for (const condition of conditions) parameters.append("where", JSON.stringify(condition));
  if (refreshMinutes) parameters.set("refresh", `${refreshMinutes}m`);
  return parameters.toString();
}

/** Only the parts that change results. */
export function getActiveFilters({ period, dimensions, conditions }: BoardFilters): BoardFilters {
  return { period, dimensions: dimensions.filter(({ values }) => values.length > 0), conditions };
}

export function getFieldKey({ entity, name }: Omit<FieldReference, "type">): string {
  return `${entity}.${name}`;
}

export function getColumnName(key: string): string {
  return key.replace(/^.*\.(?=.)/, "");
}

export function toParameterName(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, "_");
}

/** The filter `sales.Ship Mode` sets `:ship_mode` and `:sales_ship_mode`. */
export function setsParameter(key: string, parameterName: string): boolean {
  return [key, getColumnName(key)].some((text) => toParameterName(text) === parameterName);
}

/** One label for each filter, as shown in a tile's "Not filtered by" note. */
export function listFilterLabels({ period, dimensions, conditions }: BoardFilters): string[] {
  const keys = dimensions.map(({ key }) => getColumnName(key));
  return [...(period ? ["period"] : []), ...keys, ...(conditions.length > 0 ? ["the selection"] : [])];
}
