import { copyFileSync } from "node:fs";
import { join, parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { TestApp } from "@/e2e/app";
import { computeMedian, measureElapsedMs, sampleMedians } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";
import { startContextServer } from "../prompt/app-server";
import { askPlanner } from "../scale/clients";
import { generateSyntheticWord, prepareParcelsDatabase, type ScaleDimension } from "../scale/inputs";

type Ask = (database: string, question: string) => Promise<unknown>;

const rounds = 15;
const profileWriteMs = 2_500;
const wide: ScaleDimension = {
  unit: "tables",
  sizes: [500],
  layout: (size) => ({ rows: 300, moreColumns: 10, moreTables: size - 1 }),
};
const narrow: ScaleDimension = {
  unit: "small tables",
  sizes: [2_000],
  layout: (size) => ({ rows: 30, moreTables: size - 1 }),
};
const buildQuestion = (port: string): string => `How many parcels have port ${port}?`;

/** The first question on 500 tables, and a question after a commit to one of 2,000, for a model and for the planner. */
export default async function runManyTablesSuite(bench: BenchmarkContext): Promise<void> {
  const originals = {
    wide: await prepareParcelsDatabase(wide, 500),
    narrow: await prepareParcelsDatabase(narrow, 2_000),
  };
  if (bench.prepareOnly) return;
  const clients: Record<string, (files: string[]) => Promise<Ask>> = {
    "A model's context": (files) => startContextServer(bench, files),
    "A planner question": async (files) => {
      const app = await TestApp.start({ files });
      bench.onEnd(() => app.close());
      return (database, question) => askPlanner(app, database, question);
    },
  };
  for (const [label, start] of Object.entries(clients)) {
    const addRow = (work: string, asklite: number, unit: string, target?: string): void =>
      bench.report.add({ work: `${label}: ${work}`, unit, target, measurements: { asklite } });
    const narrowPath = join(bench.createTempDirectory(), "narrow.db");
    copyFileSync(originals.narrow, narrowPath);
    const ask = await start([narrowPath]);

    await ask("narrow", buildQuestion("Genoa"));
    const { quietMs, changedMs } = await timeAfterInserts(ask, narrowPath);
    addRow("2,000 tables, no change", quietMs, "ms");
    addRow("2,000 tables, after one insert", changedMs, "ms");
    addRow("their ratio", changedMs / quietMs, "×", "At most 2×");
  }

  const timeFirstQuestion = async (cliPath: string | undefined, isRestarted: boolean): Promise<number> => {
    const app = await TestApp.start({ files: [originals.wide], cliPath });
    const ask = (): Promise<string> => askPlanner(app, parse(originals.wide).name, buildQuestion("Genoa"));
    try {
      if (isRestarted) {
        await ask();
        await sleep(profileWriteMs);
        await app.restart();
      }
      return await measureElapsedMs(ask);
    } finally {
      await app.close();
    }
  };
  const { baselineCliPath } = bench;
  for (const isRestarted of [false, true]) {
    const asklite = (): Promise<number> => timeFirstQuestion(undefined, isRestarted);
    const baseline = baselineCliPath ? () => timeFirstQuestion(baselineCliPath, isRestarted) : undefined;
    const work = `The first planner question on 500 tables, ${isRestarted ? "after a restart" : "new data directory"}`;
    bench.report.add({ work, unit: "ms", measurements: await sampleMedians({ rounds: 3 }, { asklite, baseline }) });
  }
}

/** Each question names the value that was just inserted, which the planner declines unless it finds it. */
async function timeAfterInserts(ask: Ask, path: string): Promise<{ quietMs: number; changedMs: number }> {
  const writer = new Database(path);
  const [quiet, changed]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    const port = `Port${generateSyntheticWord(round)}`;
    writer.prepare("INSERT INTO parcels (port) VALUES (?)").run(port);
    changed.push(await measureElapsedMs(() => ask("narrow", buildQuestion(port))));
    quiet.push(await measureElapsedMs(() => ask("narrow", buildQuestion("Genoa"))));
  }
  writer.close();
  return { quietMs: computeMedian(quiet), changedMs: computeMedian(changed) };
}
