import assert from "node:assert/strict";
import type { Browser } from "@playwright/test";
import type { TestApp } from "@/e2e/app";
import { runInNewPage } from "../browser/probes";
import type { ScaleTimings } from "./timings";

export interface ScaleContext {
  browser: Browser;
  timings: ScaleTimings;
}

/** Throws on an error response, so that an error is never timed as an answer. */
export async function postJson(app: TestApp, path: string, body: object): Promise<string> {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const response = await fetch(app.url + path, { method: "POST", headers, body: JSON.stringify(body) });
  const text = await response.text();
  assert(response.ok && !text.includes('"isError":true'), text.slice(0, 500));
  return text;
}

export function callToolOverHttp(app: TestApp, name: string, args: object): Promise<string> {
  return postJson(app, "/api/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
}

/** Returns the thread's id. */
export async function askPlanner(app: TestApp, database: string, question: string): Promise<string> {
  const { status, answer, threadId } = JSON.parse(await postJson(app, "/api/ask", { database, question }));
  assert.equal(status, "answered", `${question}: ${answer}`);
  return threadId;
}

/** Opens `url` with an empty cache, and waits until `selector` matches and the main thread is idle. */
export function openPage(browser: Browser, url: string, selector: string): Promise<void> {
  return runInNewPage(browser, async (page) => {
    await page.goto(url);
    await page.waitForFunction((readySelector) => document.querySelector(readySelector) !== null, selector);
    await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
  });
}
