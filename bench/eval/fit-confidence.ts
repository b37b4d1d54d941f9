import { writeFileSync } from "node:fs";
import { program } from "commander";
import { localActor } from "@/lib/auth/actor";
import { estimateRisk } from "@/lib/planner/confidence";
import { interpretQuestion } from "@/lib/planner/interpret";
import { english } from "@/lib/planner/languages/en/english";
import { loadPlannerSchema } from "@/lib/planner/load-schema";
import { fitWeights, type Sample } from "./fit-weights";
import { getDatasetSplit, readQuestionSet, sampleEvenly } from "./question-set";
import { forEachCase, runCase } from "./run";

const weightsPath = "lib/planner/confidence-weights.json";

async function fitConfidence(
  paths: string[],
  options: { databases?: string; maxWrong: string; sample?: number },
): Promise<void> {
  const [firstPath = "", ...otherPaths] = paths;
  const development = readQuestionSet(firstPath).filter(({ database }) => getDatasetSplit(database) === "development");
  const sets = [
    sampleEvenly(development, options.sample),
    ...otherPaths.map((path) => readQuestionSet(path, options.databases)),
  ];
  const samples: (Sample & { isFirstSet: boolean })[] = [];
  const today = new Date().toISOString().slice(0, 10);
  await forEachCase(sets.flat(), async (evalCase, source) => {
    const { question } = evalCase;
    const schema = await loadPlannerSchema(localActor, source.id, question);
    const reading = interpretQuestion({ question, schema, language: english, notes: [], today });
    if ("decline" in reading || reading.features.needsConfirmation) return;
    const { verdict } = await runCase({ ...evalCase, question: english.confirmationPrefix + question }, source);
    const set =
      sets.find((cases) =>
        cases.some((other) => other.question === question && other.database === evalCase.database),
      ) ?? [];
    if (/right|wrong/.test(verdict))
      samples.push({
        features: reading.features,
        isWrong: verdict === "wrong",
        weight: 1 / Math.sqrt(set.length),
        isFirstSet: set === sets[0],
      });
  });

  const model = fitWeights(samples);
  const wrongRisks = samples
    .filter(({ isWrong, isFirstSet }) => isWrong && isFirstSet)
    .map(({ features }) => estimateRisk(features, model))
    .sort((a, b) => a - b);
  const maxRisk = wrongRisks[Math.floor(Number(options.maxWrong) * (sets[0]?.length ?? 0))] ?? 0.5;
  const round = (_key: string, value: unknown): unknown =>
    typeof value === "number" ? Number(value.toFixed(3)) : value;
  writeFileSync(weightsPath, `${JSON.stringify({ maxRisk, ...model }, round, 2)}\n`);
  const accepted = samples.filter(({ features }) => estimateRisk(features, model) <= maxRisk);
  console.log(
    `Wrote ${weightsPath}. Of ${samples.length} readings, ${accepted.length} are accepted, and ${accepted.filter(({ isWrong }) => isWrong).length} of those are wrong.`,
  );
}

await program
  .name("npm run eval:fit --")
  .description("Fits the built-in planner's confidence weights and threshold to labelled questions.")
  .argument("<paths...>", "question sets; only the development part of the first is used, and it sets the threshold")
  .option("--databases <directory>", "a directory to search for the SQLite files of the other sets")
  .option("--max-wrong <fraction>", "the fraction of the first set's questions that may be answered wrongly", "0.02")
  .option("--sample <count>", "only this many questions of the first set, evenly spread", Number)
  .action(fitConfidence)
  .parseAsync();
