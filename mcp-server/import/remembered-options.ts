import type { Database } from "better-sqlite3";
import { type ReadOptions, readOptionsSchema } from "@/core/contract/import";
import { readOptionsComment } from "@/core/contract/import-annotations";
import { tokenizeSql } from "@/core/sql/sql-tokens";
import { readTableSql, rewriteTableSql } from "./annotate-table";
import type { RawTable } from "./raw-table";
import type { TableScanner } from "./table-scanner";

/** Returns the options with which the table `name` in `target` was last read. */
export function readRememberedOptions(db: Database, name: string): ReadOptions {
  const json = readOptionsComment.exec(readTableSql(db, name))?.[1];
  try {
    return json ? readOptionsSchema.parse(JSON.parse(json)) : {};
  } catch {
    // Another program can edit the comment.
    return {};
  }
}

/** Stores `options` in a DDL comment, so that they are committed, restored and copied with the table's rows. */
export function writeRememberedOptions(db: Database, name: string, options: ReadOptions): void {
  const json = JSON.stringify(options).replaceAll("*", "");
  rewriteTableSql(db, name, (original) => {
    const sql = original.replace(readOptionsComment, "");
    if (json === "{}" || /^CREATE VIRTUAL/i.test(sql)) return sql;
    const offset = tokenizeSql(sql).find(({ text }) => text === "(")?.start ?? sql.length;
    return `${sql.slice(0, offset)}/* asklite read options ${json} */ ${sql.slice(offset)}`;
  });
}

/** Merges option sets. A later set wins, except where its value is undefined. */
export function mergeReadOptions(...optionSets: (ReadOptions | undefined)[]): ReadOptions {
  const entries = optionSets.flatMap((options) => Object.entries(options ?? {}));
  return readOptionsSchema.parse(Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
}

/** Returns the date orders and decimal marks on which a scan's values depend. */
function listUsedConventions(scanner: TableScanner): { dates: Set<string>; decimal: Set<string> } {
  const used = { dates: new Set<string>(), decimal: new Set<string>() };
  for (const { index, dates, decimal } of scanner.plan()) {
    const examples = scanner.columnStatistics[index]?.examples ?? {};
    if (dates && (examples.dayFirstOnly || examples.monthFirstOnly || examples.dayOrMonthFirst)) used.dates.add(dates);
    if (decimal && (examples.pointOnly || examples.commaOnly || examples.pointOrComma)) used.decimal.add(decimal);
  }
  return used;
}

/** Returns `remembered` without the options that the scanned file contradicts. */
export function dropContradictedOptions(
  remembered: ReadOptions,
  scanner: TableScanner,
  hasExpectedColumns: boolean,
): ReadOptions {
  const used = listUsedConventions(scanner);
  const options = { ...remembered };
  for (const key of ["dates", "decimal"] as const) {
    if (used[key].values().some((value) => value !== options[key])) delete options[key];
  }
  if (!hasExpectedColumns) delete options.headerRow;
  return options;
}

/** Returns what to remember of a scan that used `options`. */
export function getOptionsToRemember(options: ReadOptions, scanner: TableScanner, table: RawTable): ReadOptions {
  const used = listUsedConventions(scanner);
  const getConvention = (key: keyof typeof used): string | undefined =>
    used[key].size > 1 ? undefined : ([...used[key]][0] ?? options[key]);
  const decimal = getConvention("decimal");
  const isFormatDefault = decimal === "point" && table.decimalPoint;
  return readOptionsSchema.parse({
    ...options,
    keepRows: options.keepRows || undefined,
    dates: getConvention("dates"),
    decimal: isFormatDefault ? undefined : decimal,
  });
}
