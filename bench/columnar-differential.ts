// Compares the columnar cache with SQLite on generated queries, or on a question set's reference queries.
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import type { CompiledQuery } from "@/mcp-server/connectors/connection";
import { compareWithSqlite } from "@/test/columnar-cache/compare";
import { generateDatabase, generateQuery, Random } from "@/test/columnar-cache/generate";

const queriesPerDatabase = 1_000;

program
  .option("--queries <count>", "how many queries to generate", Number, 100_000)
  .option("--seed <number>", "the first database's seed", Number, 1_000)
  .option("--spider <directory>", "use this directory's questions.jsonl and databases/ instead")
  .parse();
const options = program.opts<{ queries: number; seed: number; spider?: string }>();
const totals = { queryCount: 0, cachedCount: 0, inexactCount: 0, fallbackCount: 0, mismatchCount: 0 };

async function compare(
  label: string,
  prepare: (directory: string) => [path: string, queries: CompiledQuery[]],
): Promise<void> {
  using directory = mkdtempDisposableSync(join(tmpdir(), "asklite-differential-"));
  const [path, queries] = prepare(directory.path);
  const { cachedCount, inexactCount, fallbackCount, mismatches } = await compareWithSqlite(
    path,
    directory.path,
    queries,
  );
  totals.queryCount += queries.length;
  totals.cachedCount += cachedCount;
  totals.inexactCount += inexactCount;
  totals.fallbackCount += fallbackCount;
  totals.mismatchCount += mismatches.length;
  for (const mismatch of mismatches) console.dir(mismatch, { depth: 4, maxArrayLength: 12, breakLength: 200 });
  console.log(label, JSON.stringify(totals));
}

const { spider } = options;
if (spider) {
  const lines = readFileSync(join(spider, "questions.jsonl"), "utf8").trim().split("\n");
  const questions = lines.map((line): { database: string; sql: string } => JSON.parse(line));
  for (const [name, group] of Map.groupBy(questions, ({ database }) => database)) {
    const statements = [...new Set(group.map(({ sql }) => sql))];
    await compare(name, () => [join(spider, "databases", `${name}.sqlite`), statements.map((sql) => ({ sql }))]);
  }
}
for (let seed = options.seed; !spider && totals.queryCount < options.queries; seed++) {
  await compare(`seed ${seed}`, (directory) => {
    const [path, random] = [join(directory, "awkward.db"), new Random(seed)];
    generateDatabase(path, random);
    return [path, Array.from({ length: queriesPerDatabase }, () => generateQuery(random))];
  });
}
process.exitCode = Number(totals.mismatchCount > 0);
