import type { ValueMatch } from "@/core/contract/schema";
import { createBinary, createColumn } from "@/core/sql/expressions";
import type { Connection } from "../../connectors/connection";
import { ignoreTableError, selectRows } from "../select-rows";
import { deleteIndex, type IndexFile, isCorruptionError, openIndex, type ValueIndexTarget } from "./index-files";
import { matchValues } from "./match-values";
import { createRowIdLiteral } from "./read-text-values";
import { type EntryRow, ValueIndex } from "./value-index";

export interface ValueSearch {
  texts: string[];
  /** The stems of the words in `texts` that name tables or columns. */
  schemaStems: string[];
}

export interface ValueSearchResult {
  /** The matches for each text. */
  matches: ValueMatch[][];
  /** Tables of which no index has the current version, not even a sample. */
  staleTables: string[];
  /** Tables of which no index has every current value. */
  incompleteTables: string[];
}

const getColumnsVersion = (version = ""): string => version.slice(0, version.indexOf("/"));

/** Searches both index files. `connect` is called only if entries of an outdated deep index have to be verified. */
export async function searchValueIndexes(
  target: ValueIndexTarget,
  search: ValueSearch,
  connect: () => Connection | Promise<Connection>,
): Promise<ValueSearchResult> {
  try {
    using quick = openIndex(target.directory, "quick");
    using deep = openIndex(target.directory, "deep");
    return await searchFiles(new Map(target.versions), { quick, deep }, search, connect);
  } catch (error) {
    if (!isCorruptionError(error)) throw error;
    deleteIndex(target.directory, "quick");
    deleteIndex(target.directory, "deep");
    return searchFiles(new Map(target.versions), {}, search, connect);
  }
}

async function searchFiles(
  versions: Map<string, string>,
  { quick, deep }: { quick?: IndexFile; deep?: IndexFile },
  { texts, schemaStems }: ValueSearch,
  connect: () => Connection | Promise<Connection>,
): Promise<ValueSearchResult> {
  const isCurrent = (file: IndexFile | undefined, table: string): boolean =>
    versions.has(table) && file?.tables.get(table)?.version === versions.get(table);
  const isComplete = (table: string): boolean =>
    isCurrent(deep, table) || (isCurrent(quick, table) && quick?.tables.get(table)?.isComplete === true);

  const verdicts = new Map<string, boolean>();
  const unverified = new Map<string, EntryRow>();
  const acceptDeepEntry = (entry: EntryRow): boolean => {
    const { table, column, value } = entry;
    if (isCurrent(deep, table)) return true;
    // With other columns, the entry's column may have become secret.
    const hasSameColumns =
      getColumnsVersion(deep?.tables.get(table)?.version) === getColumnsVersion(versions.get(table));
    if (isComplete(table) || !hasSameColumns || entry.rowId === null) return false;
    const key = [table, column, value].join("\0");
    if (!verdicts.has(key)) unverified.set(key, entry);
    return verdicts.get(key) ?? true;
  };
  const indexes = [
    quick && new ValueIndex(quick, ({ table }) => isCurrent(quick, table)),
    deep && new ValueIndex(deep, acceptDeepEntry),
  ].filter((index) => index !== undefined);

  // Matching is synchronous, so it is repeated until it meets only verified entries.
  for (;;) {
    const matches = texts.map((text) => matchValues(indexes, text, new Set(schemaStems)));
    if (!deep || unverified.size === 0) {
      const incompleteTables = [...versions.keys()].filter((table) => !isComplete(table));
      return { matches, incompleteTables, staleTables: incompleteTables.filter((table) => !isCurrent(quick, table)) };
    }
    const connection = await connect();
    for (const [key, entry] of unverified) verdicts.set(key, await isStillStored(connection, deep, entry));
    unverified.clear();
  }
}

async function isStillStored(connection: Connection, index: IndexFile, entry: EntryRow): Promise<boolean> {
  const [tableId, rowIdName] = index
    .prepare("SELECT table_id, row_id_name FROM tables WHERE name = ?")
    .raw()
    .get(entry.table) as [string, string];
  const rows = await selectRows(connection, {
    select: [{ expression: createColumn(entry.column) }],
    from: { type: "table", table: JSON.parse(tableId) },
    where: createBinary(createColumn(rowIdName), "=", createRowIdLiteral(entry.rowId)),
  }).catch(ignoreTableError);
  return rows?.[0]?.[0] === entry.value;
}
