import { basename, extname, join } from "node:path";
import { readLimits } from "@/core/contract/limits";
import { TestApp } from "@/e2e/app";
import { importFiles } from "@/mcp-server/import/import-files";
import { createDatabase } from "@/test/servers/databases";
import { serverNames } from "@/test/servers/programs";
import { type EvalCase, readQuestionSet } from "../eval/question-set";
import type { BenchmarkContext } from "../harness/suite";
import { copyDatabase } from "../servers/copy-database";
import { startServer } from "../servers/start-server";

/** Numbers are compared to nine digits, and rows in any order, since engines break ties differently. */
function formatRows(rows: unknown[][]): string {
  const formatCell = (cell: unknown): unknown => (typeof cell === "number" ? Number(cell.toPrecision(9)) : cell);
  return rows
    .map((row) => JSON.stringify(row.map(formatCell)))
    .sort()
    .join("\n");
}

/** Each case's rows as text, or undefined if it was declined or failed. */
async function askAll(files: string[], cases: EvalCase[]): Promise<{ rows?: string; answer?: string }[]> {
  const app = await TestApp.start({ files, env: { ASKLITE_REQUESTS_PER_MINUTE: "100000" } });
  try {
    return await Array.fromAsync(cases, async ({ database, question }) => {
      type Reply = { answer?: string; error?: { message: string }; results?: { rows: unknown[][] }[] };
      const { results, answer, error } = await app.post<Reply>("/api/ask", { database, question });
      const rows = results?.at(-1)?.rows;
      return {
        rows: rows && formatRows(rows),
        answer: error?.message ?? (rows ? JSON.stringify(rows).slice(0, 300) : answer),
      };
    });
  } finally {
    await app.close();
  }
}

/** Asks the planner the business questions on SQLite and on copies of the same data. `SERVERS` limits the servers. */
export default async function runServerParitySuite(bench: BenchmarkContext): Promise<void> {
  const cases = readQuestionSet(bench.resolveDataPath("../questions/business"), bench.resolveDataPath("."));
  if (bench.prepareOnly) return;
  const paths = new Map<string, string>();
  for (const { database, path } of cases) {
    if (paths.has(database)) continue;
    const into = join(bench.createTempDirectory(), `${database}.sqlite`);
    const isCsv = extname(path) === ".csv";
    if (isCsv) await importFiles({ files: [{ path, name: basename(path) }], into, options: {} }, readLimits({}), {});
    paths.set(database, isCsv ? into : path);
  }
  const expected = await askAll([...paths.values()], cases);

  for (const name of serverNames.filter((server) => process.env.SERVERS?.split(",").includes(server) ?? true)) {
    await bench.runOptional(async () => {
      await using server = await startServer(bench, name);
      const urls = await Array.fromAsync(paths, async ([database, path]) => {
        const url = await createDatabase(server.url, database);
        await copyDatabase(path, url);
        return url;
      });
      const actual = await askAll(urls, cases);
      const differences = cases.flatMap(({ database, question }, index) =>
        actual[index]?.rows === expected[index]?.rows
          ? []
          : `${name}, ${database}: "${question}" gave "${actual[index]?.answer}", and on SQLite "${expected[index]?.answer}"`,
      );
      const measurements = { asklite: cases.length - differences.length };
      bench.report.add({
        work: `Same rows as SQLite on ${name}`,
        unit: "",
        measurements,
        target: String(cases.length),
        higherIsBetter: true,
      });
      for (const difference of differences) bench.report.addNote(difference);
    });
  }
  bench.report.addNote(
    `On SQLite the planner answers ${expected.filter(({ rows }) => rows !== undefined).length} of ${cases.length}.`,
  );
}
