import { askAndWaitForAnswer, getLastAnswer, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";
import { createShopDatabase } from "./shop";

const series = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 90)";
const seriesSql = `${series} SELECT date('2025-01-01', i || ' days') AS day, iif(i = 70, 9412, 1000 + i) AS visits FROM n`;
const regionSql = "SELECT column1 AS region, column2 AS revenue FROM (VALUES ('North', 48200), ('South', 31750))";
const getHighlighted = (page) => page.locator("[data-highlighted]");
const getFigure = (page, text: string) => page.getByTestId("answer-text").getByText(text, { exact: true });
const toSelectCall = (sql: string, title: string) => ({ name: "run_select", args: { sql, title } });

test("pointing at or focusing a figure highlights its cell, also after a sort", async ({
  page,
  gemini,
  geminiApp,
}, info) => {
  gemini.setScript({ sql: seriesSql }, { text: "Visits peaked at **9.4K**, which is 8,411 above the lowest day." });
  await openChat(page, geminiApp.url);
  await askAndWaitForAnswer(page, "Daily visits");

  await getFigure(page, "9.4K").hover();
  await expect(getHighlighted(page)).toHaveText("9,412");
  await expect(getHighlighted(page)).toBeInViewport();
  await page.screenshot({ path: info.outputPath("highlight.png") });
  await page.getByRole("button", { name: "visits", exact: true }).click();
  await expect(getHighlighted(page)).toHaveCount(0);
  await getFigure(page, "9.4K").focus();
  await expect(getHighlighted(page)).toHaveText("9,412");
  await page.keyboard.press("Tab");
  await expect(getFigure(page, "8,411")).toBeFocused();
  await expect(getFigure(page, "8,411")).toHaveAttribute("title", /difference/);
  await expectAccessible(page);
});

test("a figure that stays untraced after the retry is marked, also after a reload", async ({
  page,
  gemini,
  geminiApp,
}, info) => {
  gemini.setScript({ sql: regionSql }, { text: "North made 52,000." }, { text: "North made 48,200 and South 37,150." });
  await openChat(page, geminiApp.url);
  const answer = await askAndWaitForAnswer(page, "Revenue by region");
  await expect(answer.getByTestId("answer-text")).toHaveText("North made 48,200 and South 37,150.");
  await expect(answer.locator("mark")).toHaveText("37,150");
  await page.reload();
  await expect(answer.locator("mark")).toHaveText("37,150");
  await expect(answer.getByText("37,150 was not found in the results")).toBeVisible();
  await page.screenshot({ path: info.outputPath("mark.png") });
  await expectAccessible(page);
});

test("an investigation leads with its finding, folds its SQL, and is replayed whole", async ({
  page,
  gemini,
  geminiApp,
}, info) => {
  const calls = [
    toSelectCall("SELECT column1 AS refunds FROM (VALUES (65))", "Refunds"),
    toSelectCall(seriesSql, "Daily visits"),
    toSelectCall(regionSql, "Revenue by region"),
  ];
  gemini.setScript(
    { calls },
    { text: "Visits spiked to 9,412 on March 12. There were 65 refunds, and South made 31,750." },
  );
  await openChat(page, geminiApp.url);
  const answer = await askAndWaitForAnswer(page, "Anything unusual in 2025?");
  await expect(answer.locator("> :first-child")).toContainText("Visits spiked");
  await expect(answer.getByTestId("answer-text")).toBeInViewport();
  await expect(answer.getByRole("button", { name: "Daily visits" })).toHaveAttribute("aria-expanded", "true");
  await expect(answer).not.toContainText("SELECT");
  await getFigure(page, "65").hover();
  await expect(getHighlighted(page)).toHaveText("65");
  await page.screenshot({ path: info.outputPath("investigation.png") });
  await getFigure(page, "31,750").click();
  await expect(getHighlighted(page)).toBeInViewport();
  await answer.getByRole("button", { name: "Show SQL" }).first().click();
  await expect(answer).toContainText("AS refunds");
  await expectAccessible(page);

  await answer.getByRole("button", { name: "Mark as correct" }).click();
  await expect(answer.getByRole("button", { name: "Marked as correct" })).toBeVisible();
  await openChat(page, geminiApp.url);
  await expect((await askAndWaitForAnswer(page, "Anything unusual in 2025?")).getByTestId("result")).toHaveCount(3);
});

test("a proposed definition is saved with one click", async ({ page, gemini, startApp }, info) => {
  const app = await startApp({ files: [createShopDatabase()], env: gemini.env });
  const call = { name: "propose_definition", args: { name: "takings", table: "orders", formula: "sum(total * 2)" } };
  gemini.setScript({ calls: [call] }, { text: "Save it, and I will use it from now on." });
  await openChat(page, app.url);
  await askAndWaitForAnswer(page, "Remember that takings means twice the total");
  const card = getLastAnswer(page).getByRole("group", { name: "Proposed definition" });
  await expect(card).toContainText("takings means sum(total * 2)");
  await page.screenshot({ path: info.outputPath("definition.png") });
  await expectAccessible(page);

  await card.getByRole("button", { name: "Save definition" }).click();
  await expect(card.getByText("Saved", { exact: true })).toBeVisible();
  await page.reload();
  await expect(card.getByText("Saved", { exact: true })).toBeVisible();
  await page.goto(`${app.url}/data/shop/definitions`);
  await expect(page.getByRole("main")).toContainText("takings");
});
