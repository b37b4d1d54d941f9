import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

const schema = `
  CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT, age INTEGER);
  CREATE TABLE pets (owner REFERENCES people ON DELETE CASCADE); CREATE INDEX pets_owner ON pets (owner);
  CREATE TABLE log (name); CREATE VIEW names AS SELECT name FROM people;
  CREATE TRIGGER note AFTER DELETE ON people BEGIN INSERT INTO log VALUES (old.name); END;
  INSERT INTO people VALUES (1, 'Ada', 36), (2, 'Bo', 9); INSERT INTO pets VALUES (1), (1), (2)`;
const deleteAda = "DELETE FROM people WHERE id = 1";

async function startWriteServer(path: string, options = {}) {
  const server = await startTestServer({ files: [path], forApp: true, allowWrites: true, ...options });
  return {
    ...server,
    approve: async (sql: string) =>
      server.call("apply_write", { sql, approved: await server.call("dry_run_write", { sql }) }),
    names: async () => (await server.call("preview", { table: "names" })).rows.flat(),
  };
}

test("a dry run counts the rows that REPLACE overwrites", async () => {
  const server = await startWriteServer(
    makeDatabase(`CREATE TABLE "a b" (id INTEGER PRIMARY KEY, code UNIQUE ON CONFLICT REPLACE);
      INSERT INTO "a b" VALUES (1, 'x'), (2, 'y')`),
  );
  const countReplacedRows = async (sql: string) => (await server.call("dry_run_write", { sql })).rows_replaced;
  expect(await countReplacedRows(`INSERT OR REPLACE INTO main."A B" VALUES (1, 'y'), (3, 'z')`)).toBe(2);
  expect(await countReplacedRows(`INSERT INTO "a b" VALUES (3, 'x')`)).toBe(1);
  expect(await countReplacedRows(`UPDATE OR REPLACE "a b" SET id = 2 WHERE id = 1`)).toBe(1);
  expect(await countReplacedRows(`REPLACE INTO "a b" VALUES (3, 'z')`)).toBeUndefined();
  expect(
    await countReplacedRows(`INSERT INTO "a b" VALUES (1, 'q') ON CONFLICT (id) DO UPDATE SET code = 'q'`),
  ).toBeUndefined();
});

test("a dry run counts cascades and triggers, lists dropped objects, and changes nothing", async () => {
  const path = makeDatabase(schema);
  const before = readFileSync(path);
  const server = await startWriteServer(path);
  const dryRun = (sql: string) => server.call("dry_run_write", { sql });
  expect(await dryRun(deleteAda)).toEqual({ rows_affected: 1, rows_changed: 4, drops: [] });
  expect(await dryRun("DROP TABLE pets")).toMatchObject({
    rows_changed: 3,
    drops: [
      { type: "table", name: "pets", rows: 3 },
      { type: "index", name: "pets_owner" },
    ],
  });
  expect(await dryRun('DROP TABLE IF EXISTS main."People"')).toMatchObject({
    rows_changed: 5,
    drops: [
      { type: "table", name: "people", rows: 2 },
      { type: "trigger", name: "note" },
    ],
  });
  expect((await dryRun("DROP VIEW names")).drops).toEqual([{ type: "view", name: "names" }]);
  expect((await dryRun("ALTER TABLE people DROP age")).drops).toEqual([{ type: "column", name: "people.age" }]);
  expect((await dryRun("ALTER TABLE pets RENAME TO animals")).drops).toEqual([]);
  expect(readFileSync(path).equals(before)).toBe(true);
});

