import type { Cell, Column, Rows } from "@/core/contract/rows";
import type { ColumnInfo } from "@/core/contract/value-format";
import { splitIdentifier } from "@/core/text/words";

/** What a result's column is for. It decides how the column is formatted and where it can go on a chart. */
export type ColumnRole = "id" | "year" | "time" | "measure" | "category" | "prose" | "other";

export type ResultTable = Pick<Rows, "columns" | "rows"> & { columnInfo?: ColumnInfo[] };

const idName = /(^| )(u?id|uuid|rowid|key|code|zip|zipcode|phone|sku|isbn)$|\w (no|number)$/;
const yearName = /(^| )(year|yr|decade)$/;
const periodName = /^((\w+ )?(quarter|month|week|weekday|day|hour)|(day|hour|week|month) of \w+)$/;
const aggregateName = /(^| )(count|total|sum|avg|average|mean|min|max|number of|num|n|share|percent)( |$)/;
const isoTime = /^\d{4}-(0[1-9]|1[0-2])(-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?)?$/;
const exactNumber = /^-?((?=[\d.]{16})\d+(\.\d+)?|Infinity|Inf)$/;
const proseLength = 60;

export function isAggregateName(name: string): boolean {
  return aggregateName.test(splitIdentifier(name).join(" "));
}

/** Whether `cell` is a number, including one encoded as text because a double cannot represent it. */
export function isNumeric(cell: Cell, column: Column): boolean {
  if (typeof cell === "number") return true;
  return typeof cell === "string" && exactNumber.test(cell) && !/char|text|clob/i.test(column.type);
}

/** Returns epoch milliseconds, or NaN unless `text` is an ISO time or a quarter. A time with no zone is UTC. */
export function parseIsoTime(text: string): number {
  const [, year, quarter] = /^(\d{4})[- ]?Q([1-4])$/.exec(text) ?? [];
  if (year) return Date.UTC(Number(year), 3 * (Number(quarter) - 1));
  if (!isoTime.test(text)) return Number.NaN;
  const iso = text.replace(" ", "T");
  return Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso);
}

function isYear(cell: Cell, earliest: number, latest: number): boolean {
  return /^\d{4}$/.test(String(cell)) && Number(cell) >= earliest && Number(cell) <= latest;
}

function isPeriodColumn({ name }: Column, values: Cell[]): boolean {
  const words = splitIdentifier(name).join(" ");
  const isNumbered = values.every((value) => /^\d\d?$/.test(String(value)));
  return isNumbered && periodName.test(words) && !/\bper\b/.test(words) && !isAggregateName(name);
}

/** Whether the column holds month, week or hour numbers, which are ordinal labels rather than measures. */
export function isPeriod(table: ResultTable, index: number): boolean {
  const column = table.columns[index];
  const values = getColumnValues(table, index).filter((value) => value !== null);
  return column !== undefined && isPeriodColumn(column, values);
}

function inferColumnRole(column: Column, values: Cell[], isLeadingColumn: boolean): ColumnRole {
  if (values.length === 0 || values.some((value) => typeof value === "object")) return "other";
  const name = splitIdentifier(column.name).join(" ");
  const aggregate = isAggregateName(column.name);
  if (idName.test(name) && !/^(count|number of)\b/.test(name)) return "id";
  if (yearName.test(name) && !/\b(count|per|total|sum)\b/.test(name) && values.every((v) => isYear(v, 1000, 2999))) {
    return "year";
  }
  if (isLeadingColumn && !aggregate && values.length > 1 && values.every((value) => isYear(value, 1850, 2100)))
    return "year";
  // A file that was imported by another tool often has empty text for a missing number.
  const nonEmptyValues = values.filter((value) => value !== "");
  if (nonEmptyValues.length > 0 && nonEmptyValues.every((value) => isNumeric(value, column))) {
    return isPeriodColumn(column, values) ? "category" : "measure";
  }
  if (values.every((value) => !Number.isNaN(parseIsoTime(String(value))))) return "time";
  const length = values.reduce<number>((sum, value) => sum + String(value).length, 0) / values.length;
  return length > proseLength ? "prose" : "category";
}

export function getColumnValues({ rows }: ResultTable, index: number): Cell[] {
  return rows.map((row) => row[index] ?? null);
}

/** Inferring roles scans every cell, and the chart, the grid and the layout all need them. */
const roleCache = new WeakMap<ResultTable, ColumnRole[]>();

export function getColumnRoles(table: ResultTable): ColumnRole[] {
  const roles = roleCache.get(table) ?? inferColumnRoles(table);
  roleCache.set(table, roles);
  return roles;
}

export function isTimeColumn(table: ResultTable, index: number): boolean {
  const role = getColumnRoles(table)[index];
  return role === "year" || role === "time";
}

function inferColumnRoles(table: ResultTable): ColumnRole[] {
  return table.columns.map((column, index) =>
    inferColumnRole(
      column,
      getColumnValues(table, index).filter((value) => value !== null),
      index === 0 && table.columns.length > 1,
    ),
  );
}

/** Splits a plain identifier into words; returns an expression unchanged. */
export function formatColumnTitle({ columns }: ResultTable, index: number): string {
  const name = columns[index]?.name ?? "";
  return /^\w+$/.test(name) ? splitIdentifier(name).join(" ") : name;
}

/** The columns that can name a bar, a series or a point in time. A number does so if the rows are grouped by it. */
export function listLabelColumns(table: ResultTable): number[] {
  return getColumnRoles(table).flatMap((role, column) => {
    const isLabel = role === "measure" ? table.columnInfo?.[column]?.isGroupKey : role !== "prose" && role !== "other";
    return isLabel ? column : [];
  });
}
