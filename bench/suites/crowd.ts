import { randomUUID } from "node:crypto";
import { getExpectedAnswer, sendEchoQuestion, startEchoApp } from "../chat/echo-chat";
import { computeMedian, measureElapsedMs, measureMemoryMb } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";

const concurrency = 100;
const batchCount = 60;

/** Runs `batchCount` batches of `concurrency` simultaneous chats, each in a new thread. */
export default async function runConcurrencySuite(bench: BenchmarkContext): Promise<void> {
  if (bench.prepareOnly) return;
  const app = await startEchoApp(bench, 100);
  const times: number[] = [];
  const memory: number[] = [];
  let failureCount = 0;
  for (let batch = 0; batch < batchCount; batch += 1) {
    const pendingChats = Array.from({ length: concurrency }, async () => {
      const result = await sendEchoQuestion(app.url, randomUUID());
      if (result.answer !== getExpectedAnswer(result)) failureCount += 1;
    });
    times.push(await measureElapsedMs(() => Promise.all(pendingChats)));
    memory.push(measureMemoryMb(app.pid));
  }

  const addRow = (work: string, unit: string, asklite: number, target?: string): void =>
    bench.report.add({ work, unit, measurements: { asklite }, target });
  addRow(`Failed or crossed answers in ${batchCount} batches of ${concurrency} chats at once`, "", failureCount, "0");
  addRow("One batch, with a scripted model that takes 100 ms a call", "ms", computeMedian(times));
  addRow("Memory of all processes, batches 21 to 30", "MB", computeMedian(memory.slice(20, 30)));
  addRow("Memory of all processes, batches 51 to 60", "MB", computeMedian(memory.slice(-10)), "Flat");
  if (failureCount > 0) process.exitCode = 1;
}
