import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

const longTimeout = { timeout: 30_000, interval: 10 };
const schema = `
  CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT UNIQUE);
  CREATE TABLE pets (owner REFERENCES people); INSERT INTO people VALUES (1, 'Ada')`;
const endlessInsert = {
  sql: "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) INSERT INTO people (name) SELECT i || zeroblob(2000) FROM n",
};

async function startWriteServer(env = {}) {
  const path = makeDatabase(schema);
  const server = await startTestServer({ files: [path], allowWrites: true, env });
  return { path, server, people: async () => (await server.call("preview", { table: "people" })).rows };
}

test("run_exec is atomic and enforces foreign keys", async () => {
  const { server, people } = await startWriteServer();
  const insert = {
    sql: "INSERT INTO people VALUES (:id, :name) RETURNING id",
    params: { id: "9007199254740993", name: "Bo" },
  };
  expect(await server.call("run_exec", insert)).toEqual({ rows_affected: 1, last_row_id: "9007199254740993" });
  await server.call("run_exec", {
    sql: "CREATE TRIGGER r AFTER DELETE ON people BEGIN DELETE FROM pets; SELECT 1; END;",
  });

  expect((await server.fail("run_exec", { sql: "INSERT INTO pets VALUES (99)" })).message).toContain("FOREIGN KEY");
  expect(
    (await server.fail("run_exec", { sql: "INSERT OR FAIL INTO people VALUES (2, 'Cy'), (3, 'Ada')" })).message,
  ).toContain("UNIQUE");
  expect((await server.fail("run_exec", { sql: "UPDATE people SET nmae = 'x'" })).hint).toBe("Did you mean name?");
  expect(await people()).toEqual([
    [1, "Ada"],
    ["9007199254740993", "Bo"],
  ]);
});

test("a write cancelled after spilling to the file is fully rolled back", async () => {
  const { path, server, people } = await startWriteServer();
  const { size } = statSync(path);
  const controller = new AbortController();
  server.call("run_exec", endlessInsert, { signal: controller.signal }).catch(() => {});
  await expect.poll(() => statSync(path).size, longTimeout).toBeGreaterThan(size);
  controller.abort();
  await expect.poll(() => readdirSync(dirname(path)), longTimeout).toEqual(["shop.db"]);
  expect(statSync(path).size).toBe(size);
  expect(await people()).toEqual([[1, "Ada"]]);
});

test("a write that is cancelled while it waits to commit does not commit later", async () => {
  const { path, server, people } = await startWriteServer({ ASKLITE_LOCK_WAIT_MS: "60000" });
  const reader = new Database(path).exec("BEGIN; SELECT * FROM people");
  const controller = new AbortController();
  server.call("run_exec", { sql: "DELETE FROM people" }, { signal: controller.signal }).catch(() => {});
  await expect.poll(() => existsSync(`${path}-journal`), longTimeout).toBe(true);
  controller.abort();
  await expect.poll(() => existsSync(`${path}-journal`), longTimeout).toBe(false);
  reader.close();
  expect(await people()).toEqual([[1, "Ada"]]);
});

test("after the server is killed during a write, the next server rolls it back only if writes are enabled", async () => {
  const { path, server } = await startWriteServer();
  const { size } = statSync(path);
  const writing = server.call("run_exec", endlessInsert).catch(() => {});
  await expect.poll(() => statSync(path).size, longTimeout).toBeGreaterThan(size);
  process.kill(server.pid, "SIGKILL");
  await writing;

  const reader = await startTestServer({ files: [path] });
  expect((await reader.fail("preview", { table: "people" })).message).toContain("interrupted write");
  const writer = await startTestServer({ files: [path], allowWrites: true });
  expect((await writer.call("preview", { table: "people" })).rows).toEqual([[1, "Ada"]]);
});
