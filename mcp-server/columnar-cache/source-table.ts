import type { Database } from "better-sqlite3";
import { getKeyword, unquoteToken } from "@/core/sql/sql-tokens";
import { splitTableDefinition } from "../connectors/sqlite/tables";
import { foldName, rejectQuery } from "./syntax/syntax-tree";
import type { StoredTable } from "./translate/scope";
import { getAffinity } from "./translate/value";

export type TableStructure = Pick<StoredTable, "name" | "columns" | "hasRowid" | "rowidAlias" | "hasDescendingIndex">;

// A runner opens a new connection whenever a database changes.
const structures = new WeakMap<Database, Map<string, TableStructure>>();

/** Rejects the query unless `name` is an ordinary table whose text sorts as it does in DuckDB. */
export function getTableStructure(database: Database, name: string): TableStructure {
  return structures
    .getOrInsertComputed(database, () => new Map())
    .getOrInsertComputed(name, () => readStructure(database, name));
}

function readStructure(database: Database, requestedName: string): TableStructure {
  const selectAll = <Row>(sql: string): Row[] => database.prepare<[string], Row>(sql).all(requestedName);
  // A second entry is a temporary view that hides the table.
  const [table, ...others] = selectAll<{ name: string; type: string; wr: number; strict: number }>(
    "SELECT * FROM pragma_table_list(?)",
  );
  const [definition] = selectAll<{ sql: string }>(
    "SELECT sql FROM main.sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE",
  );
  if (table?.type !== "table" || !definition || others.length > 0)
    return rejectQuery(`${requestedName} is not a table.`);
  if (database.pragma("encoding", { simple: true }) !== "UTF-8") rejectQuery("The database is in UTF-16.");

  const columns = selectAll<{ name: string; type: string; pk: number }>("SELECT * FROM pragma_table_xinfo(?)");
  const indexColumns = selectAll<{ origin: string; desc: number }>(
    "SELECT origin, desc FROM pragma_index_list(?) AS list, pragma_index_xinfo(list.name)",
  );
  const collatedNames = listCollatedColumns(definition.sql);
  // Any other primary key has an index.
  const keyColumn = indexColumns.some(({ origin }) => origin === "pk") ? undefined : columns.find(({ pk }) => pk > 0);
  return {
    name: table.name,
    columns: columns.map(({ name, type }) => ({
      name: foldName(name),
      affinity: table.strict && /^any$/i.test(type) ? "none" : getAffinity(type),
      hasCollation: collatedNames.has(foldName(name)),
    })),
    hasRowid: table.wr === 0,
    rowidAlias: keyColumn && foldName(keyColumn.name),
    hasDescendingIndex: indexColumns.some(({ desc }) => desc === 1),
  };
}

/** No PRAGMA reports a column's collation. */
function listCollatedColumns(createSql: string): Set<string> {
  const definitions = splitTableDefinition(createSql).filter((definition) =>
    definition.some(
      (token, index) => getKeyword(token) === "COLLATE" && getKeyword(definition[index + 1]) !== "BINARY",
    ),
  );
  return new Set(definitions.flatMap(([name]) => (name ? foldName(unquoteToken(name)) : [])));
}
