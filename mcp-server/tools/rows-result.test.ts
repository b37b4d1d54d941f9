import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

const files = [
  makeDatabase(`
    CREATE TABLE tickets (id INTEGER PRIMARY KEY, body TEXT, attachment TEXT);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)
    INSERT INTO tickets SELECT i, printf('%.100c', 'x'), printf('%.1900c', 'y') FROM n;
    CREATE TABLE scores (name TEXT, points INTEGER);
    INSERT INTO scores VALUES ('Ada', 5), ('Bo', 5), ('Cy', 1)`),
];
const sql = "SELECT id, body FROM tickets";
const remote = { caller: { actor: "ada", remote: true } };
let hostServer: TestServer;
let appServer: TestServer;

beforeAll(async () => {
  [hostServer, appServer] = await Promise.all([startTestServer({ files }), startTestServer({ files, forApp: true })]);
  await Promise.all([hostServer.call("get_schema"), appServer.call("get_schema")]);
});

test.each([
  ["run_select", { sql }],
  ["run_select", { sql: "SELECT * FROM tickets" }],
  ["preview", { table: "tickets" }],
])("without a limit, %s %j gives a host the same rows as data and as text", async (name, args) => {
  const { rows, truncated } = await hostServer.call(name, args);
  const lines = (await hostServer.text(name, args)).split("\n").slice(1, -1);
  expect(rows.map(([id]) => id)).toEqual(lines.map((line) => Number.parseInt(line, 10)));
  expect(truncated).toBe(true);
  expect(JSON.stringify(rows).length).toBeLessThan(20_000);
});

test("a host that passes a limit gets every row", async () => {
  const { rows, truncated } = await hostServer.call("run_select", { sql, limit: 1_000 });
  expect([rows.length, truncated]).toEqual([500, false]);
});

test("the app gets every row, and a remote host only those of the text", async () => {
  expect((await appServer.call("run_select", { sql })).rows).toHaveLength(500);
  expect(await appServer.call("run_select", { sql }, remote)).toMatchObject({ truncated: true });
});

test("a host gets the checks' notices as data and as text", async () => {
  const args = { sql: "SELECT name FROM scores ORDER BY points DESC LIMIT 1" };
  const { notices } = await hostServer.call("run_select", args);
  expect(notices).toEqual([expect.stringMatching(/tie/i)]);
  expect(await hostServer.text("run_select", args)).toContain(`Notice: ${notices[0]}`);
  expect((await appServer.call("run_select", args, remote)).notices).toEqual(notices);
});

test("an empty result has a notice about the filter value", async () => {
  const { notices } = await hostServer.call("run_select", { sql: "SELECT * FROM scores WHERE name = 'ada'" });
  expect(notices).toEqual([expect.stringContaining("Ada")]);
});

test("a host gets a notice about a result column that is only NULL", async () => {
  const { notices } = await hostServer.call("run_select", { sql: "SELECT name, points / 0.0 AS ratio FROM scores" });
  expect(notices).toEqual(["The result column ratio is NULL in every row."]);
});

test("a calculation with parameters returns its rows", async () => {
  const args = { sql: "SELECT sum(points) FROM scores WHERE name <> ?", params: ["Cy"] };
  expect((await hostServer.call("run_select", args)).rows).toEqual([[10]]);
});
