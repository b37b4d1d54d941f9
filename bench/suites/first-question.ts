import { basename } from "node:path";
import { TestApp } from "@/e2e/app";
import { measureElapsedMs, sampleMedians } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";
import { prepareOrdersDatabase } from "../mcp/orders-database";
import { askPlanner } from "../scale/clients";

const questions = ["Total amount", "How many orders in 2023?", "Total amount by region", "Average amount by month"];

/** The first question on 2,000,000 rows. It waits for the profile, the inference and the verification of its columns. */
export default async function runFirstQuestionSuite(bench: BenchmarkContext): Promise<void> {
  const file = await prepareOrdersDatabase();
  if (bench.prepareOnly) return;

  async function timeFirstQuestion(question: string, cliPath?: string): Promise<number> {
    const app = await TestApp.start({ files: [file], cliPath });
    try {
      return await measureElapsedMs(() => askPlanner(app, basename(file, ".sqlite"), question));
    } finally {
      await app.close();
    }
  }

  const baselinePath = bench.baselineCliPath;
  for (const question of questions) {
    const measurements = await sampleMedians(
      { rounds: 3 },
      {
        asklite: () => timeFirstQuestion(question),
        baseline: baselinePath ? () => timeFirstQuestion(question, baselinePath) : undefined,
      },
    );
    bench.report.add({ work: question, unit: "ms", measurements, target: "at most 1.5× version 0.1.0" });
  }
  bench.report.addNote("Each run starts a new app with an empty data directory. Questions go to the built-in planner.");
  if (!baselinePath) bench.report.addNote("To compare with another version, pass its built checkout as --baseline.");
}
