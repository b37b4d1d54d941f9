import { globSync, renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { extname, join, parse } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { listProcessTree } from "@/bench/harness/measure";
import { startTestServer } from "@/test/mcp-server";
import { buildSeriesCte } from "@/test/semantic-server";
import { makeDatabase } from "@/test/temp-files";

vi.setConfig({ testTimeout: 300_000 });

const env = { ASKLITE_COLUMNAR_CACHE_SLOW_MS: "1", ASKLITE_COLUMNAR_CACHE_MIN_ROWS: "1000" };
const pollOptions = { timeout: 150_000, interval: 100 };
const buildSql = (table = "sales") => `SELECT region, sum(amount) AS total FROM ${table} GROUP BY region`;
const createTable = (
  name: string,
  rowCount: number,
) => `CREATE TABLE ${name} (region TEXT, amount INTEGER, noise INTEGER);
  ${buildSeriesCte(rowCount)} INSERT INTO ${name} SELECT iif(n % 2, 'north', 'south'), 1, n * n % 1000003 * 2654435761 % 4294967291 FROM c;`;
const toRows = (north: number, south: number) => Object.entries({ north, south });

/** Backdated, so that the copy does not wait for the file to stop changing. */
function makeSales(name: string, sql = createTable("sales", 20_000)): string {
  const path = makeDatabase(sql, `${name}.db`);
  utimesSync(path, 1e9 + 0.5, 1e9 + 0.5);
  return path;
}

/** The sources of the shared server, each for one test. Undefined is the default table. */
const sharedSql = {
  ...Object.fromEntries(
    ["plain", "delete", "replaced", "changing", "switched", "measured"].map((name) => [name, undefined]),
  ),
  labelled: `CREATE TABLE sales (region TEXT, amount INTEGER); ${buildSeriesCte(20_000)}
    INSERT INTO sales SELECT '["2025-03", "-7x", "\\t +08", "1e3", "1.9", "x1", "", "-", "4\\n5", null]' ->> (n % 10), 1 FROM c`,
  widened: createTable("sales", 130_000),
  wal: `PRAGMA journal_mode = WAL; ${createTable("sales", 20_000)}`,
  locked: createTable("sales", 400_000),
};
const paths = Object.fromEntries(Object.entries(sharedSql).map(([name, sql]) => [name, makeSales(name, sql)]));
const sharedServer = await startTestServer({ files: Object.values(paths), forApp: true, env });

/** One source of a server, with the directory of its copies. */
async function openSource(database: string, server = sharedServer) {
  const [{ key }] = (await server.call("db_path", { database })).databases;
  return { server, database, directory: join(server.dataDir, "sources", key, "columnar-cache") };
}
type Source = Awaited<ReturnType<typeof openSource>>;

/** For a test that needs its own settings or a restart. */
async function startServer(path: string, settings = {}, dataDir?: string): Promise<Source> {
  const server = await startTestServer({ files: [path], env: { ...env, ...settings }, dataDir });
  onTestFinished(() => server.close());
  return openSource(parse(path).name, server);
}

let callCount = 0;
/** A unique comment keeps the statement out of the result cache. */
const select = ({ server, database }: Source, sql = buildSql()) =>
  server.call("run_select", { database, sql: `${sql} -- ${callCount++}` });
const isCached = async ({ server, database }: Source, sql = buildSql()) =>
  (await server.call("explain", { database, sql })).columnar_cache === true;
const listCopies = ({ directory }: Source) => globSync(join(directory, "*.duckdb"));

async function waitUntilCached(source: Source, sql = buildSql()): Promise<void> {
  await expect.poll(async () => (await select(source, sql)).columnar_cache, pollOptions).toBe(true);
}

test("a slow aggregate later runs on the cache, with the same result", async () => {
  const source = await openSource("plain");
  const first = await select(source);
  expect(first).not.toHaveProperty("columnar_cache");
  await expect.poll(() => isCached(source), pollOptions).toBe(true);
  expect(await select(source)).toEqual({ ...first, elapsed_ms: expect.any(Number), columnar_cache: true });
  expect(await sharedServer.text("explain", { database: "plain", sql: buildSql() })).toContain("columnar cache");
});

test("a further column joins the rows that are already copied", async () => {
  const source = await openSource("widened");
  await waitUntilCached(source);
  const sql = "SELECT region, sum(noise), sum(amount) FROM sales GROUP BY region";
  const { rows } = await select(source, sql);
  await expect.poll(() => isCached(source, sql), pollOptions).toBe(true);
  expect(await select(source, sql)).toMatchObject({ rows, columnar_cache: true });
});

test.each(["delete", "wal"])("a commit in the journal mode %s is seen at once, and then copied", async (mode) => {
  const source = await openSource(mode);
  await waitUntilCached(source);
  const owner = new Database(paths[mode]).exec("UPDATE sales SET amount = 2 WHERE rowid = 1");
  expect((await select(source)).rows).toEqual(toRows(10_001, 10_000));
  await waitUntilCached(source);
  expect((await select(source)).rows).toEqual(toRows(10_001, 10_000));
  owner.close();
});

test("a replaced file with the same size and time is seen at once", async () => {
  const source = await openSource("replaced");
  await waitUntilCached(source);
  renameSync(makeSales("other", `${createTable("sales", 20_000)} UPDATE sales SET amount = 0`), paths.replaced);
  expect((await select(source)).rows).toEqual(toRows(0, 0));
});

test("a database that changes between queries is not copied", async () => {
  const source = await openSource("changing");
  const owner = new Database(paths.changing).exec("PRAGMA synchronous = OFF");
  for (let round = 0; round < 10; round++) {
    owner.exec("INSERT INTO sales VALUES ('west', 1, 0)");
    expect((await select(source)).rows.at(-1)).toEqual(["west", round + 1]);
  }
  owner.close();
  expect(listCopies(source)).toEqual([]);
});

test("the owner can take an exclusive lock throughout a copy", async () => {
  const source = await openSource("locked");
  await select(source);
  await expect.poll(() => listCopies(source).length, { ...pollOptions, interval: 10 }).toBe(1);
  const owner = new Database(paths.locked, { timeout: 0 }).exec("BEGIN EXCLUSIVE");
  await expect.poll(() => globSync(join(source.directory, "*.json")).length, pollOptions).toBe(1);
  owner.close();
});

test.runIf(process.platform === "linux")("a copy that is killed is discarded and made again", async () => {
  const path = makeSales("sales", createTable("sales", 400_000));
  const killed = await startServer(path);
  await select(killed);
  await expect.poll(() => listCopies(killed).length, { ...pollOptions, interval: 10 }).toBe(1);
  for (const processId of listProcessTree(killed.server.pid).reverse()) process.kill(processId, "SIGKILL");

  const source = await startServer(path, {}, killed.server.dataDir);
  await waitUntilCached(source);
  expect((await select(source)).rows).toEqual(toRows(200_000, 200_000));
  expect(listCopies(source)).toHaveLength(1);
});

test("a copy outlives its server, and a damaged one is made again", async () => {
  const path = makeSales("sales");
  const first = await startServer(path);
  await waitUntilCached(first);
  await first.server.close();
  const source = await startServer(path, {}, first.server.dataDir);
  expect(await isCached(source)).toBe(true);
  writeFileSync(listCopies(source)[0], "damaged");
  expect((await select(source)).rows).toEqual(toRows(10_000, 10_000));
  await waitUntilCached(source);
});

test("the least recently used copy is evicted at the budget", async () => {
  const measured = await openSource("measured");
  await waitUntilCached(measured);
  const budget = String(Math.round(statSync(listCopies(measured)[0]).size * 2.5));
  const path = makeSales("sales", ["a", "b", "c"].map((name) => createTable(name, 20_000)).join(""));
  const source = await startServer(path, { ASKLITE_COLUMNAR_CACHE_BYTES: budget });
  for (const table of ["a", "b", "a", "c"]) await waitUntilCached(source, buildSql(table));
  await expect
    .poll(() => Array.fromAsync(["a", "b", "c"], (table) => isCached(source, buildSql(table))), pollOptions)
    .toEqual([true, false, true]);
});

test("a table that exceeds the budget stays on SQLite", async () => {
  const source = await startServer(makeSales("sales"), { ASKLITE_COLUMNAR_CACHE_BYTES: "1000" });
  await select(source);
  await expect.poll(() => globSync(join(source.directory, "*")).map(extname), pollOptions).toEqual([".json"]);
  expect(await isCached(source)).toBe(false);
});

test("ASKLITE_COLUMNAR_CACHE=off leaves an existing copy unused", async () => {
  await waitUntilCached(await openSource("switched"));
  const source = await startServer(paths.switched, { ASKLITE_COLUMNAR_CACHE: "off" }, sharedServer.dataDir);
  expect(listCopies(source)).toHaveLength(1);
  expect(await select(source)).not.toHaveProperty("columnar_cache");
});

test("a copy is deleted with its source", async () => {
  const { sources } = await sharedServer.call("add_files", { files: [{ path: makeSales("sales"), name: "sales.db" }] });
  const source = await openSource(sources[0].id);
  await waitUntilCached(source);
  await sharedServer.call("remove_source", { source: source.database });
  expect(listCopies(source)).toEqual([]);
});

test("the cache casts a group's text to an integer as SQLite does, which a change between months needs", async () => {
  const source = await openSource("labelled");
  const sql = `WITH totals AS (${buildSql()})
    SELECT region, CAST(region AS INTEGER), max(total) OVER (
      ORDER BY CAST(substr(region, 1, 4) AS INTEGER) * 12 RANGE BETWEEN 12 PRECEDING AND 12 PRECEDING
    ) FROM totals ORDER BY region`;
  const { rows } = await select(source, sql);
  await expect.poll(() => select(source, sql), pollOptions).toMatchObject({ rows, columnar_cache: true });
});
