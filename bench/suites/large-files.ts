import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launchEnvVariable } from "@/core/contract/launch";
import { cliPath } from "@/test/programs";
import { prepareOrdersCsv } from "../files/orders-csv";
import { computePercentile, measureElapsedMs, measureMemoryMb } from "../harness/measure";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";

const sampleEveryMs = 250;
const probeSql = "SELECT count(*), random() FROM movies";

/** Import and export of 10,000,000 rows, through the server that the app starts, while queries go on. */
export default async function runLargeFilesSuite(bench: BenchmarkContext): Promise<void> {
  const csv = await prepareOrdersCsv(10_000_000);
  if (bench.prepareOnly) return;
  const launch = { dataDir: bench.createTempDirectory(), files: [], allowWrites: false, forApp: true };
  const command = [process.execPath, join(dirname(cliPath), "mcp-server.js")];
  const client = await RpcClient.start(command, { [launchEnvVariable]: JSON.stringify(launch) });
  bench.onEnd(() => client.close());
  await client.call("run_select", { database: "movies", sql: probeSql });

  await profileToolCall(bench, client, "Import a CSV of 10,000,000 rows", "add_files", {
    files: [{ path: csv, name: "orders.csv" }],
  });
  const path = join(bench.createTempDirectory(), "export");
  for (const format of ["csv", "json", "xlsx"]) {
    const request = { database: "orders", sql: "SELECT * FROM orders", format, path };
    await profileToolCall(bench, client, `Export them as ${format.toUpperCase()}`, "export_rows", request);
    rmSync(path);
  }
}

async function profileToolCall(
  { report }: BenchmarkContext,
  client: RpcClient,
  work: string,
  tool: string,
  args: object,
): Promise<void> {
  const memory: number[] = [];
  const queries: number[] = [];
  const elapsed = measureElapsedMs(() => client.call(tool, args));
  do {
    memory.push(measureMemoryMb(client.pid));
    queries.push(await measureElapsedMs(() => client.call("run_select", { database: "movies", sql: probeSql })));
  } while (!(await Promise.race([elapsed, sleep(sampleEveryMs)])));

  report.add({ work, unit: "s", measurements: { asklite: (await elapsed) / 1000 } });
  const peak = { asklite: Math.max(...memory) };
  report.add({
    work: "Its peak memory, server and all runners (PSS)",
    unit: "MB",
    target: "Under 300 MB",
    measurements: peak,
  });
  report.add({
    work: "A query meanwhile, 95th percentile",
    unit: "ms",
    measurements: { asklite: computePercentile(queries, 0.95) },
  });
}
