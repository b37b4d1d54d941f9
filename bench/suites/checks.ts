import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "@/core/contract/findings";
import { type Rows, summarizeForChecks } from "@/core/contract/rows";
import { quoteText } from "@/core/sql/quote";
import type { BenchmarkContext } from "../harness/suite";
import { startAppServer } from "../prompt/app-server";

const sampleSize = 1_500;

/** The share of Spider's reference queries for which the checks raise a notice. Each notice but a tie is listed. */
export default async function runChecksSuite(bench: BenchmarkContext): Promise<void> {
  const root = bench.resolveDataPath("spider-train");
  if (bench.prepareOnly) return;
  const lines = readFileSync(join(root, "questions.jsonl"), "utf8").trim().split("\n");
  const questions: { database: string; question: string; sql: string }[] = lines.map((line) => JSON.parse(line));
  const distinct = [...new Map(questions.map((entry) => [`${entry.database} ${entry.sql}`, entry])).values()];
  const sample = distinct.filter((_, index) => (index * sampleSize) % distinct.length < sampleSize);
  const directory = join(root, "databases");
  const client = await startAppServer(
    bench,
    readdirSync(directory).map((name) => join(directory, name)),
  );

  const kindSets: Set<Finding["kind"]>[] = [];
  for (const { database, question, sql: reference } of sample) {
    // Spider writes strings in double quotes, which Asklite refuses.
    const sql = reference.replace(/'[^']*'|"([^"]*)"/g, (literal, text) =>
      text === undefined ? literal : quoteText(text),
    );
    const result = await client.call("run_select", { database, sql }).catch(() => undefined);
    if (!result) continue;
    const rows = result.structuredContent as unknown as Rows;
    const checked = await client.call("check_result", { database, sql, ...summarizeForChecks(rows) });
    const findings = checked.structuredContent?.findings as Finding[];
    kindSets.push(new Set(findings.map(({ kind }) => kind)));
    for (const { message } of findings.filter(({ kind }) => kind !== "tie")) {
      bench.report.addNote(`${database}: ${question} \`${sql.replace(/\s+/g, " ")}\` ${message}`);
    }
  }

  const addShare = (work: string, predicate: (kinds: Set<Finding["kind"]>) => boolean, target?: string): void => {
    const asklite = (100 * kindSets.filter(predicate).length) / kindSets.length;
    bench.report.add({ work, unit: "%", target, measurements: { asklite } });
  };
  addShare(
    `A notice other than a tie, of ${kindSets.length} reference queries`,
    (kinds) => kinds.size > Number(kinds.has("tie")),
    "At most 3%, apart from true faults",
  );
  for (const kind of new Set(kindSets.flatMap((kinds) => [...kinds]))) addShare(kind, (kinds) => kinds.has(kind));
}
