import { existsSync } from "node:fs";
import { InvalidArgumentError, Option, program } from "commander";
import { getCaseKey, OutcomeLog, summarizeOutcomes } from "./outcomes";
import { type DatasetSplit, datasetSplits, getDatasetSplit, readQuestionSet, sampleEvenly } from "./question-set";
import { runCases } from "./run";

interface Options {
  databases?: string;
  part?: DatasetSplit;
  sample?: number;
  out: string;
  resume?: boolean;
}

function parsePositiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

async function runEvaluation(path: string, { databases, part, sample, out, resume = false }: Options): Promise<void> {
  const all = readQuestionSet(path, databases).filter(({ database }) => !part || getDatasetSplit(database) === part);
  const cases = sampleEvenly(all, sample);
  if (cases.length === 0) throw new Error("There are no questions to ask.");

  const log = new OutcomeLog(out, resume);
  const [previousOutcome] = log.byCase.values();
  const remainingCases = cases.filter((evalCase) => !log.byCase.has(getCaseKey(evalCase)));
  let completedCount = cases.length - remainingCases.length;
  await runCases(remainingCases, (outcome) => {
    if (previousOutcome && previousOutcome.model !== outcome.model)
      throw new Error(`${out} holds a run of ${previousOutcome.model}. Give another --out.`);
    log.add(outcome);
    if (process.stderr.isTTY) process.stderr.write(`${++completedCount} of ${cases.length}\r`);
  });

  const outcomes = cases.flatMap((evalCase) => log.byCase.get(getCaseKey(evalCase)) ?? []);
  const databaseCount = new Set(cases.map(({ database }) => database)).size;
  console.log(`Model: ${outcomes[0]?.model}. Questions: ${cases.length}. Databases: ${databaseCount}.\n`);
  console.log(`${summarizeOutcomes(outcomes)}\nAll but the right answers are in ${log.writeFailures(outcomes)}.`);
}

if (existsSync(".env")) process.loadEnvFile();
await program
  .name("npm run eval --")
  .description("Asks a set of questions of the model that ASKLITE_MODEL names, and checks the rows.")
  .argument("<path>", "a file of questions, or a folder laid out as Spider or BIRD is")
  .option("--databases <folder>", "a directory to search, with its subdirectories, for the SQLite files")
  .addOption(new Option("--part <part>", "only this part of the databases").choices(datasetSplits))
  .option("--sample <count>", "only this many questions, evenly spread", parsePositiveInteger)
  .option("--out <folder>", "where the outcomes go", "eval-results")
  .option("--resume", "keep the outcomes that are there, and ask the rest")
  .action((path: string, options: Options) =>
    runEvaluation(path, options).catch((error: Error) => program.error(error.message)),
  )
  .parseAsync();
