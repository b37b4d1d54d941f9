import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TestApp } from "@/e2e/app";
import { createDatabase, executeAsSuperuser } from "@/test/servers/databases";
import { measureElapsedMs, measureMedianTimes, sampleMedians } from "../harness/measure";
import { installNpmPeer } from "../harness/peers";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";
import { startServer } from "../servers/start-server";

const peerName = "DBHub 2.1.0";
const largeRowCount = 20_000_000;

function createTableSql(name: string, rowCount: number): string {
  return `CREATE TABLE ${name} AS
    SELECT n AS id, n % 97 AS customer_id, (ARRAY['paid', 'open', 'void'])[n % 3 + 1] AS status, 'Item ' || n AS title,
      DATE '2024-01-01' + n % 700 AS order_date, (n % 9973 / 100.0)::numeric(10, 2) AS amount
    FROM generate_series(1, ${rowCount}) n;
    ALTER TABLE ${name} ADD PRIMARY KEY (id)`;
}

async function measureProfilingReads(bench: BenchmarkContext, serverUrl: string): Promise<void> {
  const url = await createDatabase(serverUrl, "large");
  await executeAsSuperuser(
    url,
    `CREATE UNLOGGED TABLE events AS SELECT n AS id, n % 100 + 1 AS order_id, 'kind ' || n % 5 AS kind FROM generate_series(1, ${largeRowCount}) n`,
    createTableSql("orders", 100),
    "ANALYZE",
  );
  // A session reports its counters when it ends.
  const countReadRows = async (): Promise<number> => {
    const othersSql =
      "SELECT 1 FROM pg_stat_activity WHERE backend_type = 'client backend' AND datname = 'large' AND pid <> pg_backend_pid()";
    while ((await executeAsSuperuser(url, othersSql)).length > 0) await sleep(100);
    const sql = "SELECT seq_tup_read + coalesce(idx_tup_fetch, 0) FROM pg_stat_user_tables WHERE relname = 'events'";
    return Number((await executeAsSuperuser(url, sql)).flat()[0]);
  };
  const previousCount = await countReadRows();
  const app = await TestApp.start({ files: [url] });
  const { results } = await app.post<{ results?: unknown[] }>("/api/ask", { question: "number of orders by status" });
  await app.close();
  if (!results?.length) throw new Error("The first question was not answered.");
  const asklite = (100 * ((await countReadRows()) - previousCount)) / largeRowCount;
  bench.report.add({
    work: "Rows of a 20,000,000-row table read for a first question",
    unit: "%",
    measurements: { asklite },
    target: "Under 1%",
  });
}

/** `asklite mcp` beside DBHub, on one PostgreSQL server on loopback. */
export default async function runPostgresSuite(bench: BenchmarkContext): Promise<void> {
  // DBHub's drivers are optional dependencies, so only the one for PostgreSQL is installed.
  const peerDirectory = await installNpmPeer(
    "@bytebase/dbhub",
    "2.1.0",
    ["--omit=optional", "--ignore-scripts", "pg"],
    "postgres",
  );
  if (bench.prepareOnly) return;
  const server = await startServer(bench, "postgres");
  const url = await createDatabase(server.url, "shop");
  await executeAsSuperuser(
    url,
    ...Array.from({ length: 200 }, (_, index) => createTableSql(`orders_${index}`, 1_000)),
    "ANALYZE",
  );
  const startAsklite = (): Promise<RpcClient> => RpcClient.startAsklite([url], bench.createTempDirectory());
  const startPeer = (): Promise<RpcClient> =>
    RpcClient.start([process.execPath, join(peerDirectory, "dist", "index.js"), "--transport", "stdio", "--dsn", url]);
  const fetchAskliteSchema = (client: RpcClient): Promise<unknown> => client.call("get_schema", {});
  const fetchPeerSchema = (client: RpcClient): Promise<unknown> =>
    client.call("search_objects", { object_type: "table", detail_level: "full", limit: 1_000 });

  const measureFromLaunch = async (start: typeof startPeer, fetchSchema: typeof fetchPeerSchema): Promise<number> => {
    let client: RpcClient | undefined;
    const elapsedMs = await measureElapsedMs(async () => {
      client = await start();
      await fetchSchema(client);
    });
    await client?.close();
    return elapsedMs;
  };
  const add = (work: string, target: string, measurements: Record<string, number>): void =>
    bench.report.add({ work, unit: "ms", target, measurements });
  add(
    "Launch to a 200-table schema",
    "2× faster",
    await sampleMedians(
      { rounds: 3 },
      {
        asklite: () => measureFromLaunch(startAsklite, fetchAskliteSchema),
        [peerName]: () => measureFromLaunch(startPeer, fetchPeerSchema),
      },
    ),
  );

  const [asklite, peer] = [await startAsklite(), await startPeer()];
  bench.onEnd(() => Promise.all([asklite.close(), peer.close()]));
  add(
    "A 200-table schema again",
    "2× faster",
    await measureMedianTimes(
      { rounds: 5, warmUp: 1 },
      {
        asklite: () => fetchAskliteSchema(asklite),
        [peerName]: () => fetchPeerSchema(peer),
      },
    ),
  );
  const sql = "SELECT * FROM orders_0";
  add(
    "1,000 rows",
    "No slower",
    await measureMedianTimes(
      { rounds: 100, warmUp: 20 },
      {
        asklite: () => asklite.call("run_select", { sql, limit: 1_000 }),
        [peerName]: () => peer.call("execute_sql", { sql }),
      },
    ),
  );
  await measureProfilingReads(bench, server.url);
}
