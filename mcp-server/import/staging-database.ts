import { join } from "node:path";
import Database from "better-sqlite3";
import type { Limits } from "@/core/contract/limits";
import { makeDisposable } from "../connectors/sqlite/make-disposable";
import { hardeningPragmas } from "../connectors/sqlite/open";
import { RowLoader } from "./row-loader";
import { createImportDirectory } from "./temp-directory";

/** Two connections to one temporary database. They do not share locks, so use `db` only while `loader` is idle. */
export interface StagingDatabase extends AsyncDisposable {
  /** For everything but loading rows. Only this connection attaches a user's database. */
  db: Database.Database;
  loader: RowLoader;
}

export async function openStagingDatabase(limits: Limits): Promise<StagingDatabase> {
  await using resources = new AsyncDisposableStack();
  const directory = resources.use(createImportDirectory());
  const path = join(directory.path, "staging.sqlite");
  const db = resources.use(makeDisposable(new Database(path, { timeout: limits.lockWaitMs })));
  db.exec("PRAGMA page_size = 16384; PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA user_version = 1");
  // With foreign keys on, replacing a table would delete the rows that refer to it.
  db.exec(`${hardeningPragmas} PRAGMA foreign_keys = OFF`);
  const loader = resources.use(new RowLoader(path));
  // A reply shows that the loader has opened the file.
  loader.send({ sql: "" });
  await loader.waitForQueue();
  // An unlinked file stays usable while it is open, and its space is freed however the process ends.
  if (process.platform !== "win32") directory[Symbol.dispose]();
  const openResources = resources.move();
  return { db, loader, [Symbol.asyncDispose]: () => openResources.disposeAsync() };
}
