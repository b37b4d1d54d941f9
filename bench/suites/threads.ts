import { createSeededRandom } from "@/data/seeded-random";
import { TestApp } from "@/e2e/app";
import { localActor } from "@/lib/auth/actor";
import { getHistoryDatabase, runInTransaction } from "@/lib/platform/history/database";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { copyThread } from "@/lib/threads/messages";
import { listThreads } from "@/lib/threads/threads";
import { measureMedianTimes } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";

const threadCount = 10_000;
const turnCount = 3;
const random = createSeededRandom(3);

const generateSentence = (words: number): string =>
  Array.from({ length: words }, () => random.between(1_000, 50_000).toString(36)).join(" ");

function generateTurn(index: number): ChatMessage[] {
  const rows = Array.from({ length: 30 }, (_, row) => [generateSentence(3), row]);
  const columns = ["name", "total"].map((name) => ({ name, type: "" }));
  const output = { columns, rows, truncated: false, elapsed_ms: 1 };
  const parts: ChatMessage["parts"] = [
    {
      type: "tool-run_select",
      toolCallId: "call",
      state: "output-available",
      input: { sql: generateSentence(30) },
      output,
    },
    { type: "text", text: generateSentence(30) },
  ];
  return [
    { id: `q${index}`, role: "user", parts: [{ type: "text", text: generateSentence(10) }] },
    { id: `a${index}`, role: "assistant", parts, metadata: { status: "answered" } },
  ];
}

/** Times the thread list, thread search and a new question, for a user with a long history. */
export default async function runThreadHistorySuite(bench: BenchmarkContext): Promise<void> {
  if (bench.prepareOnly) return;
  const dataDir = bench.createTempDirectory();
  process.env.ASKLITE_DATA_DIR = dataDir;
  runInTransaction(() => {
    for (let thread = 0; thread < threadCount; thread += 1) {
      const messages = Array.from({ length: turnCount }, (_, index) => generateTurn(index)).flat();
      copyThread(localActor, { title: generateSentence(10), source: null, messages });
    }
  });
  getHistoryDatabase().pragma("wal_checkpoint(TRUNCATE)");
  const app = await TestApp.start({ dataDir });
  bench.onEnd(() => app.close());

  const operations = {
    "List the newest, in the store": () => listThreads(localActor),
    "Search for a word that none has, in the store": () => listThreads(localActor, { query: "no-such-word" }),
    "The first page's HTML": async () => (await fetch(app.url)).text(),
    "A question to the built-in planner": () => app.post("/api/ask", { question: "How many movies are there?" }),
  };
  for (const [work, asklite] of Object.entries(operations)) {
    bench.report.add({
      work,
      unit: "ms",
      measurements: await measureMedianTimes({ rounds: 30, warmUp: 10 }, { asklite }),
    });
  }
  bench.report.addNote(`With ${threadCount.toLocaleString("en")} threads of ${turnCount} turns.`);
}
