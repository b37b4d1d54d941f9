import type { Browser, Page } from "@playwright/test";

const viewport = { width: 1360, height: 860 };

/** Runs in a page with an empty cache. */
export async function runInNewPage<Result>(
  browser: Browser,
  callback: (page: Page) => Promise<Result>,
): Promise<Result> {
  const page = await browser.newPage({ viewport });
  return callback(page).finally(() => page.close());
}

/** Returns the compressed transfer size of the page's JavaScript, in kilobytes. */
export async function measureScriptKilobytes(page: Page): Promise<number> {
  await page.waitForLoadState("networkidle");
  const bytes = await page.evaluate(() => {
    const resources = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
    const scripts = resources.filter(({ name }) => new URL(name).pathname.endsWith(".js"));
    return scripts.reduce((sum, script) => sum + script.encodedBodySize, 0);
  });
  return bytes / 1000;
}

/** Returns the longest main-thread task during `callback`. Browsers report no task under 50 ms, so those yield 0. */
export async function measureLongestTaskMs(page: Page, callback: () => Promise<void>): Promise<number> {
  const durations = await page.evaluateHandle(() => {
    const taskDurations: number[] = [];
    const observer = new PerformanceObserver((tasks) =>
      taskDurations.push(...tasks.getEntries().map((task) => task.duration)),
    );
    observer.observe({ type: "longtask" });
    return taskDurations;
  });
  await callback();
  await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
  return Math.max(0, ...(await durations.jsonValue()));
}
