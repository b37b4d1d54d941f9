import type { Database } from "better-sqlite3";
import { quoteIdentifier } from "@/core/sql/quote";
import type { ExpectedColumnTypes } from "./table-scanner";

export interface ExistingTable {
  name: string;
  /** With its schema, ready for SQL. */
  qualifiedName: string;
  type: string;
  columns: { name: string; type: string; pk: number }[];
}

export function findExistingTable(db: Database, schema: string, tableName: string): ExistingTable | undefined {
  const entry = db
    .prepare<[string], { name: string; type: string }>(
      `SELECT name, type FROM ${schema}.sqlite_schema WHERE name = ? COLLATE NOCASE AND type <> 'trigger'`,
    )
    .get(tableName);
  if (!entry) return undefined;
  const columns = db
    .prepare<[string, string], ExistingTable["columns"][number]>("SELECT name, type, pk FROM pragma_table_info(?, ?)")
    .all(entry.name, schema);
  return { ...entry, qualifiedName: `${schema}.${quoteIdentifier(entry.name)}`, columns };
}

/** Returns the types that appended cells must match. For example, an existing TEXT column keeps `1.50` as text. */
export function getExpectedColumnTypes(db: Database, table: ExistingTable | undefined): ExpectedColumnTypes {
  const expectedTypes: ExpectedColumnTypes = new Map();
  for (const { name, type } of table?.columns ?? []) {
    const column = quoteIdentifier(name);
    const value = db.prepare(`SELECT ${column} FROM ${table?.qualifiedName} WHERE ${column} IS NOT NULL`).pluck().get();
    const key = name.toLowerCase();
    if (typeof value === "string" && /^\d{4}-\d\d-\d\d($|[ T]\d)/.test(value)) expectedTypes.set(key, "date");
    else if (/CHAR|CLOB|TEXT/i.test(type) && value !== undefined) expectedTypes.set(key, "text");
    else if (/INT|REAL|FLOA|DOUB|NUM|DEC/i.test(type)) expectedTypes.set(key, "number");
  }
  return expectedTypes;
}

/** The ordinary tables of `schema`, by name. */
export function listExistingTables(db: Database, schema: string): ExistingTable[] {
  return db
    .prepare<[string], string>(
      "SELECT name FROM pragma_table_list WHERE schema = ? AND type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name",
    )
    .pluck()
    .all(schema)
    .flatMap((name) => findExistingTable(db, schema, name) ?? []);
}

/** `from` is a qualified table name or a subquery. Returns 0 if it is undefined. */
export function countRows(db: Database, from: string | undefined): number {
  return from === undefined ? 0 : (db.prepare<[], number>(`SELECT count(*) FROM ${from}`).pluck().get() ?? 0);
}

export function hasColumn({ columns }: { columns: { name: string }[] }, name: string): boolean {
  return columns.some((column) => column.name.toLowerCase() === name.toLowerCase());
}

/** Returns a name for the rowid that no column of `table` shadows. */
export function getRowIdAlias(table: { columns: { name: string }[] }): string {
  return ["rowid", "_rowid_", "oid"].find((alias) => !hasColumn(table, alias)) ?? "rowid";
}

/** The number of shared columns, as a fraction of the longer column list. */
export function getColumnOverlap(table: ExistingTable, columns: { name: string }[]): number {
  return columns.filter(({ name }) => hasColumn(table, name)).length / Math.max(table.columns.length, columns.length);
}

export function listMissingColumns(table: ExistingTable, other: ExistingTable): string[] {
  return table.columns.map(({ name }) => name).filter((name) => !hasColumn(other, name));
}

/** Returns sentences about the columns that `after` adds, lacks or retypes. `isRetyped` selects the type changes to report. */
export function describeColumnChanges(
  before: ExistingTable,
  after: ExistingTable,
  isRetyped = (oldType: string, newType: string): boolean => oldType !== newType,
): string[] {
  const [added, missing] = [listMissingColumns(after, before), listMissingColumns(before, after)];
  const oldTypes = new Map(before.columns.map(({ name, type }) => [name.toLowerCase(), type]));
  return [
    ...(added.length > 0 ? [`New columns: ${added.join(", ")}.`] : []),
    ...(missing.length > 0 ? [`Columns that the file no longer has: ${missing.join(", ")}.`] : []),
    ...after.columns.flatMap(({ name, type }) => {
      const oldType = oldTypes.get(name.toLowerCase());
      return oldType && isRetyped(oldType, type) ? `${name} was ${oldType} and is now ${type}.` : [];
    }),
  ];
}

/** Describes a table of the staging database, given its qualified name. */
export function getStagedSchema(db: Database, stagedAs: string): ExistingTable {
  return findExistingTable(db, "main", stagedAs.replace("main.", "")) as ExistingTable;
}
