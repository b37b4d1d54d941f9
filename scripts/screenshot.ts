// Makes the README's picture from the production build: npm run screenshot

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import { TestApp } from "@/e2e/app";
import { launchOptions } from "@/e2e/browser";
import { dropFile, getLastAnswer, openChat } from "@/e2e/chat-page";

const docsDirectory = join(import.meta.dirname, "../docs");
const seedQuestions = ["Check this data", "Top 3 products by revenue", "Why did revenue drop in March?"];

const app = await TestApp.start();
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 1105 },
    deviceScaleFactor: 1.5,
    reducedMotion: "reduce",
  });
  await openChat(page, app.url);
  const dialog = await dropFile(page, "sales.csv", readFileSync(join(docsDirectory, "examples/sales.csv")));
  await dialog.getByRole("button", { name: "Give me an overview" }).click();
  await getLastAnswer(page).getByRole("button", { name: "Save as board" }).click();
  await page.waitForURL("**/boards/*");
  for (const question of seedQuestions) await app.post("/api/ask", { database: "sales", question });
  await page.goto(`${page.url()}?sales.region=North&sales.region=South&sales.region=West`);
  await page
    .getByRole("img", { name: /^Bar chart/ })
    .last()
    .locator("svg")
    .waitFor();
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  await page.screenshot({ path: join(docsDirectory, "screenshot.png") });
} finally {
  await Promise.all([browser.close(), app.close()]);
}
