import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { beforeAll, describe, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { cliPath } from "@/test/programs";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

const longTimeout = { timeout: 30_000 };

describe("a database with unusual and broken objects", () => {
  const readable = ["order", "my table", 'a"b', "订单", "plain", "notes", "old", "on old", "ranked"];
  let server: TestServer;

  beforeAll(async () => {
    const path = makeDatabase(`
      CREATE TABLE "order" (a); CREATE TABLE "my table" (a TEXT PRIMARY KEY) WITHOUT ROWID;
      CREATE TABLE "a""b" (a TEXT) STRICT; CREATE TABLE 订单 (b TEXT, a AS (lower(b)));
      CREATE VIEW plain AS SELECT * FROM "order"; CREATE VIRTUAL TABLE notes USING fts5(a);
      INSERT INTO "order" VALUES ('x'); INSERT INTO "my table" VALUES ('x'); INSERT INTO "a""b" VALUES ('x');
      INSERT INTO 订单 VALUES ('X'); INSERT INTO notes VALUES ('x');
      CREATE VIEW ranked AS SELECT a, bm25(notes) FROM notes WHERE notes MATCH 'x';
      CREATE VIEW broken AS SELECT * FROM gone;
      CREATE VIEW old AS SELECT "a" FROM "order" WHERE a IN ("x", "y"); CREATE VIEW "on old" AS SELECT * FROM old`);
    const missingModuleRow = "'table', 'alien', 'alien', 0, 'CREATE VIRTUAL TABLE alien USING absent(a)'";
    new Database(path)
      .unsafeMode()
      .exec(`PRAGMA writable_schema = ON; INSERT INTO sqlite_schema VALUES (${missingModuleRow})`)
      .close();
    server = await startTestServer({ files: [path] });
  });

  test.each(readable)("every tool works on %s", async (table) => {
    const sql = `SELECT a FROM [${table}]`;
    expect((await server.call("run_select", { sql })).rows).toEqual([["x"]]);
    expect((await server.call("preview", { table })).rows[0]).toContain("x");
    expect((await server.call("explain", { sql })).plan).not.toEqual([]);
    expect((await server.call("describe_table", { table })).columns.map(({ name }) => name)).toContain("a");
  });

  test("hides shadow tables, and reports each broken object's missing dependency", async () => {
    const { tables } = await server.call("list_tables");
    expect(tables.map(({ name }) => name).sort()).toEqual([...readable, "alien", "broken"].sort());
    expect((await server.fail("preview", { table: "notes_data" })).code).toBe("unknown_table");
    expect((await server.fail("preview", { table: "broken" })).message).toMatch(/^A view .* the table gone,/);
    expect((await server.fail("preview", { table: "alien" })).message).toContain("no such module: absent");
  });
});

test.each([
  ["does not exist", (path) => rmSync(path)],
  ["is not a SQLite database", (path) => writeFileSync(path, "name,city\n")],
  ["is encrypted", (path) => writeFileSync(path, randomBytes(8192))],
  ["is cut short", (path) => truncateSync(path, 5_000)],
])("exits with one error message and creates no file when a file argument %s", (cause, corruptFile) => {
  const path = makeDatabase("CREATE TABLE t (a)");
  corruptFile(path);
  const files = readdirSync(dirname(path));
  const env = { ASKLITE_DATA_DIR: createTempDirectory() };
  const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, "mcp", path], { env, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(path)]);
  expect(stderr).toContain(cause);
  expect(readdirSync(dirname(path))).toEqual(files);
});

test("reports a file corrupted or deleted while served, and does not recreate it", async () => {
  const path = makeDatabase("CREATE TABLE t (a)");
  const server = await startTestServer({ files: [path] });
  await server.call("preview", { table: "t" });
  writeFileSync(path, randomBytes(8192));
  expect((await server.fail("preview", { table: "t" })).message).toContain("shop.db is not a SQLite database");
  rmSync(path);
  expect((await server.fail("preview", { table: "t" })).message).toBe("shop.db no longer exists.");
  expect(readdirSync(dirname(path))).toEqual([]);
});

test("an idle connection closes, and leaves no WAL behind", async () => {
  const directory = createTempDirectory();
  const server = await startTestServer({
    files: [makeDatabase("PRAGMA journal_mode = WAL; CREATE TABLE t (a)", "w.db", directory)],
  });
  await server.call("preview", { table: "t" });
  await expect.poll(() => readdirSync(directory), longTimeout).toEqual(["w.db"]);
});

test("a query waits up to ASKLITE_LOCK_WAIT_MS for another process's lock", async () => {
  const path = makeDatabase("CREATE TABLE t (a)");
  const [longWaitServer, shortWaitServer] = await Promise.all(
    ["60000", "50"].map((wait) => startTestServer({ files: [path], env: { ASKLITE_LOCK_WAIT_MS: wait } })),
  );
  const other = new Database(path).exec("BEGIN EXCLUSIVE; INSERT INTO t VALUES (1)");
  const waiting = longWaitServer.call("preview", { table: "t" });
  expect(await shortWaitServer.fail("preview", { table: "t" })).toMatchObject({
    code: "locked",
    hint: expect.stringContaining("ASKLITE_LOCK_WAIT_MS"),
  });
  other.exec("COMMIT").close();
  expect((await waiting).rows).toEqual([[1]]);
});
