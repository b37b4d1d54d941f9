import { globSync, statSync } from "node:fs";
import { join } from "node:path";
import { TestApp } from "@/e2e/app";
import { localActor } from "@/lib/auth/actor";
import { getHistoryDatabase } from "@/lib/platform/history/database";
import { listThreads } from "@/lib/threads/threads";
import type { BenchmarkContext } from "../harness/suite";
import { postJson } from "../scale/clients";

const resultCount = 1_000;
const threadIds = Array.from({ length: 50 }, (_, index) => `thread-${index}`);

/** The history's size after many results of 1,000 rows, and after their threads are deleted. */
export default async function runHistorySizeSuite(bench: BenchmarkContext): Promise<void> {
  if (bench.prepareOnly) return;
  const app = await TestApp.start({ env: { ASKLITE_REQUESTS_PER_MINUTE: "100000" } });
  bench.onEnd(() => app.close());
  const addRow = (work: string, bytes: number, target?: string): void =>
    bench.report.add({ work, unit: "MB", target, measurements: { asklite: bytes / 1e6 } });
  const measureHistoryBytes = (): number =>
    globSync(join(app.dataDir, "history.sqlite*")).reduce((sum, path) => sum + statSync(path).size, 0);

  let jsonBytes = 0;
  for (let index = 0; index < resultCount; index++) {
    const query = { database: "movies", sql: `SELECT * FROM movies LIMIT 1000 OFFSET ${index}` };
    const path = `/api/threads/${threadIds[index % threadIds.length]}/sql`;
    jsonBytes += Buffer.byteLength(await postJson(app, path, query));
  }
  addRow(`${resultCount} results as JSON`, jsonBytes);
  addRow("The history with them", measureHistoryBytes(), "Under half the JSON");

  process.env.ASKLITE_DATA_DIR = app.dataDir;
  // Skips the time in which a deletion can be undone. Listing threads purges the expired ones.
  getHistoryDatabase().exec("UPDATE threads SET deleted_at = 0");
  listThreads(localActor);
  addRow("The history after their threads are deleted", measureHistoryBytes());
}
