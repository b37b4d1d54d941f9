import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { quoteText } from "@/core/sql/quote";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

const directory = createTempDirectory();
const path = makeDatabase("CREATE TABLE t (a); INSERT INTO t VALUES (1), (2)", "shop.db", directory);
const newFile = quoteText(join(directory, "new.db"));
const takeSnapshot = () =>
  readdirSync(directory).map((name) => [name, readFileSync(join(directory, name)).toString("base64")]);
const initialSnapshot = takeSnapshot();

const forbiddenStatements = [
  `ATTACH ${newFile} AS other`,
  `VACUUM INTO ${newFile}`,
  "VACUUM",
  "BEGIN",
  "COMMIT",
  "SAVEPOINT s",
  "PRAGMA writable_schema = ON",
  "PRAGMA query_only(0)",
  "PRAGMA main.'journal_mode' = WAL",
  "PRAGMA optimize",
  "EXPLAIN PRAGMA query_only = 0",
  "EXPLAIN QUERY PLAN PRAGMA case_sensitive_like = 1",
  "SELECT load_extension('missing')",
  "INSERT INTO t SELECT \"load_extension\"('missing')",
  "SELECT * FROM pragma_optimize",
  "SELECT file FROM 'pragma_database_list'",
  "SELECT 1; DROP TABLE t",
  "DELETE FROM t; DROP TABLE t",
];
const writes = [
  "WITH x AS (SELECT 1) DELETE FROM t",
  "DELETE FROM t RETURNING a",
  "/* SELECT */ INSERT INTO t VALUES (3)",
  "CREATE TEMP TABLE t (a)",
  "DROP TABLE t",
  "ANALYZE",
];

let server: TestServer;

// Enable writes, so that only the read guard prevents changes.
beforeAll(async () => {
  server = await startTestServer({ files: [path], allowWrites: true, env: { ASKLITE_RUNNERS: "1" } });
});

async function expectNothingChanged() {
  expect(takeSnapshot()).toEqual(initialSnapshot);
  const sql = "SELECT (SELECT count(*) FROM t), query_only, 'a' LIKE 'A' FROM pragma_query_only";
  expect((await server.call("run_select", { sql })).rows).toEqual([[2, 1, 1]]);
}

test.each([...writes, ...forbiddenStatements])("the read-only tools reject %s", async (sql) => {
  expect((await server.fail("run_select", { sql })).code).toBe("not_read_only");
  expect((await server.fail("explain", { sql })).code).toBe("not_read_only");
  await expectNothingChanged();
});

test.each([
  ...forbiddenStatements,
  "CREATE TEMP TABLE kept (a)",
  "UPDATE sqlite_schema SET sql = ''",
  "CREATE TRIGGER r AFTER INSERT ON t BEGIN SELECT 1; END; DROP TABLE t",
  "DELETE FROM t\0 WHERE a = 1",
])("run_exec rejects %j", async (sql) => {
  expect((await server.fail("run_exec", { sql })).code).not.toBe("internal");
  await expectNothingChanged();
});

test.each([
  "PRAGMA table_info(t)",
  "PRAGMA journal_mode",
  "PRAGMA main.user_version",
  "EXPLAIN QUERY PLAN SELECT * FROM t",
])("allows the read-only statement %s", async (sql) => {
  expect((await server.call("run_select", { sql })).rows).toHaveLength(1);
});

test("a read-only tool modifies and creates no file for any input", async () => {
  const obfuscations = [
    ";",
    "--",
    "\n",
    "/*",
    "*/",
    "'",
    '"',
    "`",
    "[",
    "]",
    "(",
    ")",
    " ",
    "\v",
    "\ufeff",
    "\0",
    "x'",
    "$a(",
    "?",
  ];
  const prefixes = ["SELECT 1 ", "EXPLAIN ", "WITH x AS (SELECT 1) ", "PRAGMA table_info", "CREATE TRIGGER "];
  const padding = fc
    .array(fc.constantFrom(...obfuscations, ...prefixes), { maxLength: 3 })
    .map((parts) => parts.join(""));
  const text = fc.tuple(padding, fc.constantFrom(...writes, ...forbiddenStatements, "SELECT * FROM t"), padding);
  const property = fc.property(text, fc.constantFrom("run_select", "explain"), async (parts, name) => {
    const { structuredContent } = await server.client.callTool({ name, arguments: { sql: parts.join("") } });
    expect(structuredContent.error?.code).not.toBe("internal");
    await expectNothingChanged();
  });
  await fc.assert(property, { seed: 3, numRuns: 600 });
});
