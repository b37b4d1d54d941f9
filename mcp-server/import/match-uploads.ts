import { isAskliteError } from "@/core/contract/errors";
import type { CallContext } from "../services";
import { detectDuckdbFormat } from "../sources/database-format";
import { type ClassifiedUploads, classifyUploads } from "./classify-uploads";
import { scoreDestinationsJob } from "./jobs";
import type { InputFile } from "./raw-table";

interface UploadMatch {
  kind: "tabular" | "sqlite" | "other" | "skipped";
  /** The key of the source with the best matching tables. */
  source?: string;
}

/** Finds, for each file, the source among `sourceKeys` that it updates. Among equal matches the first key wins. */
export async function matchUploads(
  files: InputFile[],
  sourceKeys: string[],
  context: CallContext,
): Promise<UploadMatch[]> {
  const sources = sourceKeys.map((key) => context.getSource(key));
  const { tabular: tabularFiles = [], database = [], skipped = [] } = tryClassifyUploads(files);
  const sqliteFiles = database.filter(({ path, name }) => !detectDuckdbFormat(path, name));
  const scoredFiles = [...tabularFiles, ...sqliteFiles];
  if (scoredFiles.length === 0) return files.map(() => ({ kind: "other" }));
  const request = { tabularFiles, sqliteFiles, databasePaths: sources.map(({ path }) => path) };
  const scoresByDatabase = await context.run(scoreDestinationsJob, request);
  return files.map((file) => {
    const index = scoredFiles.indexOf(file);
    if (index < 0) return { kind: skipped.includes(file) ? "skipped" : "other" };
    const scores = scoresByDatabase.map((databaseScores) => databaseScores[index] ?? 0);
    const bestScore = Math.max(0, ...scores);
    const source = bestScore > 0 ? sources[scores.indexOf(bestScore)]?.key : undefined;
    return { kind: index < tabularFiles.length ? "tabular" : "sqlite", source };
  });
}

function tryClassifyUploads(files: InputFile[]): Partial<ClassifiedUploads> {
  try {
    return classifyUploads(files);
  } catch (error) {
    // The import reports an unsupported file.
    if (isAskliteError(error)) return {};
    throw error;
  }
}
