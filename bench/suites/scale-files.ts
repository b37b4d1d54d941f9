import { chromium } from "@playwright/test";
import { launchOptions } from "@/e2e/browser";
import type { BenchmarkContext } from "../harness/suite";
import { timeFormats, timePdfs } from "../scale/formats";
import { timeBoards, timeSchemaPanel } from "../scale/panels";
import { timeRelations, timeWrites } from "../scale/relations";
import { ScaleTimings } from "../scale/timings";

/** Files, writes, structured queries, boards and the schema panel, each at three sizes as in `scale`. */
export default async function runScaleFilesSuite(bench: BenchmarkContext): Promise<void> {
  if (bench.prepareOnly) return;
  const browser = await chromium.launch(launchOptions);
  bench.onEnd(() => browser.close());
  const context = { browser, timings: new ScaleTimings() };
  for (const part of [timeFormats, timePdfs, timeRelations, timeWrites, timeBoards, timeSchemaPanel]) {
    await part(bench, context);
  }
  bench.report.addNote(String(context.timings));
  bench.report.addNote("Each work is named for its largest input. An import includes the start of its command.");
}
