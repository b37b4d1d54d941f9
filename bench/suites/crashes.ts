import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { createSeededRandom } from "@/data/seeded-random";
import { openHistory } from "@/lib/platform/history/database";
import { type EchoExchange, getExpectedAnswer, sendEchoQuestion, startEchoApp } from "../chat/echo-chat";
import type { BenchmarkContext } from "../harness/suite";

const killCount = 50;
const concurrency = 6;
const killsPerThread = 10;

/** Sends `kill -9` at random times under load. Each thread continues across several kills. */
export default async function runCrashSuite(bench: BenchmarkContext): Promise<void> {
  if (bench.prepareOnly) return;
  const app = await startEchoApp(bench, 20);
  const random = createSeededRandom(9);
  const exchanges: EchoExchange[] = [];
  let threadIds: string[] = [];

  for (let kill = 0; kill < killCount; kill += 1) {
    if (kill % killsPerThread === 0) threadIds = Array.from({ length: concurrency }, () => randomUUID());
    let isUp = true;
    const loops = threadIds.map(async (threadId) => {
      while (isUp) exchanges.push(await sendEchoQuestion(app.url, threadId));
    });
    // Wait for the first finished answer, so that the kill interrupts questions and not module loading.
    const previousCount = exchanges.length;
    while (exchanges.length === previousCount) await sleep(5);
    await sleep(random.between(0, 400));
    isUp = false;
    await app.restart("SIGKILL");
    await Promise.all(loops);
  }

  const acknowledged = exchanges.filter(({ isAcknowledged }) => isAcknowledged);
  const finished = acknowledged.filter(({ answer }) => answer !== undefined);
  const threads = [...new Set(acknowledged.map(({ threadId }) => threadId))];
  let brokenThreadCount = 0;
  for (const threadId of threads) {
    const page = await (await fetch(`${app.url}/t/${threadId}`)).text();
    const next = await sendEchoQuestion(app.url, threadId);
    // The page has only the last turns, and each of those may have been cut off.
    const lastQuestion = acknowledged.findLast((exchange) => exchange.threadId === threadId)?.question;
    if (!page.includes(String(lastQuestion)) || next.answer !== getExpectedAnswer(next)) brokenThreadCount += 1;
  }

  const history = openHistory(app.dataDir);
  bench.onEnd(() => history.close());
  const find = history.prepare(`
    SELECT 1 FROM messages JOIN threads ON key = thread_key WHERE threads.id = ? AND role = ? AND instr(decompress_text(compressed_body), ?)`);
  const failureCounts = {
    "Acknowledged questions lost": acknowledged.filter((entry) => !find.get(entry.threadId, "user", entry.question))
      .length,
    "Finished answers lost or wrong": finished.filter(
      (entry) => !find.get(entry.threadId, "assistant", getExpectedAnswer(entry)),
    ).length,
    "Threads that do not open or go on": brokenThreadCount,
    "Faults found by integrity_check": history.pragma("integrity_check", { simple: true }) === "ok" ? 0 : 1,
  };
  for (const [work, asklite] of Object.entries(failureCounts)) {
    bench.report.add({ work, unit: "", measurements: { asklite }, target: "0" });
    if (asklite > 0) process.exitCode = 1;
  }
  bench.report.addNote(
    `${killCount} kills, ${threads.length} threads, ${acknowledged.length} acknowledged questions, of which ` +
      `${acknowledged.length - finished.length} were cut off in mid-answer. The model is scripted.`,
  );
}
