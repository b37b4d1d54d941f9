import Database from "better-sqlite3";
import { isAskliteError } from "@/core/contract/errors";
import type { Limits } from "@/core/contract/limits";
import { makeDisposable } from "../connectors/sqlite/make-disposable";
import { hardeningPragmas, openForReading } from "../connectors/sqlite/open";
import { getSqliteErrorCode } from "../connectors/sqlite/sqlite-errors";
import type { JobContext } from "../runner-pool/job";
import { type ExistingTable, getColumnOverlap, listExistingTables } from "./existing-table";
import { FileMatcher } from "./match-tables";
import type { InputFile } from "./raw-table";

interface MatchRequest {
  tabularFiles: InputFile[];
  sqliteFiles: InputFile[];
  databasePaths: string[];
}

/** Returns a score for each database and file, tabular files first. A score of 0 means that no table matches. */
export async function scoreDestinations(
  { tabularFiles, sqliteFiles, databasePaths }: MatchRequest,
  { limits }: JobContext,
): Promise<number[][]> {
  const matchers = tabularFiles.map((file) => new FileMatcher(file, {}, limits));
  const uploadedSchemas = sqliteFiles.map((file) => readUploadedTables(file, limits));

  async function scoreDatabase(path: string): Promise<number[]> {
    using db = makeDisposable(new Database(":memory:", { timeout: limits.lockWaitMs }));
    db.exec(hardeningPragmas).prepare("ATTACH ? AS target").run(path);
    const scores: number[] = [];
    for (const matcher of matchers)
      scores.push((await matcher.matchTables(db)).reduce((sum, { score }) => sum + score, 0));
    const existingTables = listExistingTables(db, "target");
    return [...scores, ...uploadedSchemas.map((tables) => scoreSchema(existingTables, tables))];
  }

  const scoresByDatabase: number[][] = [];
  for (const path of databasePaths) {
    try {
      scoresByDatabase.push(await scoreDatabase(path));
    } catch (error) {
      // A locked or damaged database must not block imports into the others.
      if (!getSqliteErrorCode(error)) throw error;
      scoresByDatabase.push([]);
    }
  }
  return scoresByDatabase;
}

/** The fraction of `existingTables` that `tables` has with similar columns, or 0 if that is below half. */
function scoreSchema(existingTables: ExistingTable[], tables: ExistingTable[]): number {
  const sharedTables = existingTables.filter((existing) =>
    tables.some(({ name, columns }) => name === existing.name && getColumnOverlap(existing, columns) >= 0.5),
  );
  const fraction = sharedTables.length / (existingTables.length || 1);
  return fraction >= 0.5 ? fraction : 0;
}

function readUploadedTables({ path }: InputFile, limits: Limits): ExistingTable[] {
  try {
    using db = makeDisposable(openForReading(path, limits, { immutable: true }));
    return listExistingTables(db, "main");
  } catch (error) {
    // The import reports a damaged file.
    if (isAskliteError(error) || getSqliteErrorCode(error)) return [];
    throw error;
  }
}
