import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { endlessQuery, filterRunningPids, listChildPids } from "@/test/processes";
import { makeDatabase } from "@/test/temp-files";

const files = [makeDatabase("CREATE TABLE t AS SELECT 1 AS a")];
const infiniteQuery = { sql: endlessQuery };
const fastQuery = { sql: "SELECT a FROM t" };
const longTimeout = { timeout: 30_000 };

test("a query is stopped at the time limit, and the next one works", async () => {
  const server = await startTestServer({ files, env: { ASKLITE_QUERY_TIMEOUT_MS: "300" } });
  expect(await server.fail("run_select", infiniteQuery)).toMatchObject({
    code: "timeout",
    hint: expect.stringContaining("ASKLITE_QUERY_TIMEOUT_MS"),
  });
  // On a loaded machine even a fast query can exceed a 300 ms timeout.
  await expect.poll(async () => (await server.call("run_select", fastQuery)).rows, longTimeout).toEqual([[1]]);
});

test("a string that doubles forever is stopped at the memory limit", async () => {
  const server = await startTestServer({ files, env: { ASKLITE_QUERY_MEMORY_BYTES: "60000000" } });
  const sql = "WITH RECURSIVE s(x) AS (SELECT 'x' UNION ALL SELECT x || x FROM s) SELECT max(length(x)) FROM s";
  expect(await server.fail("run_select", { sql })).toMatchObject({
    code: "out_of_memory",
    hint: expect.stringContaining("ASKLITE_QUERY_MEMORY_BYTES"),
  });
  expect((await server.call("run_select", fastQuery)).rows).toEqual([[1]]);
});

test("a quick query does not wait behind slow ones, and no process outlives a killed server", async () => {
  const server = await startTestServer({ files });
  const slow = Promise.allSettled([1, 2].map(() => server.call("run_select", infiniteQuery)));
  expect((await server.call("run_select", fastQuery)).rows).toEqual([[1]]);

  const runners = listChildPids(server.pid);
  expect(runners.length).toBeGreaterThan(2);
  process.kill(server.pid, "SIGKILL");
  await slow;
  await expect.poll(() => filterRunningPids(runners), longTimeout).toEqual([]);
});

test("all processes exit when the host disconnects during a long query", async () => {
  const server = await startTestServer({ files });
  server.call("run_select", infiniteQuery).catch(() => {});
  await server.call("run_select", fastQuery);
  const processes = [server.pid, ...listChildPids(server.pid)];
  server.client.transport._process.stdin.destroy();
  await expect.poll(() => filterRunningPids(processes), longTimeout).toEqual([]);
});

test.runIf(process.platform === "linux")("a query that is handed to a dying runner goes to another", async () => {
  const server = await startTestServer({ files, env: { ASKLITE_RUNNERS: "1" } });
  await server.call("run_select", fastQuery);
  const [runner] = listChildPids(server.pid);
  process.kill(runner, "SIGSTOP");
  const pendingCall = server.call("run_select", { sql: "SELECT 2" });
  await server.call("ping");
  process.kill(runner, "SIGKILL");
  expect((await pendingCall).rows).toEqual([[2]]);
});

test.runIf(process.platform === "linux")("runners are the first to go when memory runs out", async () => {
  const server = await startTestServer({ files, env: { ASKLITE_RUNNERS: "1" } });
  const [runner] = listChildPids(server.pid);
  await expect.poll(() => readFileSync(`/proc/${runner}/oom_score_adj`, "utf8"), longTimeout).toBe("1000\n");
});

test("a full queue returns busy, and a cancellation or crash affects only its own query", async () => {
  const server = await startTestServer({
    files,
    allowWrites: true,
    env: { ASKLITE_RUNNERS: "1", ASKLITE_QUEUED_CALLS: "1" },
  });
  await server.call("run_select", fastQuery);

  const controller = new AbortController();
  const cancelled = server.call("run_select", infiniteQuery, { signal: controller.signal });
  // Concurrent calls can reach the queue in any order, so a round trip separates them. Distinct SQL avoids the cache.
  await server.call("ping");
  const queued = server.call("run_select", { sql: "SELECT a AS queued FROM t" });
  await server.call("ping");
  expect((await server.fail("run_select", { sql: "SELECT a AS refused FROM t" })).code).toBe("busy");
  const firstRunner = listChildPids(server.pid);
  controller.abort();
  await expect(cancelled).rejects.toThrow("abort");
  expect((await queued).rows).toEqual([[1]]);
  expect(filterRunningPids(firstRunner)).toEqual([]);

  // A write, because its journal shows that it has begun.
  const crashed = server.fail("run_exec", { sql: `CREATE TABLE never AS ${endlessQuery}` });
  await expect.poll(() => existsSync(`${files[0]}-journal`), longTimeout).toBe(true);
  const next = server.call("run_select", { sql: "SELECT a AS next FROM t" });
  await server.call("ping");
  process.kill(listChildPids(server.pid)[0], "SIGKILL");
  expect((await crashed).message).toContain("stopped unexpectedly");
  expect((await next).rows).toEqual([[1]]);
});
