import { copyFileSync, readdirSync, readFileSync, renameSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";
import { withFileLock } from "../../sources/lock";

const buildNotesSql = (count) => `
  CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT);
  WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ${count})
  INSERT INTO notes SELECT i, 'note note note number' || i FROM n;`;

async function startSearchServer(path, options = {}) {
  const server = await startTestServer({ files: [path], forApp: true, ...options });
  const getStatus = async (table) =>
    (await server.call("search_indexes")).indexes.find((index) => index.table === table);
  return {
    ...server,
    getStatus,
    searchIds: async (query) => (await server.call("search", { table: "notes", query })).results.map(({ id }) => id),
    getIndexPath: () => {
      const files = readdirSync(server.dataDir, { recursive: true });
      return join(
        server.dataDir,
        files.find((name) => /search.\w+\.sqlite$/.test(name)),
      );
    },
    async runCommand(command, table = "notes") {
      await server.call("manage_index", { database: "shop", table, command });
      await vi.waitUntil(async () => (await getStatus(table)).state !== "building", { timeout: 30_000, interval: 5 });
    },
  };
}

it("matches a rebuilt index after any sequence of external edits", async () => {
  const path = makeDatabase(`
    CREATE TABLE plain (k INTEGER PRIMARY KEY, title TEXT, body TEXT);
    CREATE TABLE keyed (k TEXT, part INTEGER DEFAULT 1, title TEXT, body TEXT, PRIMARY KEY (part, k)) WITHOUT ROWID;
    CREATE VIEW bodies AS SELECT body FROM plain;`);
  const [incremental, rebuilt] = await Promise.all([startSearchServer(path), startSearchServer(path)]);
  const db = new Database(path).exec("PRAGMA synchronous = OFF");

  const key = fc.bigInt(0n, 6n);
  const text = fc.option(
    fc.array(fc.constantFrom("red", "kites", "fly", "加载慢", "猫")).map((words) => words.join(" ")),
  );
  const edit = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.tuple(fc.constant("REPLACE INTO $ (k, title, body) VALUES (?, ?, ?)"), key, text, text),
    },
    fc.tuple(fc.constant("UPDATE $ SET body = ? WHERE k >= ?"), text, key),
    fc.tuple(fc.constant("UPDATE OR REPLACE $ SET k = ? WHERE k = ?"), key, key),
    fc.tuple(fc.constantFrom("DELETE FROM $ WHERE k = ?", "DELETE FROM $ WHERE k > ?"), key),
    fc.tuple(fc.constantFrom("UPDATE $ SET title = body, body = title", "VACUUM")),
  );
  const searchTable = (server, table) =>
    server.call("search", { table, query: "red kite 加载 猫", limit: 4, count: true, match: "any" });

  const property = fc.property(fc.array(fc.array(edit, { maxLength: 4 }), { maxLength: 3 }), async (rounds) => {
    for (const edits of rounds) {
      for (const [sql, ...params] of edits) {
        for (const table of ["plain", "keyed"]) db.prepare(sql.replace("$", table)).run(params);
      }
      for (const table of ["plain", "keyed", "bodies"]) await searchTable(incremental, table);
    }
    for (const table of ["plain", "keyed", "bodies"]) {
      await rebuilt.runCommand("rebuild", table);
      expect(await searchTable(incremental, table)).toEqual(await searchTable(rebuilt, table));
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 20 });
  db.close();
});

