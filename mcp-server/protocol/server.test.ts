import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { toolSpecs } from "@/core/contract/tools";
import { statelessRevision } from "@/test/mcp-revision";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { cliPath } from "@/test/programs";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

const files = [
  makeDatabase("CREATE TABLE orders AS SELECT 1 AS id; CREATE TABLE people (id)", "shop.db"),
  makeDatabase("CREATE TABLE wages AS SELECT 2 AS id; CREATE TABLE people (id)", "staff.db"),
];
let hostServer: TestServer;
let appServer: TestServer;

beforeAll(async () => {
  [hostServer, appServer] = await Promise.all([
    startTestServer({ files }),
    startTestServer({ files, forApp: true, allowWrites: true }),
  ]);
});

test("an external host lists only the read-only tools, annotated as read-only", async () => {
  const readOnlyTools = Object.entries(toolSpecs).filter(([, { access }]) =>
    ["mcp.sql", "mcp.search"].includes(access),
  );
  expect(hostServer.tools.map(({ name }) => name).sort()).toEqual(readOnlyTools.map(([name]) => name).sort());
  expect(hostServer.tools.every(({ annotations, outputSchema }) => annotations.readOnlyHint && outputSchema)).toBe(
    true,
  );
  expect(JSON.stringify(hostServer.tools.map(({ inputSchema }) => inputSchema))).not.toContain('"type":[');
  expect(hostServer.client.getInstructions()).toContain("get_schema");
  expect((await hostServer.fail("run_exec", { sql: "DELETE FROM orders" })).hint).toContain("--allow-writes");
  expect(appServer.tools.find(({ name }) => name === "run_exec").annotations).toMatchObject({ destructiveHint: true });
});

test.each(["no_such_tool", "dry_run_write"])("a host's call to %s gets a JSON-RPC error", async (name) => {
  await expect(hostServer.client.callTool({ name, arguments: {} })).rejects.toMatchObject({ code: -32602 });
});

test("`database` is optional only when it is unambiguous", async () => {
  expect((await hostServer.call("preview", { table: "WAGES" })).rows).toEqual([[2]]);
  expect((await hostServer.call("preview", { database: "Shop", table: "orders" })).rows).toEqual([[1]]);
  const expectedError = { code: "database_required", message: "Say which database: shop, staff." };
  expect(await hostServer.fail("preview", { table: "people" })).toMatchObject(expectedError);
  expect(await hostServer.fail("run_select", { sql: "SELECT 1" })).toMatchObject(expectedError);
  expect((await hostServer.fail("preview", { table: "wage" })).hint).toBe("Did you mean wages?");
  expect((await hostServer.fail("run_select", { database: "shpo", sql: "SELECT 1" })).hint).toBe("Did you mean shop?");
});

test("a restricted caller cannot detect other databases", async () => {
  const [shop, staff] = (await appServer.call("db_path")).databases;
  const callOptions = { caller: { actor: "ada", sources: [shop.key], remote: true } };
  expect((await appServer.call("db_path", {}, callOptions)).databases).toEqual([{ ...shop, path: undefined }]);
  expect((await appServer.call("run_select", { sql: "SELECT id FROM orders" }, callOptions)).rows).toEqual([[1]]);
  for (const database of ["staff", staff.key]) {
    const failure = await appServer.fail("preview", { database, table: "wages" }, callOptions);
    expect(failure).toMatchObject({ code: "unknown_database", hint: "The databases are shop." });
  }
  expect((await appServer.fail("preview", { table: "wages" }, callOptions)).code).toBe("unknown_table");
  expect((await hostServer.call("db_path", {}, callOptions)).databases).toHaveLength(2);
});

test("each database's schema is a resource", async () => {
  const { resources } = await hostServer.client.listResources();
  expect(resources.map(({ uri }) => uri)).toEqual(["asklite://schema/shop", "asklite://schema/staff"]);
  expect((await hostServer.client.readResource(resources[1])).contents[0].text).toContain("wages");
  await expect(hostServer.client.readResource({ uri: "asklite://schema/other" })).rejects.toThrow("No resource");
});

test("a validation error names the invalid argument", async () => {
  expect(await hostServer.fail("preview", { table: "orders", limit: 0 })).toMatchObject({
    code: "invalid_request",
    message: expect.stringMatching(/^limit: /),
  });
});

test("rejects unknown arguments", async () => {
  expect((await hostServer.fail("preview", { table: "orders", where: "id = 2" })).message).toContain("where");
  const paged = { database: "shop", sql: "SELECT id FROM orders" };
  expect((await hostServer.fail("run_select", { ...paged, offset: 1 })).message).toContain("offset");
  const trial = { database: "shop", sql: "DELETE FROM orders", dry_run: true };
  expect((await appServer.fail("run_exec", trial)).message).toContain("dry_run");
  expect((await hostServer.call("run_select", paged)).rows).toEqual([[1]]);
});

