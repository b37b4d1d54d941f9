import type { Field, Unit } from "@/core/semantic/semantic-model";
import type { TimeFormat } from "@/core/semantic/time-encodings";

export const timeFormatLabels: Record<TimeFormat, string> = {
  iso: "ISO text (2025-03-31)",
  DMY: "day-first text (31/03/2025)",
  MDY: "month-first text (03/31/2025)",
  YMD: "year-first text (2025/3/31)",
  compact: "YYYYMMDD (20250331)",
  year: "a year (2025)",
  unixSeconds: "Unix seconds",
  unixMilliseconds: "Unix milliseconds",
  unixMicroseconds: "Unix microseconds",
  excelSerial: "Excel serial days",
  julianDay: "Julian days",
  webkit: "WebKit microseconds",
  coreData: "Core Data seconds",
  dotnetTicks: ".NET ticks",
  native: "the database's date type",
};

export const roleLabels: Record<Field["role"], string> = {
  measure: "Measure",
  time: "Date",
  dimension: "Category",
  identifier: "Identifier",
};

export const additivityLabels: Record<NonNullable<Field["additivity"]>, string> = {
  additive: "can be summed",
  "semi-additive": "a balance, not summed over time",
  "non-additive": "a price or rate, not summed",
};

export function describeUnit(unit: Unit): string {
  switch (unit.type) {
    case "currency":
      return unit.field ? `in the currency that ${unit.field} gives` : unit.code ? `in ${unit.code}` : "money";
    case "percent":
      return `a percentage from 0 to ${unit.scale}`;
    case "duration":
      return `in ${unit.unit}s`;
    case "other":
      return `in ${unit.label}`;
  }
}