it("detects external edits at any position in a multi-page table, for any key type", async () => {
  const path = makeDatabase(`${buildNotesSql(1_700)} UPDATE notes SET id = -id * 2;
    CREATE TABLE keyed (id TEXT COLLATE NOCASE PRIMARY KEY, body TEXT) WITHOUT ROWID;
    INSERT INTO keyed SELECT * FROM notes`);
  const server = await startSearchServer(path);
  const db = new Database(path).exec("PRAGMA synchronous = OFF");
  const edits = [
    "REPLACE INTO $ VALUES (:id, 'zebra')",
    "UPDATE $ SET body = 'note' WHERE +id = CAST(:id AS INTEGER)",
    "DELETE FROM $ WHERE CAST(id AS INTEGER) BETWEEN :id AND :id + 300",
  ];
  const pageEnds = fc.constantFrom(-2403n, -2402n, -2401n, -2400n, -1402n, -1401n);
  const edit = fc.tuple(fc.constantFrom(...edits), fc.oneof(fc.bigInt(-3500n, 10n), pageEnds));
  const property = fc.property(fc.array(edit, { maxLength: 2 }), async (round) => {
    for (const table of ["notes", "keyed"]) {
      for (const [sql, id] of round) db.prepare(sql.replace("$", table)).run({ id });
      for (const query of ["zebra", "note"]) {
        const matching = db.prepare(`SELECT count(*) FROM ${table} WHERE body LIKE ? || '%'`).pluck().get(query);
        expect((await server.call("search", { table, query, count: true })).total).toBe(matching);
      }
      expect((await server.getStatus(table)).rows).toBe(db.prepare(`SELECT count(*) FROM ${table}`).pluck().get());
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 25 });
  db.close();
});

it.each(["DELETE", "WAL"])("indexes only the changed rows again, in journal mode %s", async (mode) => {
  const path = makeDatabase(`PRAGMA journal_mode = ${mode}; ${buildNotesSql(20_000)}`);
  const server = await startSearchServer(path);
  expect(await server.searchIds("note number19999")).toEqual([19_999, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  const db = new Database(path).exec(`
    UPDATE notes SET body = 'zebra' WHERE id = 7; DELETE FROM notes WHERE id = 8; INSERT INTO notes VALUES (0, 'zebra')`);
  // An index that is built just after a write to the WAL is checked again by the next search.
  if (mode === "WAL") utimesSync(`${path}-wal`, 1, 1);
  expect((await server.getStatus("notes")).state).toBe("stale");
  expect(await server.searchIds("zebra number7 number8")).toEqual([0, 7]);
  expect(await server.getStatus("notes")).toMatchObject({ state: "ready", rows: 20_000, added: 2 });
  // With this many rows, "note" is stored in `common_terms`.
  expect(await server.searchIds("note")).toEqual([1, 2, 3, 4, 5, 6, 9, 10, 11, 12]);
  await server.runCommand("optimise");
  expect(await server.searchIds("zebra number7 number8")).toEqual([0, 7]);
  db.close();
});

it("reindexes after a new column or a file replacement, and never writes to the database", async () => {
  const path = makeDatabase(buildNotesSql(3));
  const server = await startSearchServer(path);
  await server.searchIds("note");
  new Database(path).exec("ALTER TABLE notes ADD tag TEXT; UPDATE notes SET tag = 'urgent' WHERE id = 2").close();
  expect(await server.searchIds("urgent")).toEqual([2]);
  renameSync(makeDatabase(`${buildNotesSql(1)} UPDATE notes SET body = 'urgent'`), path);
  const before = readFileSync(path);
  expect(await server.searchIds("urgent")).toEqual([1]);
  expect(readFileSync(path).equals(before)).toBe(true);
});

it("rescans a view that depends on the current time", async () => {
  const server = await startSearchServer(
    makeDatabase(`${buildNotesSql(2)} CREATE VIEW due AS SELECT * FROM notes WHERE date() > '2000'`),
  );
  const searchAndGetScanTime = async (table) => {
    expect((await server.call("search", { table, query: "note" })).results).toHaveLength(2);
    return (await server.getStatus(table)).scannedAt;
  };
  expect(await searchAndGetScanTime("due")).toBeLessThan(await searchAndGetScanTime("due"));
  expect(await searchAndGetScanTime("notes")).toBe(await searchAndGetScanTime("notes"));
});

it("rebuilds a corrupt index", async () => {
  const server = await startSearchServer(makeDatabase(buildNotesSql(3_000)));
  await server.searchIds("note");
  const path = server.getIndexPath();
  const corruptions = [
    () => writeFileSync(path, "not a database, just some text"),
    () => truncateSync(path, 0),
    () => truncateSync(path, 20_000),
    () => writeFileSync(path, readFileSync(path).fill(0xa5, 12_288)),
    () => new Database(path).exec("DELETE FROM blocks").close(),
  ];
  for (const [index, corruptIndex] of corruptions.entries()) {
    corruptIndex();
    expect(await server.searchIds(`number${index + 1}`)).toEqual([index + 1]);
  }
});

it("rolls back the journal of a killed build", async () => {
  const server = await startSearchServer(makeDatabase(buildNotesSql(3_000)));
  await server.searchIds("note");
  const path = server.getIndexPath();
  const writer = new Database(path).exec("PRAGMA cache_size = 1; BEGIN; UPDATE blocks SET keys = zeroblob(9000)");
  for (const suffix of ["", "-journal"]) copyFileSync(path + suffix, `${path}.killed${suffix}`);
  writer.close();
  for (const suffix of ["", "-journal"]) renameSync(`${path}.killed${suffix}`, path + suffix);
  expect(await server.searchIds("number5")).toEqual([5]);
});

it("returns `indexing` after ASKLITE_INDEX_WAIT_MS, while the build and other queries continue", async () => {
  const path = makeDatabase(buildNotesSql(10));
  const server = await startSearchServer(path, { env: { ASKLITE_INDEX_WAIT_MS: "300" } });
  await server.runCommand("update");
  new Database(path).exec("INSERT INTO notes VALUES (99, 'zebra')").close();
  const request = { table: "notes", query: "zebra" };

  // Hold the lock, as another server's build would, to block the build.
  await withFileLock(`${server.getIndexPath()}.lock`, async () => {
    expect(await server.fail("search", request)).toMatchObject({
      code: "indexing",
      message: expect.stringContaining("shop.notes"),
    });
    expect((await server.call("run_select", { sql: "SELECT 1" })).rows).toEqual([[1]]);
    await server.runCommand("cancel");
    expect((await server.getStatus("notes")).state).toBe("stale");
    expect((await server.fail("search", request)).code).toBe("indexing");
  });
  await vi.waitUntil(async () => (await server.getStatus("notes")).state === "ready", { timeout: 30_000 });
  expect(await server.searchIds("zebra")).toEqual([99]);
});

it("shares one index between two servers on a data directory", async () => {
  const path = makeDatabase(buildNotesSql(5_000));
  const first = await startSearchServer(path);
  const second = await startSearchServer(path, { dataDir: first.dataDir });
  expect(await Promise.all([first.searchIds("number9"), second.searchIds("number9")])).toEqual([[9], [9]]);
  await first.runCommand("rebuild");
  expect(await second.searchIds("number10")).toEqual([10]);
});

it("finds the changes in each part of a table that several runners compare", async () => {
  const path = makeDatabase(buildNotesSql(120_000));
  const server = await startSearchServer(path, { env: { ASKLITE_INDEX_WAIT_MS: "60000" } });
  expect(await server.searchIds("number90000")).toEqual([90_000]);
  new Database(path)
    .exec(`
      UPDATE notes SET body = 'zebra' WHERE id IN (7, 60000, 60001, 119999);
      DELETE FROM notes WHERE id = 90000;
      INSERT INTO notes VALUES (120001, 'zebra')`)
    .close();
  expect((await server.searchIds("zebra")).sort((a, b) => a - b)).toEqual([7, 60_000, 60_001, 119_999, 120_001]);
  expect(await server.searchIds("number90000")).toEqual([]);
});
