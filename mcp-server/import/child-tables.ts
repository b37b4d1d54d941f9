import { Readable } from "node:stream";
import type { Database } from "better-sqlite3";
import { importAnnotations } from "@/core/contract/import-annotations";
import { quoteIdentifier } from "@/core/sql/quote";
import { formatCount } from "@/core/text/format-text";
import { type ExistingTable, getRowIdAlias, hasColumn } from "./existing-table";
import { deduplicateNames, findUnusedName, normalizeImportedName } from "./layout/column-names";
import type { StagedTable } from "./merge-table";
import type { ChildList, ParentLink, RawTable } from "./raw-table";

export interface ChildTable {
  name: string;
  table: RawTable;
  /** The link column has its parent's type, whatever its own cells look like. */
  link: { column: string; type: "text" | "number" };
  note: string;
}

interface ParentTable {
  staged: StagedTable;
  table: RawTable;
  /** On append: the table in the target, and the latest staged table of the same name. */
  previousRows?: { existing?: ExistingTable; stagedTable?: ExistingTable };
}

/**
 * Returns a table for each list of child records in a staged table. `isNameReserved` tells whether another table of
 * this import has a name. The link columns are named so that the catalog infers the join. A declared foreign key would
 * need a UNIQUE parent key, and appending a record again would then fail.
 */
export function listChildTables(
  db: Database,
  parent: ParentTable,
  isNameReserved: (name: string) => boolean,
): ChildTable[] {
  const { report } = parent.staged;
  const existingChildren = listExistingChildren(db, report.name);
  const lists = (parent.table.listChildren?.() ?? []).flatMap((list) => {
    const name = findUnusedName(
      normalizeImportedName(`${report.name}_${list.column}`),
      (candidate) =>
        isNameReserved(candidate) || (!existingChildren.has(candidate.toLowerCase()) && hasTargetObject(db, candidate)),
    );
    if (existingChildren.delete(name.toLowerCase()) || !hasChildRecords(db, parent.previousRows?.existing, list))
      return { list, name };
    report.notes.push(`${list.column} has no table of its own, since it would lack the records of the earlier rows.`);
    return [];
  });
  // The rows of a child table must not outlive the parent rows that are replaced.
  const emptyChildren = parent.previousRows ? [] : [...existingChildren.values()].map(createEmptyChild);
  if (lists.length === 0) return emptyChildren;

  const { keyColumn, link, type } = linkParent(db, parent);
  const names = deduplicateNames(lists.map(({ name }) => name));
  const children = lists.map(({ list }, index): ChildTable => {
    const note = `These are the records in ${report.name}.${list.column}. ${link.column} refers to ${report.name}.${keyColumn}.`;
    return { name: names[index] as string, table: list.open(link), link: { column: link.column, type }, note };
  });
  return [...children, ...emptyChildren];
}

/** Uses the parent's `id` column if it is unique, and otherwise adds a column of row numbers. */
function linkParent(
  db: Database,
  { staged, previousRows }: ParentTable,
): { keyColumn: string; link: ParentLink; type: "text" | "number" } {
  const { stagedAs, columns, report } = staged;
  const columnNames = [...columns.map(({ name }) => name), `${report.name}_key`];
  const surrogateName = deduplicateNames(columnNames).at(-1) as string;
  const tableWithSurrogate = [previousRows?.stagedTable, previousRows?.existing].find(
    (table) => table && hasColumn(table, surrogateName),
  );
  const selectValue = (sql: string): unknown => db.prepare(sql).pluck().get();
  const rowId = getRowIdAlias(staged);

  const id = columns.find(({ name, kind }) => /^id$/i.test(name) && (kind === "integer" || kind === "text"));
  const isIdUnique = (): unknown => selectValue(`SELECT count(DISTINCT id) = count(*) FROM ${stagedAs}`);
  const key = id && !tableWithSurrogate && isIdUnique() ? id : undefined;
  if (!key) {
    const column = quoteIdentifier(surrogateName);
    const offset = tableWithSurrogate
      ? Number(selectValue(`SELECT max(${column}) FROM ${tableWithSurrogate.qualifiedName}`))
      : 0;
    db.exec(`ALTER TABLE ${stagedAs} ADD COLUMN ${column} INTEGER`);
    db.prepare(`UPDATE ${stagedAs} SET ${column} = ${rowId} + ?`).run(offset);
    columns.push({ name: surrogateName, index: columns.length, kind: "integer", decimal: "point" });
    report.columns.push({ name: surrogateName, kind: "integer", notes: ["Added to join the child tables."] });
  }
  for (const previousTable of key ? [previousRows?.existing, previousRows?.stagedTable] : []) {
    if (!previousTable || !hasColumn(previousTable, "id")) continue;
    const sql = `SELECT count(*) FROM ${stagedAs} WHERE id IN (SELECT id FROM ${previousTable.qualifiedName})`;
    const repeatedCount = Number(selectValue(sql));
    if (repeatedCount > 0)
      report.notes.push(
        `The table already has the id of ${formatCount(repeatedCount, "row")}, so child rows can join to several rows.`,
      );
  }
  const keyColumn = key?.name ?? surrogateName;
  const selectKey = db
    .prepare<[number], string>(`SELECT CAST(${quoteIdentifier(keyColumn)} AS TEXT) FROM ${stagedAs} WHERE ${rowId} = ?`)
    .pluck();
  return {
    keyColumn,
    link: { column: key ? `${report.name}_id` : surrogateName, getParentKey: (row) => selectKey.get(row) ?? null },
    type: key?.kind === "text" ? "text" : "number",
  };
}

interface ExistingChild {
  name: string;
  columns: string[];
}

/** The child tables that earlier imports created for `parentName`, by lower-case name. */
function listExistingChildren(db: Database, parentName: string): Map<string, ExistingChild> {
  const selectColumns = db.prepare<[string], string>("SELECT name FROM pragma_table_info(?, 'target')").pluck();
  const children = db
    .prepare<[string], string>("SELECT name FROM target.sqlite_schema WHERE type = 'table' AND instr(sql, ?)")
    .pluck()
    .all(importAnnotations.childList)
    .map((name) => ({ name, columns: selectColumns.all(name) }))
    .filter(
      ({ columns }) => columns[0]?.replace(/_(?:id|key(?:_\d+)?)$/, "").toLowerCase() === parentName.toLowerCase(),
    );
  return new Map(children.map((child) => [child.name.toLowerCase(), child]));
}

function createEmptyChild({ name, columns }: ExistingChild): ChildTable {
  return {
    name,
    table: { keys: columns, decimalPoint: true, notes: new Set(), batches: () => Readable.from([]) },
    link: { column: columns[0] ?? "", type: "text" },
    note: "The file no longer has any of these records.",
  };
}

function hasTargetObject(db: Database, name: string): boolean {
  return db.prepare("SELECT 1 FROM target.sqlite_schema WHERE name = ? COLLATE NOCASE").get(name) !== undefined;
}

function hasChildRecords(db: Database, table: ExistingTable | undefined, { column }: ChildList): boolean {
  if (!table?.columns.some(({ name }) => name === column)) return false;
  const sql = `SELECT 1 FROM ${table.qualifiedName} WHERE ${quoteIdentifier(column)} GLOB '[[]*{*'`;
  return db.prepare(sql).get() !== undefined;
}
