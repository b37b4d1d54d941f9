import {
  chmodSync,
  chownSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { RpcClient } from "@/bench/harness/rpc-client";
import { startTestServer } from "@/test/mcp-server";
import { endlessQuery, filterRunningPids, listChildPids } from "@/test/processes";
import { cliPath } from "@/test/programs";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

const pollOptions = { timeout: 30_000, interval: 5 };
const walSchema = "PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT 1 AS a";
const endlessRead = "WITH RECURSIVE n(i) AS (SELECT a FROM t UNION ALL SELECT i FROM n) SELECT count(*) FROM n";
const listSiblings = (path: string) => readdirSync(dirname(path));

/** Starts a query that keeps a connection to `path` open, and returns a function that stops it. */
async function startEndlessQuery(server, path: string, sql: string) {
  const controller = new AbortController();
  server.call("run_select", { sql }, { signal: controller.signal }).catch(() => {});
  await expect.poll(() => existsSync(`${path}-shm`), pollOptions).toBe(true);
  await server.call("preview", { table: "t" });
  const runnerPids = listChildPids(server.pid);
  return async () => {
    controller.abort();
    await expect.poll(() => filterRunningPids(runnerPids).length, pollOptions).toBeLessThan(runnerPids.length);
  };
}

test("a writer that checkpoints, commits and touches the file during a query keeps every commit", async () => {
  const path = makeDatabase(walSchema);
  const server = await startTestServer({ files: [path] });
  const stopQuery = await startEndlessQuery(server, path, endlessQuery);
  const writer = new Database(path);
  writer.exec("INSERT INTO t VALUES (zeroblob(100000)); PRAGMA wal_checkpoint(TRUNCATE); INSERT INTO t VALUES (3)");
  const touchDatabase = () => {
    utimesSync(path, new Date(), new Date());
    return statSync(path).ctimeMs;
  };
  await expect.poll(touchDatabase, pollOptions).toBeGreaterThan(statSync(`${path}-wal`).mtimeMs);
  await stopQuery();
  await server.call("preview", { table: "t" });
  writer.exec("INSERT INTO t VALUES (4)");

  expect((await server.call("run_select", { sql: "SELECT count(*) FROM t" })).rows).toEqual([[4]]);
  expect(listSiblings(path)).toEqual(["shop.db", "shop.db-shm", "shop.db-wal"]);
  writer.close();
});

test("with writes off, the WAL of a writer that closed during a query is read and never checkpointed", async () => {
  const path = makeDatabase(walSchema);
  const server = await startTestServer({ files: [path] });
  const stopQuery = await startEndlessQuery(server, path, endlessRead);
  new Database(path).exec("UPDATE t SET a = 2").close();
  const readContents = () => [path, `${path}-wal`].map((file) => readFileSync(file, "hex"));
  const expected = readContents();
  await stopQuery();
  expect((await server.call("preview", { table: "t" })).rows).toEqual([[2]]);
  await server.close();
  expect(readContents()).toEqual(expected);
});

test("a database in a sibling of the data directory with the same prefix keeps its hot journal", async () => {
  const original = makeDatabase("CREATE TABLE t AS SELECT zeroblob(90000) AS a");
  const writer = new Database(original).exec("PRAGMA cache_size = 1; BEGIN; UPDATE t SET a = randomblob(90000)");
  const root = createTempDirectory();
  const path = join(root, "database", "shop.db");
  for (const name of ["data", "database"]) mkdirSync(join(root, name));
  for (const suffix of ["", "-journal"]) copyFileSync(original + suffix, path + suffix);
  writer.close();

  const server = await startTestServer({ files: [path], dataDir: join(root, "data") });
  expect((await server.fail("preview", { table: "t" })).message).toContain("has an interrupted write");
  expect(listSiblings(path)).toEqual(["shop.db", "shop.db-journal"]);
});

describe.runIf(process.platform === "linux" && process.geteuid() === 0)("another user's WAL database", () => {
  const [readerUid, ownerUid] = [65_534, 65_533];
  const accountsSchema = `PRAGMA journal_mode = WAL; CREATE TABLE t (id INTEGER PRIMARY KEY, a, note TEXT);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 2000) INSERT INTO t SELECT i, 1000, 'open account' FROM n`;
  /** Pauses in the middle of the scan. */
  const slowSum = `SELECT sum(a) FROM t WHERE id <> 1000 OR (
    WITH RECURSIVE n(i) AS (SELECT id UNION ALL SELECT i + 1 FROM n LIMIT 1000000) SELECT count(*) FROM n)`;

  async function serveAsReader(directoryMode: number, fileMode = 0o644) {
    const root = mkdtempSync(join(tmpdir(), "asklite-users-"));
    onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
    chmodSync(root, 0o777);
    const path = makeDatabase(accountsSchema, "shop.db", join(root, "shared"));
    chmodSync(dirname(path), directoryMode);
    chmodSync(path, fileMode);
    chownSync(path, ownerUid, readerUid);
    const env = { ASKLITE_DATA_DIR: join(root, "data") };
    const client = await RpcClient.start([process.execPath, cliPath, "mcp", path], env, readerUid);
    onTestFinished(() => client.close());
    const selectRows = async (sql: string) => (await client.call("run_select", { sql })).structuredContent.rows;
    return { path, client, selectRows };
  }

  function isOpenInRunner(serverPid: number, path: string) {
    const descriptors = listChildPids(serverPid).flatMap((pid) =>
      readdirSync(`/proc/${pid}/fd`).map((fd) => `/proc/${pid}/fd/${fd}`),
    );
    return descriptors.some((descriptor) => existsSync(descriptor) && readlinkSync(descriptor) === path);
  }

  test.each(["644", "664"])(
    "with file mode %s, queries, profiles and searches create no file beside it",
    async (mode) => {
      const { path, client, selectRows } = await serveAsReader(0o1777, Number.parseInt(mode, 8));
      expect(await selectRows("SELECT count(*) FROM t")).toEqual([[2000]]);
      await client.call("get_schema", { question: "open account" });
      await client.call("search", { query: "account" });
      expect(listSiblings(path)).toEqual(["shop.db"]);
    },
  );

  test("is read through the WAL of an owner who has it open", async () => {
    const { path, selectRows } = await serveAsReader(0o1777);
    const owner = new Database(path).exec("DELETE FROM t WHERE id > 5");
    expect(await selectRows("SELECT count(*) FROM t")).toEqual([[5]]);
    owner.close();
    expect(listSiblings(path)).toEqual(["shop.db"]);
  });

  test("is read again if the owner commits and checkpoints during an immutable read", async () => {
    const { path, client, selectRows } = await serveAsReader(0o755);
    const rows = selectRows(slowSum);
    await expect.poll(() => isOpenInRunner(client.pid, path), pollOptions).toBe(true);
    const transfer = "UPDATE t SET a = a + iif(id = 1, -5000, 5000) WHERE id IN (1, 2000); PRAGMA wal_checkpoint";
    new Database(path).exec(transfer).close();
    expect(await rows).toEqual([[2_000_000]]);
  });

  test("fails with the cause if it changes during every attempt", async () => {
    const { path, selectRows } = await serveAsReader(0o755);
    const timer = setInterval(() => utimesSync(path, new Date(), new Date()), 1);
    onTestFinished(() => clearInterval(timer));
    await expect(selectRows(slowSum)).rejects.toThrow("shop.db changed during each of 5 attempts");
  });
});
