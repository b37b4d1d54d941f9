import { setTimeout as sleep } from "node:timers/promises";
import { TestApp } from "@/e2e/app";
import { executeAsSuperuser } from "@/test/servers/databases";
import { startTrino } from "@/test/servers/trino";
import { measureMemoryMb } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";
import { requireServer } from "../servers/start-server";

interface AskReply {
  answer?: string;
  error?: { message: string };
  results?: { rows: unknown[][] }[];
}

const questions = [
  "number of orders by orderpriority",
  "total quantity of lineitem by returnflag",
  "average acctbal of customer by mktsegment",
];

/** A coordinator and two workers answer the planner's questions on TPC-H at scale factor 1, and then lose a worker. */
export default async function runTrinoClusterSuite(bench: BenchmarkContext): Promise<void> {
  requireServer("trino");
  if (bench.prepareOnly) return;
  await using coordinator = await startTrino({ isWorker: false });
  const workerOptions = { coordinatorPort: coordinator.port, heapMegabytes: 1_024 };
  const workers = await Promise.all([startTrino(workerOptions), startTrino(workerOptions)]);
  bench.onEnd(() => Promise.all(workers.map((worker) => worker[Symbol.asyncDispose]())));
  const waitForCount = async (from: string, isExpected: (count: number) => boolean): Promise<void> => {
    const readCount = async (): Promise<number> =>
      Number(
        (
          await executeAsSuperuser(coordinator.url, `SELECT count(*) FROM system.runtime.${from}`).catch(() => [])
        ).flat()[0],
      );
    while (!isExpected(await readCount())) await sleep(200);
  };
  await waitForCount("nodes WHERE state = 'active'", (count) => count === 3);

  const app = await TestApp.start({
    files: [`${coordinator.url}/tpch/sf1`],
    env: { ASKLITE_QUERY_TIMEOUT_MS: "600000" },
  });
  bench.onEnd(() => app.close());
  const ask = (question: string): Promise<AskReply> => app.post("/api/ask", { question });
  async function askAndReport(question: string, label = question): Promise<void> {
    const started = performance.now();
    const { results, answer, error } = await ask(question);
    if (!results?.at(-1)?.rows.length) throw new Error(`"${question}" was not answered: ${error?.message ?? answer}`);
    bench.report.add({ work: label, unit: "ms", measurements: { asklite: performance.now() - started } });
    bench.report.add({
      work: "Asklite's memory after it (PSS)",
      unit: "MB",
      measurements: { asklite: measureMemoryMb(app.pid) },
    });
    bench.report.addNote(`${label}: ${answer}`);
  }
  for (const question of ["how many nation", ...questions]) await askAndReport(question);

  const interrupted = ask("total extendedprice of lineitem by shipmode");
  await waitForCount(
    "queries WHERE state = 'RUNNING' AND source = 'asklite' AND query LIKE '%shipmode%GROUP BY%'",
    (count) => count > 0,
  );
  await workers[0]?.[Symbol.asyncDispose]();
  const { answer, error } = await interrupted;
  bench.report.addNote(`With a worker killed during the query: ${error?.message ?? answer}`);
  await askAndReport(questions[0] ?? "", "The next question, on one worker");
}
