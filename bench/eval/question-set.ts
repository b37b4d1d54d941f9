import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";

export interface EvalCase {
  database: string;
  question: string;
  /** The reference query, or null if the question must be declined. */
  sql: string | null;
  /** BIRD's hint for the question, which is given to the agent as a note. */
  evidence?: string;
  /** The SQLite or CSV file. */
  path: string;
}

export const datasetSplits = ["development", "held-out"] as const;
export type DatasetSplit = (typeof datasetSplits)[number];

/** A third of the databases are held out, selected by a hash of the name so that the split is stable. */
export function getDatasetSplit(database: string): DatasetSplit {
  return createHash("sha256").update(database).digest().readUInt8(0) % 3 === 0 ? "held-out" : "development";
}

/** Returns `count` of `cases`, evenly spread. */
export function sampleEvenly(cases: EvalCase[], count = cases.length): EvalCase[] {
  const ratio = Math.min(1, count / cases.length);
  return cases.filter((_, index) => Math.round((index + 1) * ratio) > Math.round(index * ratio));
}

const question = z.string();
const entrySchema = z.union([
  z.object({ database: z.string(), question, sql: z.string().nullable(), note: z.string().optional() }),
  z.object({ db_id: z.string(), question, query: z.string() }).transform((spider) => ({
    database: spider.db_id,
    question: spider.question,
    sql: spider.query,
  })),
  z.object({ db_id: z.string(), question, SQL: z.string(), evidence: z.string().optional() }).transform((bird) => ({
    database: bird.db_id,
    question: bird.question,
    sql: bird.SQL,
    evidence: bird.evidence || undefined,
  })),
]);

const questionFiles = ["questions.jsonl", "dev.json", "test.json", "train_spider.json", "train.json"];
const databaseDirectories = ["databases", "database", "test_database", "dev_databases", "train_databases", "."];

function findFirstExistingPath(paths: string[], description: string): string {
  const found = paths.find((path) => existsSync(path));
  if (!found) throw new Error(`Found no ${description}. Looked for:\n  ${paths.join("\n  ")}`);
  return realpathSync(found);
}

/** Returns a function that resolves a database name to its SQLite file, or else to a CSV file in `questionDirectory`. */
function createDatabaseResolver(questionDirectory: string, databaseDirectory?: string): (database: string) => string {
  const directories = databaseDirectory
    ? [databaseDirectory]
    : databaseDirectories.map((name) => join(questionDirectory, name));
  const nestedPaths = databaseDirectory
    ? readdirSync(databaseDirectory, { recursive: true, encoding: "utf8" }).map((path) => join(databaseDirectory, path))
    : [];
  const pathsByName = Map.groupBy(nestedPaths, (path) => basename(path));
  return (database) => {
    const fileNames = [`${database}.sqlite`, `${database}.db`];
    const relativePaths = [...fileNames, join(database, `${database}.sqlite`)];
    const candidates = [
      ...directories.flatMap((directory) => relativePaths.map((path) => join(directory, path))),
      join(questionDirectory, `${database}.csv`),
    ];
    const matches = fileNames.flatMap((name) => pathsByName.get(name) ?? []);
    if (matches.length > 1 && !candidates.some((path) => existsSync(path)))
      throw new Error(`Database ${database} matches ${matches.length} files:\n  ${matches.join("\n  ")}`);
    return findFirstExistingPath([...candidates, ...matches], `database ${database}`);
  };
}

/** Reads a question file, or the one in a directory. Entries with `sql: null` and a `note` are skipped. */
export function readQuestionSet(path: string, databases?: string): EvalCase[] {
  const isDirectory = statSync(path).isDirectory();
  const file = isDirectory
    ? findFirstExistingPath(
        questionFiles.map((name) => join(path, name)),
        "questions",
      )
    : path;
  const text = new TextDecoder().decode(readFileSync(file));
  const entries: unknown[] = text.trimStart().startsWith("[")
    ? JSON.parse(text)
    : text.split("\n").flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));
  const resolveDatabase = createDatabaseResolver(dirname(file), databases);
  return entries.flatMap((entry, index) => {
    const { data } = entrySchema.safeParse(entry);
    if (!data) throw new Error(`Entry ${index + 1} of ${file} needs a database, a question and a reference query.`);
    if (data.sql === null && "note" in data && data.note) return [];
    return [{ ...data, path: resolveDatabase(data.database) }];
  });
}
