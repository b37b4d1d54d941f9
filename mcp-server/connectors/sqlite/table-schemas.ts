import type { Database } from "better-sqlite3";
import type { Join, TableProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import { quoteIdentifier } from "@/core/sql/quote";
import { getKeyword, tokenizeSql } from "@/core/sql/sql-tokens";
import type { TableSchema } from "../connection";
import { findGeneratedDependencies, findViewDependencies } from "./column-dependencies";
import { parseDdlAnnotations } from "./ddl-annotations";
import { getSqliteErrorCode } from "./sqlite-errors";
import { prepareCached } from "./statement-cache";
import { findRowidAlias, listTables, type TableEntry } from "./tables";

interface ColumnRow {
  name: string;
  type: string;
  notnull: number;
  pk: number;
  hidden: number;
}

/** A broken view, or a virtual table whose module is missing, is listed with `error` and no columns. */
export function readTableSchemas(database: Database): TableSchema[] {
  const entries = listTables(database);
  const tables = entries.map((entry): TableSchema => {
    const { name, kind, sql } = entry;
    const isComputed = kind === "view" || (kind === "virtual" && /\bcontent\s*=/i.test(sql));
    const table = { id: { name }, name, kind, isComputed, columns: [], primaryKey: [], indexes: [], foreignKeys: [] };
    try {
      return { ...table, ...readStructure(database, entry, isComputed ? entries : undefined) };
    } catch (error) {
      // A database-wide error, such as a lock, must not be cached as one table's error.
      if (!/^SQLITE_(?:ERROR|CORRUPT)/.test(getSqliteErrorCode(error))) throw error;
      return { ...table, error: (error as Error).message };
    }
  });
  const storedTables = tables.filter(({ isComputed, error }) => !isComputed && !error);
  for (const table of storedTables) table.foreignKeys = readForeignKeys(database, table, storedTables);
  return tables;
}

/** `sourceTables` is given for a computed table, whose columns are traced to them. */
function readStructure(database: Database, entry: TableEntry, sourceTables?: TableEntry[]): Partial<TableSchema> {
  const { name, kind, sql, withoutRowid } = entry;
  const readableColumns = database.prepare(`SELECT * FROM ${quoteIdentifier(name)}`).columns();
  const rows = prepareCached<ColumnRow>(
    database,
    `SELECT * FROM pragma_table_xinfo(?${kind === "view" ? "" : ", 'main'"}) WHERE hidden != 1`,
  ).all(name);
  // A shadow table has no rowid, and omits the generated columns that cannot be computed.
  const isShadowed = prepareCached(database, "SELECT 1 FROM temp.sqlite_schema WHERE name = ?").get(name) !== undefined;
  const omittedRows = rows.filter((row) => isShadowed && !findByName(readableColumns, row.name));
  const omissions = omittedRows.map((row) => `${row.name} is left out: it calls an unknown function.`);
  const annotations = parseDdlAnnotations(sql, kind);
  const dependencies = sourceTables
    ? findViewDependencies(database, name, sourceTables)
    : findGeneratedDependencies(entry, rows);
  const keyRows = rows.filter((row) => row.pk > 0).sort((first, second) => first.pk - second.pk);
  return {
    columns: rows
      .map((row, index) => ({
        name: row.name,
        type: row.type,
        notNull: row.notnull > 0,
        ...annotations.columns.get(row.name.toLowerCase()),
        ...dependencies[index],
      }))
      .filter((column) => !findByName(omittedRows, column.name)),
    primaryKey: keyRows.map((row) => row.name),
    indexes: readIndexes(database, name),
    comment: [annotations.comment, ...omissions].filter(Boolean).join(" ") || undefined,
    definition: kind === "view" ? getViewDefinition(sql) : undefined,
    rowId: kind === "table" && !withoutRowid && !isShadowed ? findRowidAlias(rows) : undefined,
  };
}

/** A view that renames its columns in a list is written as a CTE with that list. */
function getViewDefinition(sql: string): string | undefined {
  const tokens = tokenizeSql(sql);
  const first = tokens.find((token) => token.text === "(" || getKeyword(token) === "AS");
  if (first?.text !== "(") return first && sql.slice(first.end);
  const as = tokens.find((token) => getKeyword(token) === "AS");
  return as && `WITH asklite_view${sql.slice(first.start, as.end)} (${sql.slice(as.end)}\n) SELECT * FROM asklite_view`;
}

function readIndexes(database: Database, table: string): TableProfile["indexes"] {
  const query = `
    SELECT list.name, list."unique" AND NOT list.partial AS isUnique,
      json_group_array(coalesce(info.name, '(expression)') ORDER BY info.seqno) AS columns
    FROM pragma_index_list(?, 'main') AS list, pragma_index_info(list.name, 'main') AS info
    GROUP BY list.name`;
  const rows = prepareCached(database, query).all(table) as { name: string; isUnique: number; columns: string }[];
  return rows.map(({ name, isUnique, columns }) => ({ name, columns: JSON.parse(columns), unique: isUnique > 0 }));
}

interface ForeignKeyRow {
  id: number;
  table: string;
  from: string;
  to: string | null;
}

/** Reads a table's foreign keys, skipping those whose parent table or columns do not exist. */
function readForeignKeys(database: Database, table: TableSchema, tables: TableSchema[]): Join[] {
  const rows = prepareCached(database, "SELECT * FROM pragma_foreign_key_list(?, 'main') ORDER BY seq").all(
    table.name,
  ) as ForeignKeyRow[];
  const joins = new Map<string, Join>();
  for (const parts of Map.groupBy(rows, ({ id }) => id).values()) {
    const parent = findByName(tables, parts[0]?.table ?? "");
    if (!parent) continue;
    const columns = parts.map((part, index) =>
      part.to === null ? parent.primaryKey[index] : findByName(parent.columns, part.to)?.name,
    );
    if (!columns.every((column) => column !== undefined)) continue;
    const from = { table: table.name, columns: parts.map((part) => part.from) };
    const join = { from, to: { table: parent.name, columns }, inferred: false };
    joins.set(JSON.stringify(join), join);
  }
  return [...joins.values()].reverse();
}
