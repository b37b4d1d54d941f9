import { setTimeout as sleep } from "node:timers/promises";
import { computeMedian, computePercentile, measureElapsedMs } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";
import { startContextServer } from "../prompt/app-server";
import { generatePersonRow, peopleCount, preparePeopleDatabase } from "../prompt/people-database";

const rounds = 200;
const maxIndexingMs = 300_000;

function buildQuestion(round: number): string {
  const { name, city } = generatePersonRow(1 + ((round * 9_973) % peopleCount));
  const questions = [
    `How much has ${name.toLowerCase()} spent?`,
    `How many premium people live in ${city}?`,
    `Show the people called ${name.split(" ")[1]} and what they have spent in total`,
    `Which city does ${name.slice(0, -2)}${name.slice(-1)} live in, and what is their subscription?`,
  ];
  return questions[round % questions.length] ?? "";
}

/** The time to build a question's context on a table of 2,000,000 rows with nearly as many names. */
export default async function runPromptSpeedSuite(bench: BenchmarkContext): Promise<void> {
  const path = await preparePeopleDatabase();
  if (bench.prepareOnly) return;
  const buildContext = await startContextServer(bench, [path]);
  const addRow = (work: string, value: number, unit: string, target?: string): void =>
    bench.report.add({ work, unit, target, measurements: { asklite: value } });

  const { name } = generatePersonRow(1_234_567);
  addRow(
    "Context for the first question, 2,000,000 rows",
    await measureElapsedMs(() => buildContext("people", name)),
    "ms",
  );
  const started = performance.now();
  while (!(await buildContext("people", name)).includes(`'${name}'`)) {
    if (performance.now() - started > maxIndexingMs) throw new Error(`${name} was never found.`);
    await sleep(250);
  }
  addRow("Until every value can be found, in the background", (performance.now() - started) / 1_000, "s");

  const times: number[] = [];
  for (let round = 0; round < rounds; round++)
    times.push(await measureElapsedMs(() => buildContext("people", buildQuestion(round))));
  addRow("Context for a question, warm, median", computeMedian(times), "ms", "Under 30 ms");
  addRow("The same, 95th percentile", computePercentile(times, 0.95), "ms");
}
