import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import type { Connection } from "../../connectors/connection";
import { engineTraits } from "../../connectors/engine-traits";
import { makeDisposable } from "../../connectors/sqlite/make-disposable";
import { getSqliteErrorCode } from "../../connectors/sqlite/sqlite-errors";
import { withFileLock } from "../../sources/lock";
import { ignoreTableError } from "../select-rows";
import { valueIndexDdl, valueIndexVersion } from "./index-format";
import { planQuickIndex, type ValueIndexTable } from "./index-plan";
import { ValueIndexWriter } from "./index-writer";
import { readAllValues, readQuickValues } from "./read-text-values";

// A source has two index files. The quick one is updated in place, a table at a time, before a lookup; it holds small
// tables and samples of the others. The deep one holds the others in full, and is rebuilt in the background.

/** The directory of a source's index files, and the current version of each table that has text to index. */
export interface ValueIndexTarget {
  directory: string;
  versions: [table: string, version: string][];
}

interface IndexedTable {
  version: string;
  isComplete: boolean;
}

export type IndexFile = Database.Database & Disposable & { tables: Map<string, IndexedTable> };
type Depth = "quick" | "deep";

const getIndexPath = (directory: string, depth: Depth): string => join(directory, `values-${depth}.sqlite`);

export function isCorruptionError(error: unknown): boolean {
  return /^SQLITE_(?:CORRUPT|NOTADB)/.test(getSqliteErrorCode(error));
}

export function deleteIndex(directory: string, depth: Depth): void {
  for (const suffix of ["-journal", ""]) rmSync(getIndexPath(directory, depth) + suffix, { force: true });
}

/** Returns undefined for a missing, corrupt or incompatible index, which is then rebuilt. */
export function openIndex(directory: string, depth: Depth): IndexFile | undefined {
  const path = getIndexPath(directory, depth);
  if (!existsSync(path)) return undefined;
  // Writable, so that SQLite can roll back the update of a runner that was killed.
  const file = makeDisposable(new Database(path));
  try {
    if (file.pragma("user_version", { simple: true }) === valueIndexVersion) {
      const rows = file.prepare<[], [string, string, number]>("SELECT name, version, is_complete FROM tables").raw();
      const tables = new Map(rows.all().map(([name, version, flag]) => [name, { version, isComplete: flag === 1 }]));
      return Object.assign(file, { tables });
    }
  } catch (error) {
    if (!isCorruptionError(error)) {
      file.close();
      throw error;
    }
  }
  file.close();
  return undefined;
}

function createIndex(path: string): IndexFile {
  rmSync(path, { force: true });
  const file = makeDisposable(new Database(path));
  file.exec(`PRAGMA synchronous = OFF; BEGIN; ${valueIndexDdl}; PRAGMA user_version = ${valueIndexVersion}; COMMIT`);
  return Object.assign(file, { tables: new Map() });
}

/** Indexes `tables` in the quick index and removes dropped tables. `verifyReads` runs before anything is stored. */
export function updateQuickIndex(
  connection: Connection,
  { directory, versions }: ValueIndexTarget,
  tables: ValueIndexTable[],
  verifyReads: () => void,
): Promise<void> {
  const path = getIndexPath(directory, "quick");
  return withFileLock(`${path}.lock`, async () => {
    using index = openIndex(directory, "quick") ?? createIndex(path);
    // Another caller may have indexed them while this one waited for the lock.
    const staleTables = tables.filter(({ schema, version }) => index.tables.get(schema.name)?.version !== version);
    const contents = [];
    for (const table of planQuickIndex(staleTables, engineTraits[connection.dialect.name].isRemote)) {
      const values = await readQuickValues(connection, table).catch(ignoreTableError);
      contents.push({ table, ...(values ?? { rows: [], isComplete: true }) });
    }
    verifyReads();

    // The transaction spans no `await`: a reader in this process would wait for it synchronously.
    const retainedNames = new Set(versions.map(([name]) => name));
    for (const { schema } of staleTables) retainedNames.delete(schema.name);
    const removedNames = [...index.tables.keys()].filter((name) => !retainedNames.has(name));
    const writer = new ValueIndexWriter(index.exec("PRAGMA synchronous = OFF"), removedNames);
    for (const { table, rows, isComplete } of contents) writer.addTable(table, isComplete)(rows);
    writer.commit();
  });
}

/** Replaces the deep index with one of the `tables` that the quick index does not hold in full. */
export function rebuildDeepIndex(
  connection: Connection,
  directory: string,
  tables: ValueIndexTable[],
  verifyReads: () => void,
): Promise<void> {
  const path = getIndexPath(directory, "deep");
  const listMissingTables = (depth: Depth, candidates: ValueIndexTable[]): ValueIndexTable[] => {
    using index = openIndex(directory, depth);
    return candidates.filter(({ schema, version }) => {
      const indexed = index?.tables.get(schema.name);
      return indexed?.version !== version || !indexed.isComplete;
    });
  };
  return withFileLock(`${path}.lock`, async () => {
    const largeTables = listMissingTables("quick", tables);
    // Another process may have built it while this one waited for the lock.
    if (listMissingTables("deep", largeTables).length === 0) return;

    const temporaryPath = `${path}.draft`;
    try {
      using index = createIndex(temporaryPath);
      const writer = new ValueIndexWriter(index.exec("PRAGMA journal_mode = MEMORY"));
      for (const table of largeTables) {
        const addRows = writer.addTable(table, true);
        const addAllRows = async (): Promise<void> => {
          for await (const rows of readAllValues(connection, table)) addRows(rows);
        };
        await addAllRows().catch(ignoreTableError);
      }
      writer.commit();
      index.close();
      verifyReads();
      renameSync(temporaryPath, path);
    } finally {
      rmSync(temporaryPath, { force: true });
    }
  });
}
