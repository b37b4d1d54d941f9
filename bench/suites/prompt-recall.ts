import { readdirSync } from "node:fs";
import { join } from "node:path";
import { quoteText } from "@/core/sql/quote";
import { quoteIdentifierIfNeeded } from "@/core/sql/quote-if-needed";
import { type EvalCase, getDatasetSplit, readQuestionSet } from "../eval/question-set";
import { ensureCachedPath } from "../harness/cache";
import type { BenchmarkContext } from "../harness/suite";
import { startContextServer } from "../prompt/app-server";
import { assignMergedNames, mergeDatabases } from "../prompt/merge-databases";
import { extractStringLiterals, extractTableNames, readTextCells } from "../prompt/references";

/** How much of what a reference query needs is in the first prompt. It times nothing. */
export default async function runPromptRecallSuite(bench: BenchmarkContext): Promise<void> {
  const directory = bench.resolveDataPath("spider-train/databases");
  const paths = readdirSync(directory)
    .filter((name) => name.endsWith(".sqlite"))
    .sort()
    .map((name) => join(directory, name));
  const merged = await ensureCachedPath("spider_merged.sqlite", (target) => mergeDatabases(paths, target));
  if (bench.prepareOnly) return;

  const questions = readQuestionSet(bench.resolveDataPath("spider-train/questions.jsonl"));
  const references = questions.filter(({ database }) => getDatasetSplit(database) === "held-out");
  const databases = new Set(references.map(({ database }) => database));
  bench.report.addNote(`${references.length} questions on ${databases.size} held-out Spider databases.`);
  await measureValues(bench, references);
  await measureTables(bench, references, merged, paths);
}

function addPercentageRow(bench: BenchmarkContext, work: string, outcomes: boolean[], target?: string): void {
  const percentage = (100 * outcomes.filter(Boolean).length) / outcomes.length;
  bench.report.add({
    work: `${work} (of ${outcomes.length})`,
    unit: "%",
    measurements: { asklite: percentage },
    target,
  });
}

async function measureValues(bench: BenchmarkContext, references: EvalCase[]): Promise<void> {
  const paths = [...new Set(references.map(({ path }) => path))];
  const stored = new Map(paths.map((path) => [path, readTextCells(path)]));
  const buildContext = await startContextServer(bench, paths);
  const [anywhere, storedInSchema]: [boolean[], boolean[]] = [[], []];
  for (const { database, question, sql, path } of references) {
    if (sql === null) continue;
    const values = extractStringLiterals(sql);
    const context = values.length > 0 ? await buildContext(database, question) : "";
    for (const value of values) {
      const isInPrompt = context.includes(quoteText(value));
      anywhere.push(isInPrompt || question.includes(value));
      if (stored.get(path)?.has(value)) storedInSchema.push(isInPrompt);
    }
  }
  addPercentageRow(bench, "Reference text values in the first prompt, question included", anywhere, "95%");
  addPercentageRow(bench, "Those that the database stores, shown with their column", storedInSchema, "95%");
}

async function measureTables(
  bench: BenchmarkContext,
  references: EvalCase[],
  merged: string,
  paths: string[],
): Promise<void> {
  const names = assignMergedNames(paths);
  const buildContext = await startContextServer(bench, [merged]);
  const byQuestion: boolean[][] = [];
  for (const { database, question, sql } of references) {
    if (sql === null) continue;
    const context = await buildContext("spider_merged", question);
    const tables = extractTableNames(sql).flatMap((table) => names.get(database)?.get(table) ?? []);
    byQuestion.push(tables.map((table) => context.includes(`CREATE TABLE ${quoteIdentifierIfNeeded(table)}(`)));
  }
  const count = [...names.values()].reduce((sum, tables) => sum + tables.size, 0);
  addPercentageRow(
    bench,
    `Reference tables shown with their columns, ${count} merged, 8,000 tokens`,
    byQuestion.flat(),
    "90%",
  );
  addPercentageRow(
    bench,
    "Questions with every such table shown",
    byQuestion.map((matches) => matches.every(Boolean)),
  );
}
