import { basename } from "node:path";
import type { BenchmarkContext } from "../harness/suite";
import { askPlanner, callToolOverHttp, type ScaleContext } from "./clients";
import { generateSyntheticWord, prepareDocumentsDirectory } from "./inputs";
import { startVersions } from "./versions";

export const documentCounts = [50, 500, 5_000];

const buildQuery = (round: number): string => `${generateSyntheticWord(9 + round)} ${generateSyntheticWord(300)}`;

/** A first search waits for the index. */
export async function timeDocuments(bench: BenchmarkContext, { timings }: ScaleContext): Promise<void> {
  const files = await Promise.all(documentCounts.map(prepareDocumentsDirectory));
  const { measure, stop } = await startVersions(bench, timings, "5,000 documents", files);
  for (const database of files.map((file) => basename(file))) {
    await measure("stdio search", ({ stdio }, round) => stdio.call("search", { database, query: buildQuery(round) }));
    await measure("/api/mcp search", ({ app }, round) =>
      callToolOverHttp(app, "search", { database, query: buildQuery(round) }),
    );
    await measure("/api/ask", ({ app }, round) => askPlanner(app, database, `Search for ${buildQuery(round)}`));
  }
  await stop();
}
