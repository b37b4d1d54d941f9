import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { afterAll } from "vitest";

const root = realpathSync(mkdtempSync(join(tmpdir(), "asklite-test-")));
afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

/** Creates an empty directory that is removed after the test file finishes. */
export function createTempDirectory() {
  return mkdtempSync(join(root, "folder-"));
}

/** Runs `sql` on a SQLite file, creating it if needed, and returns its path. */
export function makeDatabase(sql: string, name = "shop.db", directory = createTempDirectory()) {
  const path = join(directory, name);
  mkdirSync(dirname(path), { recursive: true });
  new Database(path).exec(`PRAGMA synchronous = OFF; ${sql}`).close();
  return path;
}
