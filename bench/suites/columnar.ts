import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { cliPath } from "@/test/programs";
import {
  type Implementations,
  measureElapsedMs,
  measureMedianTimes,
  measureMemoryMb,
  sampleMedians,
} from "../harness/measure";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";
import { waitUntilCached, workloads } from "../mcp/aggregates";
import { prepareOrdersDatabase } from "../mcp/orders-database";
import { listSqlServers } from "../mcp/servers";

/** The columnar cache against SQLite MCP servers and DuckDB itself, and when it is not needed. */
export default async function runColumnarSuite(bench: BenchmarkContext): Promise<void> {
  const orders = await prepareOrdersDatabase(2_000_000, { hasCustomers: true });
  const fewOrders = await prepareOrdersDatabase(1_000);
  if (bench.prepareOnly) return void (await listSqlServers(bench));
  await measureOverhead(bench, fewOrders);
  await measureThroughMcp(bench, orders);
}

function startCli(
  bench: BenchmarkContext,
  script: string,
  path: string,
  env: Record<string, string> = {},
): Promise<RpcClient> {
  return RpcClient.start([process.execPath, script, "mcp", path], {
    ASKLITE_DATA_DIR: bench.createTempDirectory(),
    ...env,
  });
}

/** Asklite, Asklite with the cache off, and the `--baseline` version, each as a function that starts it. */
function mapVersions(
  bench: BenchmarkContext,
  path: string,
  measure: (start: () => Promise<RpcClient>, round: number) => Promise<number>,
): Implementations<number> {
  const baseline = bench.baselineCliPath;
  return {
    asklite: (round) => measure(() => startCli(bench, cliPath, path), round),
    "Cache off": (round) => measure(() => startCli(bench, cliPath, path, { ASKLITE_COLUMNAR_CACHE: "off" }), round),
    Baseline: baseline ? (round) => measure(() => startCli(bench, baseline, path), round) : undefined,
  };
}

async function measureOverhead(bench: BenchmarkContext, path: string): Promise<void> {
  const request = { sql: "SELECT region, sum(amount) FROM orders GROUP BY region", limit: 100 };
  const launch = mapVersions(bench, path, async (start) => {
    const startTime = performance.now();
    const client = await start();
    await client.call("run_select", { sql: "SELECT * FROM orders WHERE id = 1" });
    const elapsedMs = performance.now() - startTime;
    await client.close();
    await sleep(150);
    return elapsedMs;
  });
  const memory = mapVersions(bench, path, async (start) => {
    const client = await start();
    await client.call("run_select", request);
    await sleep(2_000);
    const megabytes = measureMemoryMb(client.pid);
    await client.close();
    return megabytes;
  });
  const target = "At most 10% more";
  bench.report.add({
    work: "Launch to first rows, 1,000 rows",
    unit: "ms",
    target,
    measurements: await sampleMedians({ rounds: 7, warmUp: 1 }, launch),
  });
  bench.report.add({
    work: "Idle memory after an aggregate (PSS)",
    unit: "MB",
    target,
    measurements: await sampleMedians({ rounds: 1 }, memory),
  });
}

async function measureThroughMcp(bench: BenchmarkContext, path: string): Promise<void> {
  const firstQuery = mapVersions(bench, path, async (start, round) => {
    const client = await start();
    await client.call("get_schema", {});
    const elapsedMs = await measureElapsedMs(() =>
      client.call("run_select", { sql: workloads[0]?.buildSql(round), limit: 100 }),
    );
    await client.close();
    return elapsedMs;
  });
  bench.report.add({
    work: "First grouped sum, 2,000,000 rows",
    unit: "ms",
    target: "No slower",
    measurements: await sampleMedians({ rounds: 3 }, firstQuery),
  });

  const sessions = await Array.fromAsync(await listSqlServers(bench), async (server) => {
    const client = await server.start(path);
    bench.onEnd(() => client.close());
    return { name: server.name, client, select: (sql: string) => server.select(client, sql) };
  });
  const [asklite, ...peers] = sessions;
  assert(asklite);
  using instance = await DuckDBInstance.create(join(bench.createTempDirectory(), "orders.duckdb"));
  using duckdb = await instance.connect();
  await loadIntoDuckdb(duckdb, 2_000_000);
  for (const { name, buildSql } of workloads) {
    await asklite.select(buildSql(1_000));
    await waitUntilCached(
      async () =>
        (await asklite.client.call("explain", { sql: buildSql(0) })).structuredContent?.columnar_cache === true,
    );
    const selectCached = async (round: number): Promise<void> =>
      assert((await asklite.select(buildSql(round))).structuredContent?.columnar_cache);
    const embedded = await measureMedianTimes(
      { rounds: 15, warmUp: 3 },
      { asklite: selectCached, DuckDB: (round) => duckdb.runAndReadAll(buildSql(round)) },
    );
    const peerTimes = await measureMedianTimes(
      { rounds: 3 },
      Object.fromEntries(peers.map((peer) => [peer.name, (round: number) => peer.select(buildSql(round))])),
    );
    const work = `${name}, 2,000,000 rows, cached`;
    bench.report.add({
      work,
      unit: "ms",
      target: "10× faster",
      measurements: { asklite: embedded.asklite ?? Number.NaN, ...peerTimes },
    });
    bench.report.add({
      work: "The same, beside DuckDB in process",
      unit: "ms",
      target: "Within 2× plus 10 ms",
      measurements: embedded,
    });
  }
}

/** The rows of `prepareOrdersDatabase`, whose pseudo-random draws are the powers of 48271. */
async function loadIntoDuckdb(duckdb: DuckDBConnection, rowCount: number): Promise<void> {
  await duckdb.run("CREATE TEMP TABLE draws (draw BIGINT)");
  const appender = await duckdb.createAppender("draws", null, "temp");
  for (let index = 0, draw = 12_345; index < rowCount; index++, draw = (draw * 48_271) % 2_147_483_647) {
    appender.appendInteger(draw);
    appender.endRow();
  }
  appender.closeSync();
  await duckdb.run(`
    CREATE TABLE orders AS SELECT draw % 100003 AS customer_id, 'region ' || (draw % 23) AS region,
      draw % 49999 / 100 AS amount, (DATE '2020-01-01' + (draw % 1801)::INTEGER)::VARCHAR AS ordered_on FROM draws;
    CREATE TABLE customers AS SELECT range AS id, 'segment ' || (range % 12) AS segment FROM range(100003);
    CHECKPOINT`);
}
