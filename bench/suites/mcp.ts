import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { listTables } from "@/mcp-server/connectors/sqlite/tables";
import {
  type Implementations,
  type Measurements,
  measureElapsedMs,
  measureMedianTimes,
  measureMemoryMb,
  sampleMedians,
} from "../harness/measure";
import type { RpcClient, RpcToolResult } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";
import { prepareOrdersDatabase } from "../mcp/orders-database";
import { listSqlServers, type SqlServer } from "../mcp/servers";

interface Session {
  server: SqlServer;
  client: RpcClient;
  select(sql: string): Promise<RpcToolResult>;
}

/** Binds one operation to each running server, keyed by server name. */
type MapSessions = <Result>(
  work: (session: Session, round: number) => Result | Promise<Result>,
) => Implementations<Result>;
type AddRow = (work: string, unit: string, target: string, measurements: Measurements) => void;

// Each round's SQL differs, so that only the "repeated" row can come from a cache.
const buildTrackLookupQuery = (round: number): string => `SELECT * FROM Track WHERE TrackId = ${1 + round}`;
const buildWideTracksQuery = (count: number, round: number): string => `
  SELECT t.*, a.Title AS Album, r.Name AS Artist, g.Name AS Genre, m.Name AS MediaType
  FROM Track t JOIN Album a USING (AlbumId) JOIN Artist r USING (ArtistId)
    JOIN Genre g USING (GenreId) JOIN MediaType m USING (MediaTypeId)
  WHERE t.TrackId > ${round} ORDER BY t.TrackId LIMIT ${count}`;
const buildSalesByRegionQuery = (round: number): string =>
  `SELECT region, count(*), sum(amount) FROM orders WHERE customer_id <> ${round} GROUP BY region`;

const once = { rounds: 1 };

/** The MCP server against other SQLite MCP servers. */
export default async function runMcpSuite(bench: BenchmarkContext): Promise<void> {
  // The suite `columnar` measures the cache.
  const servers = await listSqlServers(bench, { ASKLITE_COLUMNAR_CACHE: "off" });
  const orders = await prepareOrdersDatabase();
  if (bench.prepareOnly) return;
  const add: AddRow = (work, unit, target, measurements) => bench.report.add({ work, unit, target, measurements });

  await bench.runOptional(async () => {
    // A copy, since the peers open it for writing.
    const chinook = join(bench.createTempDirectory(), "chinook.sqlite");
    copyFileSync(bench.resolveDataPath("chinook/chinook.sqlite"), chinook);
    const mapSessions = await connectServers(bench, servers, chinook);
    await measureFastQueries(mapSessions, add, chinook);
    await measureSizes(mapSessions, add, chinook);
  });
  await measureSlowQueries(await connectServers(bench, servers, orders), add);
}

async function connectServers(bench: BenchmarkContext, servers: SqlServer[], path: string): Promise<MapSessions> {
  const sessions: Session[] = [];
  for (const server of servers) {
    const client = await server.start(path);
    bench.onEnd(() => client.close());
    sessions.push({ server, client, select: (sql) => server.select(client, sql) });
  }
  return (work) =>
    Object.fromEntries(sessions.map((session) => [session.server.name, (round: number) => work(session, round)]));
}

async function measureFastQueries(mapSessions: MapSessions, add: AddRow, path: string): Promise<void> {
  const launch = mapSessions(async ({ server }, round) => {
    const started = performance.now();
    const client = await server.start(path);
    await server.select(client, buildTrackLookupQuery(round));
    const elapsed = performance.now() - started;
    await client.close();
    await sleep(150);
    return elapsed;
  });
  add("Launch to first rows", "ms", "2× faster than DBHub", await sampleMedians({ rounds: 9, warmUp: 1 }, launch));

  const lookup = mapSessions(({ select }, round) => select(buildTrackLookupQuery(round)));
  add("Point lookup", "ms", "At most 2× slower", await measureMedianTimes({ rounds: 1_500, warmUp: 500 }, lookup));

  const wide = mapSessions(({ select }, round) => select(buildWideTracksQuery(1_000, round)));
  add("1,000 rows of 13 columns", "ms", "1.3× faster", await measureMedianTimes({ rounds: 100, warmUp: 20 }, wide));
}

async function measureSizes(mapSessions: MapSessions, add: AddRow, path: string): Promise<void> {
  const measureResultText = (sql: string): Promise<Measurements> =>
    sampleMedians(
      once,
      mapSessions(async ({ select }) => getTextKilobytes([await select(sql)])),
    );
  add(
    "Text that a model reads for 100 rows of 13 columns",
    "KB",
    "3× smaller",
    await measureResultText(buildWideTracksQuery(100, 0)),
  );
  add(
    "The same for 100 rows of 9 columns",
    "KB",
    "3× smaller",
    await measureResultText("SELECT * FROM Track LIMIT 100"),
  );

  const database = new Database(path);
  const tables = listTables(database).map(({ name }) => name);
  database.close();
  const schema = mapSessions(async ({ server, client }) => getTextKilobytes(await server.fetchSchema(client, tables)));
  add("Chinook's schema", "KB", "One call, under 6 KB", await sampleMedians(once, schema));

  await sleep(2_000);
  const memory = mapSessions(({ client }) => measureMemoryMb(client.pid));
  add(
    "Idle memory after that work, all processes (PSS)",
    "MB",
    "No more than DBHub",
    await sampleMedians(once, memory),
  );
}

async function measureSlowQueries(mapSessions: MapSessions, add: AddRow): Promise<void> {
  const uncached = mapSessions(({ select }, round) => select(buildSalesByRegionQuery(round)));
  add(
    "GROUP BY over 2,000,000 rows, first run",
    "ms",
    "1.5× faster; go for 2×",
    await measureMedianTimes({ rounds: 7 }, uncached),
  );

  const repeated = mapSessions(({ select }) => select(buildSalesByRegionQuery(0)));
  add("The same, repeated on unchanged data", "ms", "100× faster", await measureMedianTimes({ rounds: 3 }, repeated));

  const concurrentLookup = mapSessions(async ({ select }, round) => {
    const slow = select(buildSalesByRegionQuery(100 + round));
    await sleep(50);
    const elapsed = await measureElapsedMs(() => select(`SELECT * FROM orders WHERE id = ${1 + round}`));
    await slow;
    return elapsed;
  });
  add(
    "A lookup while a slow query runs",
    "ms",
    "About 100× faster",
    await sampleMedians({ rounds: 15 }, concurrentLookup),
  );
}

function getTextKilobytes(results: RpcToolResult[]): number {
  return Buffer.byteLength(results.flatMap(({ content }) => content.map(({ text }) => text)).join("")) / 1000;
}
