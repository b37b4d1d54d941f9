import type { ColumnReference } from "@/core/contract/lineage";
import { tokenizeStandardSql } from "@/core/sql/dialects/tokenizers";
import { isIdentifier, unquoteToken } from "@/core/sql/sql-tokens";
import type { TableSchema } from "../connection";
import { findColumnReads, findUnlistedSecrets, type NameUses, type ServerCatalog } from "./column-reads";
import { isFlatSelect, listPlainColumns } from "./token-lineage";

export interface TableRow {
  schema: string;
  table: string;
}

/** A server's catalog of the chosen schemas, as flat lists. */
export interface CatalogRows {
  defaultSchema: string;
  tables: (TableRow & { isComputed: boolean; isView: boolean; comment?: string; definition?: string })[];
  /** In their order within each table. `expression` is that of a generated column. */
  columns: (TableRow & Omit<TableSchema["columns"][number], "dependsOn"> & { expression?: string })[];
  indexes: (TableRow & TableSchema["indexes"][number] & { isPrimary: boolean })[];
  foreignKeys: (TableRow & { columns: string[]; target: TableRow; targetColumns: string[] })[];
  routines: { name: string; body: string }[];
  unlistedNames: string[];
}

export function formatTableName({ schema, table }: TableRow, defaultSchema: string): string {
  return schema === defaultSchema ? table : `${schema}.${table}`;
}

export function buildCatalog(rows: CatalogRows, findNameUses: (sql: string) => NameUses): ServerCatalog {
  const { defaultSchema } = rows;
  const getName = (row: TableRow): string => formatTableName(row, defaultSchema);
  const [columns, indexes, foreignKeys] = [
    Map.groupBy(rows.columns, getName),
    Map.groupBy(rows.indexes, getName),
    Map.groupBy(rows.foreignKeys, getName),
  ];
  // A table with no readable column is omitted.
  const tableRows = rows.tables.filter((row) => columns.has(getName(row)));
  const tables = tableRows.map((row): TableSchema => {
    const name = getName(row);
    const tableIndexes = indexes.get(name) ?? [];
    return {
      name,
      id: row.schema === defaultSchema ? { name: row.table } : { schema: row.schema, name: row.table },
      kind: row.isView ? "view" : "table",
      isComputed: row.isComputed,
      definition: (row.isComputed && row.definition) || undefined,
      comment: row.comment || undefined,
      columns: (columns.get(name) ?? []).map(({ schema, table, expression, comment, ...column }) => ({
        ...column,
        comment: comment || undefined,
        dependsOn: expression ? findGeneratedSources(expression, name, columns.get(name) ?? []) : undefined,
      })),
      primaryKey: tableIndexes.find(({ isPrimary }) => isPrimary)?.columns ?? [],
      indexes: tableIndexes.flatMap(({ name, columns, unique, isPrimary }) =>
        isPrimary ? [] : { name, columns, unique },
      ),
      foreignKeys: (foreignKeys.get(name) ?? [])
        .filter(({ target }) => columns.has(getName(target)))
        .map((key) => ({
          from: { table: name, columns: key.columns },
          to: { table: getName(key.target), columns: key.targetColumns },
          inferred: false,
        })),
    };
  });
  const routineWords = new Map<string, Set<string>>();
  for (const { name, body } of rows.routines) {
    const words = routineWords.getOrInsert(name.toLowerCase(), new Set());
    for (const [word] of body.toLowerCase().matchAll(/[\p{L}\d_]+|(?<=["`])[^"`\n]+(?=["`])/gu)) words.add(word);
  }
  const unlistedNames = new Set(rows.unlistedNames.map((name) => name.toLowerCase()));
  const catalog = { defaultSchema, tables, routineWords, unlistedNames };
  for (const [index, table] of tables.entries()) {
    const definition = tableRows[index]?.definition;
    if (definition) addViewSources(table, definition, catalog, findNameUses);
  }
  resolveTransitiveSources(tables);
  return catalog;
}

function findGeneratedSources(expression: string, table: string, columns: { name: string }[]): ColumnReference[] {
  const names = new Set(tokenizeStandardSql(expression).filter(isIdentifier).map(unquoteToken));
  return columns.flatMap(({ name: column }) => (names.has(column) ? { table, column } : []));
}

/** A view's column depends on everything that the view reads, unless it repeats one stored column. */
function addViewSources(
  view: TableSchema,
  definition: string,
  catalog: ServerCatalog,
  findNameUses: (sql: string) => NameUses,
): void {
  const uses = findNameUses(definition);
  const otherTables = catalog.tables.filter((table) => table !== view);
  const listedReads = findColumnReads(uses, { ...catalog, tables: otherTables });
  const reads = [...listedReads, ...findUnlistedSecrets(uses.names, listedReads)];
  const tokens = tokenizeStandardSql(definition);
  const plainColumns = isFlatSelect(tokens) ? listPlainColumns(tokens) : [];
  for (const [index, column] of view.columns.entries()) {
    const source = plainColumns.length === view.columns.length ? plainColumns[index] : undefined;
    column.dependsOn = source === undefined ? reads : reads.filter(({ column }) => column.toLowerCase() === source);
    if (source !== undefined && column.dependsOn.length === 1) column.typeOrigin = column.dependsOn[0];
  }
}

/** Adds the sources of each source, for views over views and over generated columns. */
function resolveTransitiveSources(tables: TableSchema[]): void {
  const getKey = ({ table, column }: ColumnReference): string => `${table}\0${column}`;
  const directSources = new Map(
    tables.flatMap(({ name: table, columns }) =>
      columns.map(({ name: column, dependsOn = [] }) => [getKey({ table, column }), dependsOn] as const),
    ),
  );
  for (const column of tables.flatMap(({ columns }) => columns)) {
    if (!column.dependsOn) continue;
    const sources = new Map(column.dependsOn.map((source) => [getKey(source), source]));
    for (const key of sources.keys()) {
      for (const source of directSources.get(key) ?? []) sources.set(getKey(source), source);
    }
    column.dependsOn = [...sources.values()];
  }
}
