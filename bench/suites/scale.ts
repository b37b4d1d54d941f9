import { chromium } from "@playwright/test";
import { launchOptions } from "@/e2e/browser";
import type { BenchmarkContext } from "../harness/suite";
import { timeDatabases } from "../scale/databases";
import { documentCounts, timeDocuments } from "../scale/documents";
import { timeHistory } from "../scale/history";
import { prepareDocumentsDirectory, prepareParcelsDatabase, scaleDimensions } from "../scale/inputs";
import { ScaleTimings } from "../scale/timings";

/** Each feature on a small input, one ten times larger, and one ten times larger again. */
export default async function runScaleSuite(bench: BenchmarkContext): Promise<void> {
  for (const dimension of scaleDimensions)
    await Promise.all(dimension.sizes.map((size) => prepareParcelsDatabase(dimension, size)));
  await Promise.all(documentCounts.map(prepareDocumentsDirectory));
  if (bench.prepareOnly) return;

  const browser = await chromium.launch(launchOptions);
  bench.onEnd(() => browser.close());
  const context = { browser, timings: new ScaleTimings() };
  for (const dimension of scaleDimensions) await timeDatabases(bench, context, dimension);
  await timeDocuments(bench, context);
  await timeHistory(bench, context);
  bench.report.addNote(String(context.timings));
  bench.report.addNote(
    "Each work is named for its largest input. Questions go to the built-in planner. The raw driver is " +
      "better-sqlite3 and JSON.stringify in one process. Growth is over the last step. A first time includes any profile or index that it waits for.",
  );
}
