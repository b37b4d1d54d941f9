import { copyFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { mean, range } from "d3-array";
import { createSeededRandom } from "@/data/seeded-random";
import { measureElapsedMs, measureMedianTimes, measureMemoryMb, sampleMedians } from "../harness/measure";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";
import { rankExhaustively } from "../search/exhaustive";
import { buildBaselineIndex, prepareTextsDatabase, sampleZipfWords, searchBaselineIndex } from "../search/texts";

const rowCount = Number(process.env.ASKLITE_BENCH_TEXTS ?? 1_000_000);
const peer = "FTS5";
const queryWorkloads = [
  { words: 3, rounds: 15, target: "10× faster" },
  { words: 10, rounds: 11, target: "10× faster" },
  { words: 1, rounds: 21, target: "No slower" },
];

async function searchTopTen(server: RpcClient, query: string): Promise<number[]> {
  const { structuredContent } = await server.call("search", { table: "texts", query });
  return (structuredContent as { results: { id: number }[] }).results.map(({ id }) => id);
}

/** Measures the duration and peak memory of the first search, which waits for the index build. */
async function measureBuild(server: RpcClient): Promise<{ ms: number; peakMb: number }> {
  let peakMb = 0;
  const memorySampler = setInterval(() => {
    peakMb = Math.max(peakMb, measureMemoryMb(server.pid));
  }, 200);
  const ms = await measureElapsedMs(() => searchTopTen(server, "first")).finally(() => clearInterval(memorySampler));
  return { ms, peakMb };
}

export default async function runSearchSuite(bench: BenchmarkContext): Promise<void> {
  const [originalPath, smallPath] = [await prepareTextsDatabase(rowCount), await prepareTextsDatabase(rowCount / 10)];
  if (bench.prepareOnly) return;
  const path = join(bench.createTempDirectory(), "texts.sqlite");
  copyFileSync(originalPath, path);
  const startServer = async (file: string, cliPath?: string): Promise<RpcClient> => {
    const env = { ASKLITE_INDEX_WAIT_MS: "3600000" };
    const server = await RpcClient.startAsklite([file], bench.createTempDirectory(), env, cliPath);
    bench.onEnd(() => server.close());
    return server;
  };
  const size = rowCount.toLocaleString("en");

  const small = await measureBuild(await startServer(smallPath));
  const server = await startServer(path);
  const build = await measureBuild(server);
  const startedAt = performance.now();
  const baselineIndex = buildBaselineIndex(join(bench.createTempDirectory(), "plain.sqlite"), path);
  const seconds = { asklite: build.ms / 1000, [peer]: (performance.now() - startedAt) / 1000 };
  bench.report.add({ work: `Index ${size} texts`, unit: "s", measurements: seconds, target: "Within 2×" });
  const [smallMb, largeMb] = [small, build].map(({ peakMb }) => Math.round(peakMb));
  bench.report.addNote(
    `All processes peaked at ${largeMb} MB during the build, and at ${smallMb} MB for a tenth of the rows.`,
  );

  const random = createSeededRandom(31_415_926);
  const verifiedQueries: string[] = [];
  for (const { words, rounds, target } of queryWorkloads) {
    const queries = range(rounds).map(() => sampleZipfWords(words, random));
    const durations: number[] = [];
    const measurements = await measureMedianTimes(
      { rounds },
      {
        asklite: async (round) =>
          durations.push(await measureElapsedMs(() => searchTopTen(server, queries[round] ?? ""))),
        [peer]: (round) => searchBaselineIndex(baselineIndex, queries[round]?.split(" ") ?? []),
      },
    );
    bench.report.add({ work: `Top 10 of ${size}, ${words}-word query`, unit: "ms", measurements, target });
    bench.report.addNote(
      `${words}-word queries: mean ${mean(durations)?.toFixed(1)} ms, slowest ${Math.max(...durations).toFixed(1)} ms.`,
    );
    verifiedQueries.push(...queries.slice(0, 2));
  }
  baselineIndex.close();
  bench.report.addNote("No query is repeated, but a word that an earlier query had is read from memory.");

  const database = new Database(path);
  const queryAfterChange = sampleZipfWords(3, random);
  const timeAfterChange = (client: RpcClient): Promise<number> => {
    database.prepare("UPDATE texts SET body = ? WHERE id = ?").run(queryAfterChange, random.between(1, rowCount));
    return measureElapsedMs(() => searchTopTen(client, queryAfterChange));
  };
  const baseline = bench.baselineCliPath ? await startServer(path, bench.baselineCliPath) : undefined;
  if (baseline) await searchTopTen(baseline, "first");
  bench.report.add({
    work: "The first search after one row changes",
    unit: "ms",
    measurements: await sampleMedians(
      { rounds: 5 },
      { asklite: () => timeAfterChange(server), baseline: baseline && (() => timeAfterChange(baseline)) },
    ),
  });

  verifiedQueries.push(queryAfterChange);
  const selectRows = database.prepare<[], [number, string]>("SELECT id, body FROM texts").raw();
  const expected = rankExhaustively(selectRows.iterate(), verifiedQueries);
  database.close();
  for (const [index, query] of verifiedQueries.entries()) {
    const actual = await searchTopTen(server, query);
    if (String(actual) !== String(expected[index]))
      throw new Error(`"${query}" returned the rows ${actual}; exhaustive scoring gives ${expected[index]}.`);
  }
  bench.report.addNote(
    `After the change, ${verifiedQueries.length} of the queries were also scored row by row with no index, and gave the same ten.`,
  );
}
