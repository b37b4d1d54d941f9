import { chromium } from "@playwright/test";
import { TestApp } from "@/e2e/app";
import { launchOptions } from "@/e2e/browser";
import { buildBrowseUrl } from "@/lib/sources/explorer/urls";
import { serverNames } from "@/test/servers/programs";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";
import { askPlanner, openPage, postJson, type ScaleContext } from "../scale/clients";
import { ScaleTimings, type TimedOperation } from "../scale/timings";
import { type EngineName, prepareSalesSources } from "../servers/sales-sources";

const rowCountsByName = { small_sales: 1_000, large_sales: 100_000, largest_sales: 1_000_000 };
const engines: EngineName[] = ["sqlite", "parquet", ...serverNames];

async function timeEngine(
  bench: BenchmarkContext,
  { browser, timings }: ScaleContext,
  engine: EngineName,
): Promise<void> {
  const createSource = await prepareSalesSources(bench, engine);
  const files = await Array.fromAsync(Object.entries(rowCountsByName), (entry) => createSource(...entry));
  const app = await TestApp.start({ files });
  const stdio = await RpcClient.startAsklite(files, bench.createTempDirectory());
  bench.onEnd(() => Promise.all([app.close(), stdio.close()]));
  for (const database of Object.keys(rowCountsByName)) {
    const ask = (question: string): Promise<string> => askPlanner(app, database, question);
    const operations: Record<string, TimedOperation> = {
      "MCP, 1,000 rows": (round) =>
        stdio.call("run_select", {
          database,
          sql: `SELECT * FROM ${database} WHERE id > ${round} LIMIT 1000`,
          limit: 1_000,
        }),
      "MCP, the schema": () => stdio.call("get_schema", { database }),
      "a grouped sum": (round) => ask(`Total revenue by region where revenue is over ${2 + round}`),
      "a top N": (round) => ask(`Top ${10 + round} customer ids by total revenue`),
      "an overview": () => ask("Give me an overview"),
      "a data check": () => ask("Check this data"),
      "a change by dimension": (round) => ask(`Why did revenue change in 2025-0${3 + round}?`),
      "a CSV export": () => postJson(app, "/api/export", { database, sql: `SELECT * FROM ${database}`, format: "csv" }),
      "the table browser": () => openPage(browser, app.url + buildBrowseUrl(database, database), "td[data-cell]"),
    };
    for (const [name, operation] of Object.entries(operations)) await timings.measure(`${engine}: ${name}`, operation);
  }
  await Promise.all([app.stop(), stdio.close()]);
}

/** The reading features on each engine, on 1,000, 100,000 and 1,000,000 rows. `ENGINES` limits the engines. */
export default async function runEnginesSuite(bench: BenchmarkContext): Promise<void> {
  if (bench.prepareOnly) return;
  const browser = await chromium.launch(launchOptions);
  bench.onEnd(() => browser.close());
  for (const engine of engines.filter((name) => process.env.ENGINES?.split(",").includes(name) ?? true)) {
    const timings = new ScaleTimings();
    await bench.runOptional(() => timeEngine(bench, { browser, timings }, engine));
    bench.report.addNote(String(timings));
  }
}