describe.each(["DELETE", "WAL"])("in journal mode %s", (mode) => {
  const createDatabase = () => makeDatabase(`PRAGMA journal_mode = ${mode}; ${schema}`);

  test("Undo restores the same file for its open readers, also after a restart, and works once", async () => {
    const path = createDatabase();
    const { ino } = statSync(path);
    const first = await startWriteServer(path);
    const { undo_id } = await first.approve(deleteAda);
    expect(await first.names()).toEqual(["Bo"]);
    await first.close();

    const other = new Database(path);
    const countPets = () => other.prepare("SELECT count(*) FROM pets").pluck().get();
    expect(countPets()).toBe(1);
    const server = await startWriteServer(path, { dataDir: first.dataDir });
    expect(await server.call("undoable_write")).toEqual({ undo_id });
    await server.call("undo_write", { undo_id });
    expect([await server.names(), countPets(), statSync(path).ino]).toEqual([["Ada", "Bo"], 3, ino]);
    expect(other.pragma("journal_mode", { simple: true })).toBe(mode.toLowerCase());
    expect((await server.fail("undo_write", { undo_id })).code).toBe("conflict");
    other.close();
  });

  test("Undo fails after another process's write, whether in progress or committed", async () => {
    const path = createDatabase();
    const server = await startWriteServer(path, { env: { ASKLITE_LOCK_WAIT_MS: "50" } });
    const { undo_id } = await server.approve(deleteAda);
    const other = new Database(path).exec("BEGIN IMMEDIATE; UPDATE people SET name = 'Cy'");
    expect((await server.fail("undo_write", { undo_id })).code).toBe("locked");
    other.exec("COMMIT");
    expect(await server.call("undoable_write")).toEqual({});
    expect((await server.fail("undo_write", { undo_id })).code).toBe("conflict");
    expect(await server.names()).toEqual(["Cy"]);
    other.close();
  });
});

test("rolls back a write whose row count differs from the approved one", async () => {
  const path = makeDatabase(schema);
  const server = await startWriteServer(path);
  const approved = await server.call("dry_run_write", { sql: deleteAda });
  new Database(path).exec("INSERT INTO pets VALUES (1)").close();
  const failure = await server.fail("apply_write", { sql: deleteAda, approved });
  expect(failure).toMatchObject({ code: "conflict", message: expect.stringContaining("5 row(s), where 4") });
  expect(await server.names()).toEqual(["Ada", "Bo"]);
});

test("retains the last three backups, and only the last effective write can be undone", async () => {
  const server = await startWriteServer(makeDatabase(schema));
  const ids = [];
  for (const age of [1, 2, 3, 4]) ids.push((await server.approve(`UPDATE people SET age = ${age}`)).undo_id);
  await server.approve("DELETE FROM people WHERE id = 99");
  const [{ key }] = (await server.call("db_path")).databases;
  const retainedFiles = readdirSync(join(server.dataDir, "sources", key, "undo"));
  expect(retainedFiles).toEqual([...ids.slice(1).map((id) => `${id}.sqlite`), "offer"]);
  expect((await server.fail("undo_write", { undo_id: ids[2] })).code).toBe("conflict");
  expect(await server.call("undoable_write")).toEqual({ undo_id: ids[3] });
});

test("when no backup can be made, a write runs only if `no_undo` was approved", async () => {
  const server = await startWriteServer(makeDatabase(schema), { env: { ASKLITE_UNDO_COPY_BYTES: "1000" } });
  const { no_undo, ...effectWithUndo } = await server.call("dry_run_write", { sql: deleteAda });
  expect(no_undo).toContain("ASKLITE_UNDO_COPY_BYTES");
  expect((await server.fail("apply_write", { sql: deleteAda, approved: effectWithUndo })).code).toBe("conflict");
  expect(await server.approve(deleteAda)).toEqual({ ...effectWithUndo, no_undo });
});

test("with writes disabled, a dry run fails with a hint about --allow-writes", async () => {
  const server = await startWriteServer(makeDatabase(schema), { allowWrites: false });
  expect(await server.fail("dry_run_write", { sql: deleteAda })).toMatchObject({
    code: "writes_off",
    hint: expect.stringContaining("--allow-writes"),
  });
});
