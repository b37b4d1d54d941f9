import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, extname, join, parse } from "node:path";
import Database from "better-sqlite3";
import { launchEnvVariable } from "@/core/contract/launch";
import { readLimits } from "@/core/contract/limits";
import type { Source } from "@/core/contract/sources";
import { type AskResponse, askQuestion } from "@/lib/agent/ask";
import { localActor } from "@/lib/auth/actor";
import { deleteSourceKnowledge } from "@/lib/knowledge/access";
import { saveNote } from "@/lib/knowledge/notes";
import { callTool, listSources } from "@/lib/mcp";
import { closeMcpConnection } from "@/lib/mcp/connection";
import { importFiles } from "@/mcp-server/import/import-files";
import { judgeAnswer } from "./judge";
import type { EvalOutcome } from "./outcomes";
import type { EvalCase } from "./question-set";

/** Evidence that is a formula has become a metric, which must not reach the next question either. */
async function deleteEvidence({ key: database }: Source): Promise<void> {
  deleteSourceKnowledge(database);
  for (const { definition } of (await callTool(localActor, "list_definitions", { database })).definitions) {
    await callTool(localActor, "change_definition", { database, previous: definition, isAdmin: true });
  }
}

export async function runCase(
  { database, question, sql, evidence, path }: EvalCase,
  source: Source,
): Promise<EvalOutcome> {
  if (evidence) saveNote(localActor, source, { text: evidence });
  const file = new Database(path, { readonly: true, fileMustExist: true });
  try {
    const response = await askQuestion(localActor, { question, database: source.id });
    const { answer, usage, model = "", results } = response;
    const verdict = judgeAnswer(response, sql, file);
    const rightChoice = verdict === "declined" ? await findRightChoice(response, sql, file) : undefined;
    return { database, question, sql, model, verdict, rightChoice, answerSql: results.at(-1)?.sql, answer, usage };
  } finally {
    file.close();
    if (evidence) await deleteEvidence(source);
  }
}

/** Sends each offered choice as the next message of the declined question's thread, and returns the first that is right. */
async function findRightChoice(
  declined: AskResponse,
  sql: string | null,
  file: Database.Database,
): Promise<string | undefined> {
  const { threadId, choices = [] } = declined;
  for (const question of choices) {
    const response = await askQuestion(localActor, { question, threadId });
    if (judgeAnswer(response, sql, file).startsWith("right")) return question;
  }
  return undefined;
}

/** Returns the SQLite file for `path`. A CSV file is imported under `outputDirectory`, as by `asklite import`. */
async function prepareDatabase(path: string, outputDirectory: string): Promise<string> {
  if (extname(path) !== ".csv") return path;
  const into = join(outputDirectory, `${parse(path).name}.sqlite`);
  await importFiles({ files: [{ path, name: basename(path) }], into, options: {} }, readLimits(process.env), {});
  return realpathSync(into);
}

/** Asks each question in a new thread, through the app's own agent and MCP server. */
export function runCases(cases: EvalCase[], onOutcome: (outcome: EvalOutcome) => void): Promise<void> {
  return forEachCase(cases, async (evalCase, source) => onOutcome(await runCase(evalCase, source)));
}

/** Serves the databases of `cases` from a scratch data directory, and calls `onCase` for each case in turn. */
export async function forEachCase(
  cases: EvalCase[],
  onCase: (evalCase: EvalCase, source: Source) => Promise<void>,
): Promise<void> {
  const scratchDirectory = mkdtempSync(join(tmpdir(), "asklite-eval-"));
  process.env.ASKLITE_DATA_DIR = join(scratchDirectory, "data");
  try {
    const databasePaths = new Map<string, string>();
    for (const path of new Set(cases.map((evalCase) => evalCase.path))) {
      databasePaths.set(path, await prepareDatabase(path, scratchDirectory));
    }
    process.env[launchEnvVariable] = JSON.stringify({ files: [...databasePaths.values()] });
    const sources = await listSources(localActor);
    for (const evalCase of cases) {
      const databasePath = databasePaths.get(evalCase.path);
      const source = sources.find(({ path }) => path === databasePath);
      if (!source || !databasePath) throw new Error(`${evalCase.path} is not being served.`);
      await onCase({ ...evalCase, path: databasePath }, source);
    }
  } finally {
    await closeMcpConnection();
    rmSync(scratchDirectory, { recursive: true, force: true, maxRetries: 5 });
  }
}
