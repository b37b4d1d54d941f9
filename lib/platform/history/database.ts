import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type BetterSqlite from "better-sqlite3";
import { readFormatVersion } from "@/core/contract/stored-format";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getSettings } from "@/lib/platform/settings";
import { compressionFunctions } from "./compression";
import { migrations } from "./migrations";

export type HistoryDatabase = BetterSqlite.Database;

const maxRetainedWalBytes = 4 * 2 ** 20;

const state = getProcessSingleton<{ database?: HistoryDatabase; statements: Map<string, BetterSqlite.Statement> }>(
  "history",
  () => ({ statements: new Map() }),
);

/** The app's own records: threads, accounts, notes and the rest. */
export function getHistoryDatabase(): HistoryDatabase {
  state.database ??= openHistory(getSettings().dataDir);
  return state.database;
}

/** Returns a prepared statement, cached by `sql`. */
export function prepareStatement<Row = unknown>(sql: string): BetterSqlite.Statement<unknown[], Row> {
  const prepared = state.statements.getOrInsertComputed(sql, () => getHistoryDatabase().prepare(sql));
  return prepared as BetterSqlite.Statement<unknown[], Row>;
}

export function runInTransaction<Result>(callback: () => Result): Result {
  return getHistoryDatabase().transaction(callback).immediate();
}

/** Returns the space of deleted rows to the file system, without waiting for another process's read. */
export function checkpointHistory(): void {
  getHistoryDatabase().pragma("wal_checkpoint(PASSIVE)");
}

export function openHistory(dataDir: string): HistoryDatabase {
  // Loaded at run time to bypass the bundler: `npm pack` drops the symlink that Next creates for a native module.
  const load = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  const Database = load("better-sqlite3") as typeof BetterSqlite;
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const database = new Database(join(dataDir, "history.sqlite"));
  try {
    const isCurrent = readFormatVersion(database, migrations.length) === migrations.length;
    // It holds conversations and keys. SQLite gives its log the same mode.
    if (!isCurrent) chmodSync(database.name, 0o600);
    database.pragma("journal_mode = WAL");
    // Committed transactions must survive power loss.
    database.pragma("synchronous = FULL");
    database.pragma(`journal_size_limit = ${maxRetainedWalBytes}`);
    for (const [name, run] of Object.entries(compressionFunctions))
      database.function(name, run as (value: unknown) => unknown);
    if (!isCurrent) applyMigrations(database);
    // The file then shrinks when rows are deleted. An existing file takes the setting only through VACUUM.
    if (database.pragma("auto_vacuum", { simple: true }) === 0) database.exec("PRAGMA auto_vacuum = FULL; VACUUM");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function applyMigrations(database: HistoryDatabase): void {
  const applyMissing = database.transaction(() => {
    // Counted again under the lock, since another process may have just done this.
    for (const sql of migrations.slice(readFormatVersion(database, migrations.length))) database.exec(sql);
    database.pragma(`user_version = ${migrations.length}`);
  });
  applyMissing.immediate();
}
