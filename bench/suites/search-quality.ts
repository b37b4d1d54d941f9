import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { group, mean, range, sum } from "d3-array";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";
import { searchBaselineIndex } from "../search/texts";

/**
 * Collections in BEIR's layout. The baseline is FTS5 with the usual tokenizer for the language. `isReversed` measures long
 * queries with the same judgements: each judged document is a query, and the queries are the corpus.
 */
const collections = [
  { directory: "scifact", tokenizer: "porter unicode61", target: "0.70" },
  { directory: "scifact", tokenizer: "porter unicode61", target: "No worse than FTS5", isReversed: true },
  { directory: "cmrc2018", tokenizer: "unicode61", target: "0.98" },
];

const readLines = (path: string): string[] => readFileSync(path, "utf8").trim().split(/\r?\n/);

function computeNdcg(retrieved: string[], relevant: string[]): number {
  const computeGain = (rank: number): number => 1 / Math.log2(rank + 2);
  const ideal = sum(range(Math.min(10, relevant.length)), computeGain);
  return sum(retrieved, (id, rank) => (relevant.includes(id) ? computeGain(rank) : 0)) / ideal;
}

async function measureCollection(
  bench: BenchmarkContext,
  { directory, tokenizer, target, isReversed }: (typeof collections)[number],
): Promise<void> {
  const [corpus = [], allQueries = []] = (isReversed ? ["queries", "corpus"] : ["corpus", "queries"]).map((name) =>
    readLines(bench.resolveDataPath(`${directory}/${name}.jsonl`)).map((line) => ({ title: "", ...JSON.parse(line) })),
  );
  const judgements = readLines(bench.resolveDataPath(`${directory}/qrels.tsv`))
    .map((line) => line.split("\t"))
    .map(([query, document]) => (isReversed ? [document, query] : [query, document]));
  const relevant = group(judgements, ([query]) => query);
  const queries = allQueries.filter(({ id }) => relevant.has(id));

  const path = join(bench.createTempDirectory(), "corpus.sqlite");
  const db = new Database(path).exec("CREATE TABLE corpus (id TEXT PRIMARY KEY, title TEXT, text TEXT); BEGIN");
  const insert = db.prepare("INSERT INTO corpus VALUES (:id, :title, :text)");
  for (const document of corpus) insert.run(document);
  db.exec(`
    COMMIT;
    CREATE VIRTUAL TABLE temp.plain USING fts5(title, text, tokenize = '${tokenizer}');
    INSERT INTO plain (rowid, title, text) SELECT rowid, title, text FROM corpus`);
  const server = await RpcClient.startAsklite([path], bench.createTempDirectory());
  bench.onEnd(() => server.close());

  const scores: { asklite: number; plain: number }[] = [];
  for (const { id, text } of queries) {
    const relevantIds = relevant.get(id)?.map(([, document = ""]) => document) ?? [];
    const { structuredContent } = await server.call("search", { table: "corpus", query: text });
    const askliteIds = (structuredContent as { results: { id: string }[] }).results.map((hit) => hit.id);
    const baselineIds = searchBaselineIndex(db, text.match(/[\p{L}\p{N}]+/gu)).map((rowid) => corpus[rowid - 1].id);
    scores.push({ asklite: computeNdcg(askliteIds, relevantIds), plain: computeNdcg(baselineIds, relevantIds) });
  }
  db.close();
  const measurements = {
    asklite: mean(scores, ({ asklite }) => asklite) ?? 0,
    FTS5: mean(scores, ({ plain }) => plain) ?? 0,
  };
  const work = `nDCG@10, ${directory}${isReversed ? " reversed (long queries)" : ""}`;
  bench.report.add({ work, unit: "", measurements, target, higherIsBetter: true });
}

export default async function runSearchQualitySuite(bench: BenchmarkContext): Promise<void> {
  if (bench.prepareOnly) return;
  for (const collection of collections) await bench.runOptional(() => measureCollection(bench, collection));
}
