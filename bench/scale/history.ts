import { createSeededRandom } from "@/data/seeded-random";
import { TestApp } from "@/e2e/app";
import { localActor } from "@/lib/auth/actor";
import { runInTransaction } from "@/lib/platform/history/database";
import { listShares, storeShare } from "@/lib/shares/store";
import { threadShareHandler } from "@/lib/shares/threads";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { copyThread } from "@/lib/threads/messages";
import type { BenchmarkContext } from "../harness/suite";
import { openPage, type ScaleContext } from "./clients";
import { generateProse } from "./inputs";

const random = createSeededRandom(11);

function generateTurn(index: number, rowCount: number): ChatMessage[] {
  const columns = Array.from({ length: 12 }, (_, column) => ({ name: `c${column}`, type: "" }));
  const rows = Array.from({ length: rowCount }, () => columns.map(() => generateProse(random, 8)));
  const output = { columns, rows, truncated: false, elapsed_ms: 1 };
  const parts: ChatMessage["parts"] = [
    { type: "tool-run_select", toolCallId: "call", state: "output-available", input: { sql: "SELECT 1" }, output },
    { type: "text", text: generateProse(random, 200) },
  ];
  return [
    { id: `q${index}`, role: "user", parts: [{ type: "text", text: generateProse(random, 60) }] },
    { id: `a${index}`, role: "assistant", parts, metadata: { status: "answered" } },
  ];
}

function addThread(turns: number, getRowCount: (turn: number) => number): string {
  const messages = Array.from({ length: turns }, (_, index) => generateTurn(index, getRowCount(index))).flat();
  return copyThread(localActor, { title: generateProse(random, 60), source: null, messages }).id;
}

/** Pages as the history grows: in the length of a thread, and in the number of threads. */
export async function timeHistory(bench: BenchmarkContext, { browser, timings }: ScaleContext): Promise<void> {
  const dataDir = bench.createTempDirectory();
  const app = await TestApp.start({ dataDir });
  bench.onEnd(() => app.close());
  process.env.ASKLITE_DATA_DIR = dataDir;

  for (const turns of [2, 20, 200]) {
    const id = addThread(turns, (index) => (index % 3 ? 20 : 1_000));
    const shareTarget = { kind: "thread", id } as const;
    storeShare(localActor, shareTarget, "anyone", await threadShareHandler.capture(localActor, id));
    const url = `${app.url}/s/${listShares(localActor, shareTarget)[0]?.token}`;
    await timings.measure("200 turns: browser, the share page", () => openPage(browser, url, "td[data-cell]"));
    const markdown = `${app.url}/api/threads/${id}/markdown`;
    await timings.measure("200 turns: the Markdown download", async () => (await fetch(markdown)).text());
    const measurements = { asklite: (await (await fetch(url)).arrayBuffer()).byteLength / 1_000 };
    bench.report.add({ work: `The HTML of a share page of ${turns} turns`, unit: "KB", measurements });
  }

  for (const added of [100, 900, 9_000]) {
    runInTransaction(() => Array.from({ length: added }, () => addThread(1, () => 2)));
    await timings.measure("10,000 threads: browser, the first page", () =>
      openPage(browser, app.url, "a[href^='/t/']"),
    );
  }
  await app.stop();
}
