import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "@playwright/test";
import { TestApp } from "@/e2e/app";
import { launchOptions } from "@/e2e/browser";
import { askAndWaitForAnswer, getLastAnswer, getQuestionInput, openChat, sendQuestion } from "@/e2e/chat-page";
import { FakeGemini } from "@/e2e/fake-gemini";
import { measureLongestTaskMs, measureScriptKilobytes, runInNewPage } from "../browser/probes";
import { sampleMedians } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";

interface BrowserSuiteContext {
  browser: Browser;
  app: TestApp;
  gemini: FakeGemini;
  record: (work: string, value: number, unit: string, target: string) => void;
}

const thousandRows = "SELECT * FROM movies";
const chartRows =
  "SELECT name, count(*) AS movies FROM directors JOIN movies ON director_id = directors.id GROUP BY 1 ORDER BY 2 DESC LIMIT 10";
const tableRows = "SELECT name FROM directors LIMIT 20";
const sentence = "The **first** group leads the `second` by a wide margin, and the rest follow closely. ";

export default async function (bench: BenchmarkContext): Promise<void> {
  if (bench.prepareOnly) return;
  const gemini = await FakeGemini.start();
  const app = await TestApp.start({ env: gemini.env });
  const browser = await chromium.launch(launchOptions);
  bench.onEnd(() => Promise.all([browser.close(), app.close(), gemini.close()]));
  const record: BrowserSuiteContext["record"] = (work, asklite, unit, target) =>
    bench.report.add({ work, unit, target, measurements: { asklite } });

  const context = { browser, app, gemini, record };
  await measureScriptSizes(context);
  const threadUrl = await openLongThread(context);
  await typeWhileStreaming(context, threadUrl);
  await scrollManyRows(context);
  bench.report.addNote(
    "Headless Chromium with an empty cache, and a scripted model. A longest task of 0 means none over 50 ms.",
  );
}

function measureScriptSizes({ browser, app, gemini, record }: BrowserSuiteContext): Promise<void> {
  return runInNewPage(browser, async (page) => {
    await openChat(page, app.url);
    record("JavaScript of the chat page", await measureScriptKilobytes(page), "KB", "under 250 KB");
    gemini.setScript({ sql: tableRows }, { text: sentence });
    await (await askAndWaitForAnswer(page, "Name some directors")).locator("strong").waitFor();
    record("The same after a model's answer with a table", await measureScriptKilobytes(page), "KB", "under 250 KB");
  });
}

async function openLongThread({ browser, app, gemini, record }: BrowserSuiteContext): Promise<string> {
  let threadId: string | undefined;
  for (let turn = 1; turn <= 200; turn += 1) {
    gemini.setScript({ sql: [tableRows, thousandRows, chartRows][turn % 3] }, { text: sentence.repeat(3) });
    ({ threadId } = await app.post<{ threadId: string }>("/api/ask", { question: `Question ${turn}`, threadId }));
  }
  const url = `${app.url}/t/${threadId}`;

  async function measureOpenMs(page: Page): Promise<number> {
    await page.goto(url, { waitUntil: "commit" });
    const opened = await page.waitForFunction(() => {
      const isLive = document.querySelector("[data-testid=server-state]")?.textContent === "Ready";
      return isLive && document.querySelector("article:last-child [role=img] svg") !== null && performance.now();
    });
    return Number(await opened.jsonValue());
  }

  // Chromium starts processes for a new page in the background, which compete with it on a machine with few cores.
  const { newPage = Number.NaN, idlePage = Number.NaN } = await sampleMedians(
    { rounds: 7, warmUp: 1 },
    {
      newPage: () => runInNewPage(browser, measureOpenMs),
      idlePage: () => runInNewPage(browser, (page) => sleep(1_000).then(() => measureOpenMs(page))),
    },
  );
  const work = "Opening a 200-turn thread on its last turns, until it responds and its chart is drawn";
  record(work, newPage, "ms", "under 1,000 ms");
  record("The same in a tab that has been open for a second", idlePage, "ms", "under 1,000 ms");
  return url;
}

async function typeAndScroll(page: Page, stepPx: number): Promise<void> {
  for (const letter of "which of these changed the most since last year") {
    await getQuestionInput(page).press(letter);
    await page.mouse.wheel(0, stepPx);
    await sleep(30);
  }
}

function typeWhileStreaming({ browser, gemini, record }: BrowserSuiteContext, threadUrl: string): Promise<void> {
  return runInNewPage(browser, async (page) => {
    await openChat(page, threadUrl);
    const words = `${sentence.repeat(4)}\n\n`.repeat(15).split(/(?<= )/);
    gemini.setScript({ sql: thousandRows }, () => ({ text: words.flatMap((word, index) => [word, sleep(index * 5)]) }));
    await sendQuestion(page, "Explain at length");
    await getLastAnswer(page).getByTestId("answer-text").waitFor();
    // Beside the messages, so that the wheel moves the thread and not a table.
    await page.getByTestId("messages").hover({ position: { x: 40, y: 200 } });
    const longest = await measureLongestTaskMs(page, async () => {
      await typeAndScroll(page, -60);
      await page.getByRole("button", { name: "Send" }).waitFor();
    });
    record(`Longest task, typing and scrolling while ${words.length} words stream`, longest, "ms", "100 ms at most");
  });
}

function scrollManyRows({ browser, app, gemini, record }: BrowserSuiteContext): Promise<void> {
  return runInNewPage(browser, async (page) => {
    await openChat(page, app.url);
    gemini.setScript({ sql: "SELECT movies.* FROM movies, (VALUES (1), (2), (3), (4))" }, { text: sentence });
    const answer = await askAndWaitForAnswer(page, "Show many rows");
    await answer.getByRole("button", { name: /^Load/ }).click();
    await answer.getByText("10,000 rows").waitFor();
    await answer.getByRole("table").hover();
    const longest = await measureLongestTaskMs(page, () => typeAndScroll(page, 3_000));
    record("Longest task, typing and scrolling with 10,000 rows shown", longest, "ms", "100 ms at most");
  });
}
