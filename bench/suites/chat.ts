import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { TestApp } from "@/e2e/app";
import { launchOptions } from "@/e2e/browser";
import { FakeGemini, type RecordedRequest } from "@/e2e/fake-gemini";
import type { ScriptedResponse } from "@/e2e/fake-provider";
import type { AskResponse } from "@/lib/agent/ask";
import { createBaselineAgent } from "../chat/baseline-agent";
import { computeMedian, measureElapsedMs, measureMedianTimes } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";

const modelLatencyMs = 500;
const rounds = 7;

// Each round's SQL differs, so that no result comes from a cache.
let queryCount = 0;
const buildTopArtistsQuery = (): string => `
  SELECT r.Name AS artist, count(*) AS tracks FROM Track t JOIN Album a USING (AlbumId) JOIN Artist r USING (ArtistId)
  WHERE t.Milliseconds > ${queryCount++} GROUP BY r.ArtistId ORDER BY tracks DESC LIMIT 5`;
const question = "Which five artists have the most tracks?";

/** One model for both loops: it looks up the tables unless its prompt has them. */
function getScriptedResponse({ system, results }: RecordedRequest): ScriptedResponse {
  if (!system.includes("ArtistId")) {
    const describe = ["Track", "Album", "Artist"].map((table) => ({ name: "describe_table", args: { table } }));
    if (results.length === 0) return { calls: [{ name: "list_tables" }] };
    if (results.length === 1) return { calls: describe };
    if (results.length === 4) return { sql: buildTopArtistsQuery() };
  }
  return results.length === 0 ? { sql: buildTopArtistsQuery() } : { text: "Iron Maiden has the most tracks." };
}

/** A question's time with a scripted model, against a plain loop with the same model and MCP server. */
export default async function runChatSuite(bench: BenchmarkContext): Promise<void> {
  const files = [bench.resolveDataPath("chinook/chinook.sqlite")] as const;
  if (bench.prepareOnly) return;
  const gemini = await FakeGemini.start();
  bench.onEnd(() => gemini.close());
  const app = await TestApp.start({ files: [...files], env: gemini.env });
  bench.onEnd(() => app.close());
  const askBaseline = await createBaselineAgent(bench, gemini, files[0]);

  async function askOverHttp(threadId?: string): Promise<AskResponse> {
    const reply = await app.post<AskResponse>("/api/ask", { question, threadId });
    if (reply.results?.at(-1)?.rows.length !== 5) throw new Error(JSON.stringify(reply));
    return reply;
  }

  gemini.respond = getScriptedResponse;
  const { threadId, usage } = await askOverHttp();
  const tokens = { asklite: usage.inputTokens, "plain loop": await askBaseline(question) };
  const overhead = await measureMedianTimes(
    { rounds: 40, warmUp: 10 },
    { asklite: () => askOverHttp(), "plain loop": () => askBaseline(question) },
  );
  const followUp = await measureMedianTimes({ rounds: 30, warmUp: 30 }, { asklite: () => askOverHttp(threadId) });

  gemini.respond = (request) => sleep(modelLatencyMs, getScriptedResponse(request));
  const browser = await chromium.launch(launchOptions);
  bench.onEnd(() => browser.close());
  const page = await browser.newPage();
  const samples: { rows: number; answer: number; plain: number }[] = [];
  for (let round = 0; round < rounds; round += 1) {
    samples.push({ ...(await askInPage(page, app.url)), plain: await measureElapsedMs(() => askBaseline(question)) });
  }

  const compareWithBaseline = (milestone: "rows" | "answer"): Record<string, number> => ({
    asklite: computeMedian(samples.map((sample) => sample[milestone])),
    "plain loop": computeMedian(samples.map(({ plain }) => plain)),
  });
  const { report } = bench;
  report.add({
    work: "Question to rows on screen",
    unit: "ms",
    measurements: compareWithBaseline("rows"),
    target: "3.5× sooner",
  });
  report.add({
    work: "Question to the finished answer",
    unit: "ms",
    measurements: compareWithBaseline("answer"),
    target: "1.9× sooner",
  });
  report.add({ work: "Input tokens for one question", unit: "", measurements: tokens });
  report.add({ work: "A question with an instant model", unit: "ms", measurements: overhead, target: "Under 50 ms" });
  report.add({ work: "The same, late in a long thread", unit: "ms", measurements: followUp, target: "Under 50 ms" });
  report.addNote(
    `The model is scripted, and takes ${modelLatencyMs} ms a call in the first two rows. There Asklite is timed in Chromium, ` +
      "from Enter on a new page to the next frame; the plain loop has no page to draw. With the instant model Asklite " +
      "is timed over HTTP and stores the thread. Tokens are a request's characters divided by four.",
  );
}

async function askInPage(page: Page, url: string): Promise<{ rows: number; answer: number }> {
  await page.goto(url);
  await page.getByTestId("server-state").getByText("Ready").waitFor();
  const questionInput = page.getByRole("textbox", { name: "Question" });
  await questionInput.fill(question);
  // A person takes longer than this to type it.
  await sleep(1_000);
  const milestoneTimes = page.evaluate(async () => {
    const entered = await new Promise<Event>((resolve) => addEventListener("keydown", resolve, { once: true }));
    const times: number[] = [];
    for (const selector of ["article tbody td", "article[data-status=answered]"]) {
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(selector));
      times.push(performance.now() - entered.timeStamp);
    }
    return times;
  });
  await questionInput.press("Enter");
  const [rows = Number.NaN, answer = Number.NaN] = await milestoneTimes;
  return { rows, answer };
}
