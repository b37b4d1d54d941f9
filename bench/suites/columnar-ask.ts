import assert from "node:assert/strict";
import { TestApp } from "@/e2e/app";
import type { AskResponse } from "@/lib/agent/ask";
import { measureMedianTimes } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";
import { waitUntilCached, workloads } from "../mcp/aggregates";
import { prepareOrdersDatabase } from "../mcp/orders-database";

/** The planner's aggregates on the columnar cache, checks included. */
export default async function runColumnarAskSuite(bench: BenchmarkContext): Promise<void> {
  const path = await prepareOrdersDatabase(20_000_000, { hasCustomers: true });
  if (bench.prepareOnly) return;
  const app = await TestApp.start({ files: [path] });
  bench.onEnd(() => app.close());
  for (const { name, question } of workloads) {
    const ask = async (round: number): Promise<AskResponse> => {
      const reply = await app.post<AskResponse>("/api/ask", {
        question: `${question} where quantity is less than ${10 + round}`,
      });
      // The planner may ask to confirm its reading, and then both requests are timed.
      const choice = reply.results.length === 0 && reply.choices?.[0];
      return choice ? app.post("/api/ask", { question: choice, threadId: reply.threadId }) : reply;
    };
    const isCached = ({ results }: AskResponse): boolean => results.at(-1)?.columnar_cache === true;
    let round = 100;
    await waitUntilCached(async () => isCached(await ask(round++)));
    const measurements = await measureMedianTimes(
      { rounds: 5, warmUp: 1 },
      { asklite: async (index) => assert(isCached(await ask(index))) },
    );
    bench.report.add({
      work: `${name}, 20,000,000 rows, /api/ask, cached`,
      unit: "ms",
      target: "Under 1,000 ms",
      measurements,
    });
  }
}
