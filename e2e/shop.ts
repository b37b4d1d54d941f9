import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";

// One exit listener for all directories, since Node warns above ten listeners.
const root = mkdtempSync(join(tmpdir(), "asklite-e2e-"));
process.once("exit", () => rmSync(root, { recursive: true, force: true }));

/** Creates an empty directory that is removed when the worker exits. */
export function createWorkerTempDirectory(): string {
  return mkdtempSync(join(root, "folder-"));
}

export function createShopDatabase(name = "shop.db"): string {
  const path = join(createWorkerTempDirectory(), name);
  const sql = `
    CREATE TABLE orders (id INTEGER PRIMARY KEY, ship_city TEXT, total INTEGER);
    INSERT INTO orders VALUES (1, 'Zanzibar', 5), (2, 'Timbuktu', 7)`;
  new Database(path).exec(sql).close();
  return path;
}