test("the app's server refuses a call with no caller, and a host's server needs none", async () => {
  const call = { name: "db_path", arguments: {} };
  expect(await appServer.client.callTool(call)).toMatchObject({
    structuredContent: { error: { code: "unauthorized" } },
  });
  await expect(appServer.client.listResources()).rejects.toThrow("no valid caller");
  expect((await hostServer.client.callTool(call)).structuredContent.databases).toHaveLength(2);
});

test("a client of the stateless revision gets tools, rows, failures and resources", async () => {
  const server = await startTestServer({ files: files.slice(0, 1), mode: { pin: statelessRevision } });
  expect(server.client.getNegotiatedProtocolVersion()).toBe(statelessRevision);
  expect(server.tools).toEqual(hostServer.tools);
  expect((await server.call("run_select", { sql: "SELECT id FROM orders" })).rows).toEqual([[1]]);
  expect((await server.fail("preview", { table: "order" })).hint).toBe("Did you mean orders?");
  expect((await server.client.readResource({ uri: "asklite://schema/shop" })).contents[0].text).toContain("orders");
});

/** Pipes `lines` to a server, with no trailing newline, and returns its responses. */
function pipeMessages(...lines: (string | object)[]) {
  const texts = lines.map((line) => (typeof line === "string" ? line : JSON.stringify({ jsonrpc: "2.0", ...line })));
  const options = { input: texts.join("\n"), env: { ASKLITE_DATA_DIR: createTempDirectory() } };
  const { stdout } = spawnSync(process.execPath, [cliPath, "mcp", files[0]], options);
  return JSON.parse(`[${stdout.toString().trim().replaceAll("\n", ",")}]`);
}

const createRevisionMeta = (revision: string) => ({
  _meta: { "io.modelcontextprotocol/protocolVersion": revision, "io.modelcontextprotocol/clientCapabilities": {} },
});

test("a line that is not JSON returns a parse error, and the server continues", () => {
  expect(pipeMessages("{oops", { id: 0, method: "tools/call", params: { name: "ping" } })).toMatchObject([
    { error: { code: -32700 } },
    { id: 0, result: { structuredContent: { ok: true } } },
  ]);
});

test("JSON that is not one message gets an error", () => {
  const createInvalidRequestError = (id: number | null) => ({ id, error: { code: -32600 } });
  const batch = JSON.stringify([{ jsonrpc: "2.0", id: 1, method: "ping" }]);
  const responses = pipeMessages(
    batch,
    "null",
    { id: 2 },
    { id: 3, method: "ping", params: [] },
    { id: 4, result: {} },
  );
  expect(responses).toMatchObject([null, null, 2, 3].map(createInvalidRequestError));
});

test("every piped request gets a response after standard input closes", () => {
  const sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";
  expect(
    pipeMessages({ id: 1, method: "tools/call", params: { name: "run_select", arguments: { sql } } }),
  ).toMatchObject([{ id: 1, error: { message: expect.stringContaining("Standard input closed") } }]);
  expect(pipeMessages({ id: 2, method: "resources/read", params: { uri: "asklite://schema/shop" } })).toMatchObject([
    { id: 2 },
  ]);
});

test("rejects an unknown protocol revision and lists the supported one", () => {
  const call = { id: 1, method: "tools/call", params: { name: "ping", ...createRevisionMeta("2099-01-01") } };
  expect(pipeMessages(call)).toMatchObject([{ id: 1, error: { data: { supported: [statelessRevision] } } }]);
});

test("a late cancellation does not change the revision in which a client is answered", () => {
  const cancel = { method: "notifications/cancelled", params: { requestId: 1 } };
  const list = { id: 2, method: "tools/list", params: createRevisionMeta(statelessRevision) };
  expect(pipeMessages(cancel, list)).toMatchObject([{ id: 2, result: { resultType: "complete" } }]);
});

test("a .env file in the working directory sets limits, but not NODE_OPTIONS for runners", async () => {
  const dataDir = createTempDirectory();
  writeFileSync(join(dataDir, ".env"), "ASKLITE_MAX_ROWS=5\nNODE_OPTIONS=--require=./absent.cjs");
  const server = await startTestServer({ files: files.slice(0, 1), dataDir });
  expect((await server.fail("preview", { table: "orders", limit: 6 })).message).toContain("limit of 5 rows");
});

test("the manual names every public tool", () => {
  const manual = readFileSync(new URL("../../docs/mcp.md", import.meta.url), "utf8");
  const publicTools = Object.entries(toolSpecs).filter(([, { access }]) => access !== "internal");
  expect(publicTools.map(([name]) => name).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
