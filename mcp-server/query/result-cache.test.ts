import { copyFileSync, renameSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { beforeAll, describe, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

/** Makes `sql` slower than `minCacheableMs`, so that its result is cached. */
const makeSlowQuery = (sql: string) =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200000) ${sql} WHERE (SELECT count(*) FROM n)`;

describe.each(["DELETE", "WAL"])("in journal mode %s", (mode) => {
  test("a repeated query is cached until a commit, a schema change or a file replacement", async () => {
    const createDatabaseWith = (value: number) =>
      makeDatabase(`PRAGMA journal_mode = ${mode}; CREATE TABLE t AS SELECT ${value} AS a`);
    const path = createDatabaseWith(1);
    const server = await startTestServer({ files: [path] });
    const runQuery = () => server.call("run_select", { sql: makeSlowQuery("SELECT * FROM t") });
    // A cache hit is identical, including `elapsed_ms`.
    expect(await runQuery()).toEqual(await runQuery());

    renameSync(createDatabaseWith(2), path);
    expect((await runQuery()).rows).toEqual([[2]]);
    copyFileSync(createDatabaseWith(3), path);
    expect((await runQuery()).rows).toEqual([[3]]);

    const other = new Database(path).exec("PRAGMA synchronous = OFF");
    for (const value of [4, 5]) {
      other.exec(`UPDATE t SET a = ${value}`);
      expect((await runQuery()).rows).toEqual([[value]]);
    }
    other.exec("ALTER TABLE t ADD COLUMN b DEFAULT 6");
    expect(await runQuery()).toMatchObject({ columns: [{ name: "a" }, { name: "b" }], rows: [[5, 6]] });
    other.exec("UPDATE t SET a = 7").close();
    expect((await runQuery()).rows).toEqual([[7, 6]]);

    // A WAL that outlived its writer would be applied to this file.
    renameSync(createDatabaseWith(8), path);
    expect((await runQuery()).rows).toEqual([[8]]);
  });
});

describe("non-deterministic queries are never served from the cache", () => {
  let server: TestServer;

  beforeAll(async () => {
    const path = makeDatabase(`
      CREATE VIEW dice AS SELECT random(); CREATE VIEW clock AS SELECT datetime('now', 'subsec');
      CREATE TABLE moments AS SELECT 'now' AS moment`);
    server = await startTestServer({ files: [path] });
  });

  test.each([
    "SELECT random()",
    "SELECT * FROM dice",
    "SELECT * FROM clock",
    "SELECT julianday(moment) FROM moments",
    "SELECT hex(randomblob(8))",
  ])("%s", async (sql) => {
    const first = await server.call("run_select", { sql: makeSlowQuery(sql) });
    await sleep(2);
    expect((await server.call("run_select", { sql: makeSlowQuery(sql) })).rows).not.toEqual(first.rows);
  });
});
