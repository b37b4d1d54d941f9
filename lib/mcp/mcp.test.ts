import { expect, test } from "vitest";
import { readStatus } from "@/lib/agent/status";
import { localActor } from "@/lib/auth/actor";
import { setUpChat } from "@/test/chat-harness";
import { findDescendantPids } from "@/test/processes";
import { makeDatabase } from "@/test/temp-files";
import { buildServerEnvironment, getMcpConnection } from "./connection";
import { callTool, listSources } from "./index";

const files = ["open.db", "private.db"].map((name) =>
  makeDatabase("CREATE TABLE t (__proto__); INSERT INTO t VALUES (1)", name),
);
await setUpChat({ files, env: { ASKLITE_QUERY_TIMEOUT_MS: "600000" } });

const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
const runSelect = (sql: string, signal?: AbortSignal) =>
  callTool(localActor, "run_select", { database: "open", sql }, { signal });

test("an actor sees only their own sources", async () => {
  const [open] = await listSources(localActor);
  const actor = { ...localActor, sources: [open.key] };
  expect(await listSources(actor)).toEqual([open]);
  const attempt = callTool(actor, "run_select", { database: "private", sql: "SELECT 1" });
  await expect(attempt).rejects.toMatchObject({ name: "AskliteError", code: "unknown_database" });
});

test("a call that the transport has no caller for is refused", async () => {
  const { client } = await getMcpConnection();
  expect(await client.callTool({ name: "db_path", arguments: {} })).toMatchObject({
    structuredContent: { error: { code: "unauthorized" } },
  });
});

test("concurrent calls that share an arguments object keep their own callers", async () => {
  const sources = await listSources(localActor);
  const args = {};
  const calls = sources.map(({ key }) => callTool({ id: "local", sources: [key] }, "db_path", args));
  expect(await Promise.all(calls)).toEqual(sources.map((source) => ({ databases: [source] })));
});

test("a result with a field named __proto__ is preserved", async () => {
  const context_schema = { database: "open", table: "t" };
  const query = { intent: "FILTER", context_schema, retrieval_params: {}, response_constraints: {} };
  const { results } = await callTool(localActor, "context_query", query);
  expect(results.map(Object.entries)).toEqual([[["__proto__", 1]]]);
});

test("the server's environment holds the limits and no key", () => {
  const environment = buildServerEnvironment(process.env);
  expect(environment.ASKLITE_QUERY_TIMEOUT_MS).toBe("600000");
  expect(JSON.stringify(environment)).not.toContain(process.env.GOOGLE_GENERATIVE_AI_API_KEY);
});

test("aborting a call ends the process that runs its query", async () => {
  const controller = new AbortController();
  const call = runSelect(endless, controller.signal).catch((error) => error.code);
  await runSelect("SELECT 1");
  const before = findDescendantPids(process.pid, "runner.js");
  controller.abort();
  expect(await call).toBe("cancelled");
  const countSurvivingRunners = () =>
    findDescendantPids(process.pid, "runner.js").filter((pid) => before.includes(pid)).length;
  await expect.poll(countSurvivingRunners, { timeout: 30_000 }).toBeLessThan(before.length);
});

test("a call fails with a clear error if the server exits, and the next call starts one new server", async () => {
  const { mcp } = await readStatus();
  const call = runSelect(endless).catch((error) => error.code);
  await runSelect("SELECT 1");
  process.kill(findDescendantPids(process.pid, "mcp-server.js")[0], "SIGKILL");
  expect(await call).toBe("unavailable");

  const [{ rows }, status] = await Promise.all([runSelect("SELECT 2"), readStatus()]);
  expect([rows, status.ok]).toEqual([[[2]], true]);
  expect(status.mcp.startedAt).toBeGreaterThan(mcp.startedAt);
  expect(findDescendantPids(process.pid, "mcp-server.js")).toHaveLength(1);
});
