import { TestApp } from "@/e2e/app";
import type { AskResponse } from "@/lib/agent/ask";
import { getDatasetSplit, readQuestionSet } from "../eval/question-set";
import { computeMedian, computePercentile, measureElapsedMs } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";

/** The built-in planner through /api/ask, on every tenth question of the held-out databases. */
export default async function (bench: BenchmarkContext): Promise<void> {
  const heldOut = readQuestionSet(bench.resolveDataPath("spider-train")).filter(
    ({ database }) => getDatasetSplit(database) === "held-out",
  );
  const cases = heldOut.filter((_, index) => index % 10 === 0);
  if (bench.prepareOnly) return;
  const app = await TestApp.start({ files: [...new Set(cases.map(({ path }) => path))] });
  bench.onEnd(() => app.close());

  // Declined questions run no query, so including them would understate the latency.
  const answeredDurations: number[] = [];
  for (const { database, question } of cases) {
    let status = "";
    const ms = await measureElapsedMs(async () => {
      ({ status } = await app.post<AskResponse>("/api/ask", { database, question }));
    });
    if (status === "answered") answeredDurations.push(ms);
  }
  const work = `An answered question over HTTP (${answeredDurations.length} of ${cases.length}, none asked before)`;
  bench.report.add({
    work,
    unit: "ms",
    target: "under 50 ms",
    measurements: { asklite: computeMedian(answeredDurations) },
  });
  bench.report.add({
    work: "The same, 95th percentile",
    unit: "ms",
    measurements: { asklite: computePercentile(answeredDurations, 0.95) },
  });
}
